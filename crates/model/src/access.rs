//! How a caller presents identity, and who gets in (6.9).

use agent_descriptor_json::Node;

use crate::{
    List, Map, Stated,
    macros::{record, vocabulary},
    reader::{Read, Reader},
};

record! {
    /// How callers identify themselves, and who is admitted. It never holds a credential or a list of callers.
    pub struct Access as "access declaration" {
        optional {
            /// The ways to present identity; any one will do. An empty list says that there is nothing
            /// to present, which is not the same as leaving the member out.
            schemes: List<Scheme> => read_schemes {
                diff: InCode,
                shown: drawn(Drawing::Schemes).at(Section::Access, "schemes").or_from_other_sources(),
            },
            /// Who is let in.
            admission: Admission {
                diff: InCode,
                shown: row("Admission")
                    .styled(Style::Explained(&[
                        ("open", "anyone who satisfies a scheme"),
                        ("allowlist", "only parties already added"),
                        ("screened", "each newcomer is weighed, and may be refused"),
                        ("negotiated", "arranged beforehand"),
                    ]))
                    .at(Section::Access, "admission")
                    .or_from_other_sources(),
            },
        }
    }
}

/// A list of only bad schemes is not stated. It must never read as the open door that `[]` is.
fn read_schemes(node: &Node<'_>, reader: &mut Reader) -> Option<List<Scheme>> {
    List::read(node, reader)
        .filter(|schemes| schemes.is_empty() || schemes.readable().next().is_some())
}

vocabulary! {
    /// Who is let in.
    pub enum Admission {
        /// Anyone who satisfies a scheme.
        Open = "open",
        /// Only parties that the operator has already added.
        Allowlist = "allowlist",
        /// Each newcomer is weighed, and may be refused with no reason given.
        Screened = "screened",
        /// Admission is arranged elsewhere first.
        Negotiated = "negotiated",
    }
}

record! {
    /// One way to present identity. Over `http` its members are those of an OpenAPI security scheme.
    pub struct Scheme as "scheme" {
        required {
            /// The scheme's name.
            id: String { diff: Key, shown: BY_PARENT },
            /// How the caller arrives.
            transport: Transport { diff: Review, shown: JSON_ONLY },
            /// What the caller presents.
            kind as "type": SchemeType { diff: InCode, shown: BY_PARENT },
        }
        optional {
            /// A note for people.
            description: String { diff: Wording, shown: detail("{}") },
            /// For `apiKey`: where the key goes.
            location as "in": KeyLocation { diff: InCode, shown: BY_PARENT },
            /// For `apiKey`: the name of the header, parameter or cookie.
            name: String { diff: InCode, shown: BY_PARENT },
            /// For `http`: the authentication scheme, such as `bearer`.
            scheme: String { diff: InCode, shown: BY_PARENT },
            /// For `http`: a hint at the token's format, such as `JWT`.
            bearer_format as "bearerFormat": String { diff: Wording, shown: JSON_ONLY },
            /// For `oauth2`: the flows. They hold URLs, so they belong in the deployment file.
            flows: Flows { diff: Review, shown: JSON_ONLY },
            /// For `openIdConnect`: the discovery URL, which belongs in the deployment file.
            open_id_connect_url as "openIdConnectUrl": String { diff: Review, shown: JSON_ONLY },
        }
        check { fits_its_type }
    }
}

impl Scheme {
    fn fits_its_type(&self) -> Result<(), &'static str> {
        if (self.transport == Transport::Mesh) != (self.kind == SchemeType::MeshIdentity) {
            return Err("`mesh-identity` over `mesh`, and every other type over `http`");
        }
        match self.kind {
            SchemeType::ApiKey if self.location.is_silent() || self.name.is_silent() => {
                Err("an `apiKey` scheme with `in` and `name`")
            }
            SchemeType::Http if self.scheme.is_silent() => Err("an `http` scheme with `scheme`"),
            SchemeType::OAuth2 if self.flows.is_silent() => Err("an `oauth2` scheme with `flows`"),
            SchemeType::OpenIdConnect if self.open_id_connect_url.is_silent() => {
                Err("an `openIdConnect` scheme with `openIdConnectUrl`")
            }
            _ => Ok(()),
        }
    }
}

vocabulary! {
    /// How a caller arrives.
    pub enum Transport {
        /// From inside the agent's mesh.
        Mesh = "mesh",
        /// From outside, over HTTP.
        Http = "http",
    }
}

vocabulary! {
    /// What a caller presents.
    pub enum SchemeType {
        /// Its identity on the mesh.
        MeshIdentity = "mesh-identity",
        /// An API key.
        ApiKey = "apiKey",
        /// An `Authorization` header.
        Http = "http",
        /// An OAuth 2.0 token.
        OAuth2 = "oauth2",
        /// An OpenID Connect token.
        OpenIdConnect = "openIdConnect",
        /// A client certificate.
        MutualTls = "mutualTLS",
    }
}

vocabulary! {
    /// Where an API key goes.
    pub enum KeyLocation {
        /// In a header.
        Header = "header",
        /// In the query.
        Query = "query",
        /// In a cookie.
        Cookie = "cookie",
    }
}

record! {
    /// The OAuth 2.0 flows that a scheme supports.
    pub struct Flows as "flows" {
        optional {
            /// A person signs in. It needs `authorizationUrl` and `tokenUrl`.
            authorization_code as "authorizationCode": Flow { diff: Review, shown: JSON_ONLY },
            /// A program signs in as itself. It needs `tokenUrl`.
            client_credentials as "clientCredentials": Flow { diff: Review, shown: JSON_ONLY },
            /// A person signs in on another device. It needs `deviceAuthorizationUrl` and `tokenUrl`.
            device_code as "deviceCode" or "deviceAuthorization": Flow {
                diff: Review,
                shown: JSON_ONLY,
            },
        }
        check { are_usable }
    }
}

impl Flows {
    fn are_usable(&self) -> Result<(), &'static str> {
        match (self.authorization_code.get(), self.client_credentials.get(), self.device_code.get())
        {
            (None, None, None) => {
                Err("one of `authorizationCode`, `clientCredentials` and `deviceCode`")
            }
            (Some(flow), ..) if flow.authorization_url.is_silent() => {
                Err("an `authorizationCode` flow with `authorizationUrl`")
            }
            (.., Some(flow)) if flow.device_authorization_url.is_silent() => {
                Err("a `deviceCode` flow with `deviceAuthorizationUrl`")
            }
            _ => Ok(()),
        }
    }
}

record! {
    /// One OAuth 2.0 flow.
    pub struct Flow as "flow" {
        required {
            /// Where a token is obtained.
            token_url as "tokenUrl": String { diff: Review, shown: JSON_ONLY },
        }
        optional {
            /// Where a person is sent to sign in.
            authorization_url as "authorizationUrl": String { diff: Review, shown: JSON_ONLY },
            /// Where a device code is obtained.
            device_authorization_url as "deviceAuthorizationUrl": String {
                diff: Review,
                shown: JSON_ONLY,
            },
            /// Where a token is renewed.
            refresh_url as "refreshUrl": String { diff: Review, shown: JSON_ONLY },
            /// Each scope, with what it allows.
            scopes: Map<String> => read_scopes { diff: Review, shown: JSON_ONLY },
        }
    }
}

/// OpenAPI lets a scope's description be empty.
fn read_scopes(node: &Node<'_>, reader: &mut Reader) -> Option<Map<String>> {
    let scopes = reader.expect(node, node.as_object(), "an object")?.members().iter();
    let scopes =
        scopes.map(|scope| Some((scope.name(), scope.value().as_str()?.to_owned()))).collect();
    reader.valid(node, scopes, "a description in words for each scope")
}
