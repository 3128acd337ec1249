//! A string in a JSON document, judged together with the names that lead to it.

use agent_descriptor_json::{Member, Node};

use crate::{
    Class, Hit, Name,
    blocks::every,
    hit::Form,
    host::leading_host,
    label::is_public_nkey,
    placeholder::{describes_a_secret, is_a_template},
    text::{RandomRuns, scan},
    texture::is_opaque,
};

/// What is known about a value from the way that leads to it.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// That of the nearest member, which the entries of a list inherit.
    name: Name,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Root,
    /// Anywhere under a top-level `access`, which describes how callers present secrets.
    Access,
    /// A JSON Schema, with what the name of the value that it describes says.
    Schema(Name),
    /// An object in a JSON Schema whose members are named after the members of a value.
    SchemaNames,
    /// Anywhere under the `remotes` or `packages` of an MCP server, whose inputs say if they are secret.
    Inputs,
    /// Under the `headers` of one of those.
    Headers,
    /// Under the `variables` of a header that carries a secret.
    SecretVariables,
    Elsewhere,
}

impl Context {
    /// A whole document.
    pub const ROOT: Self = Self { name: Name::Other, place: Place::Root };

    /// Text about which nothing is known, such as a member's name.
    pub const NONE: Self = Self { name: Name::Other, place: Place::Elsewhere };

    /// The value of a member called `name`, wherever that stands.
    pub fn under(name: &str) -> Self {
        Self { name: Name::of(name), ..Self::NONE }
    }

    /// The value of `member`, where this is the context of `object`, which holds it.
    #[must_use]
    #[inline]
    pub fn member(self, object: &Node<'_>, member: &Member<'_>) -> Self {
        let in_access = match self.place {
            Place::Schema(described) => return Self::keyword(member.name(), described),
            Place::SchemaNames => return Self::schema_of(member.name()),
            Place::Inputs | Place::Headers | Place::SecretVariables => {
                return self.of_an_input(object, member);
            }
            // A catalog may hold a server card inline.
            Place::Root | Place::Elsewhere
                if matches!(member.name(), "remotes" | "packages")
                    && member.value().as_array().is_some()
                    && self.name == Name::Other =>
            {
                return Self { name: Name::Other, place: Place::Inputs };
            }
            place => place == Place::Access,
        };
        let name = match member.name() {
            _ if self.name == Name::Scopes => Name::Other,
            _ if in_access && self.name == Name::Secret => Name::Secret,
            "key" | "value" | "credential" | "credentials" if in_access => Name::Secret,
            "value" if self.name == Name::Secret => Name::Secret,
            // A setting, or a `{name, value}` pair, says in `name` what its value is.
            "default" | "allowed" | "value" => object.text("name").map_or(Name::Other, Name::of),
            "json_schema" if !in_access => {
                return Self::schema_of(object.text("name").unwrap_or_default());
            }
            "n" | "x" | "y" if object.get("kty").is_some() => Name::Public,
            name => Name::of(name),
        };
        let enters_access = self.place == Place::Root && member.name() == "access";
        let place = if in_access || enters_access { Place::Access } else { Place::Elsewhere };
        Self { name, place }
    }

    /// An input of an MCP server is a header, a variable or an argument. Its value may be a template.
    fn of_an_input(self, input: &Node<'_>, member: &Member<'_>) -> Self {
        let place = if member.name() == "headers" { Place::Headers } else { self.place };
        if !matches!(member.name(), "value" | "default" | "variables") {
            return Self { name: Name::of(member.name()), place };
        }
        let own_name = input.text("name").unwrap_or_default();
        let is_marked = ["isSecret", "is_secret"]
            .into_iter()
            .any(|flag| input.get(flag).and_then(Node::as_bool) == Some(true));
        let carries_one = ["authorization", "proxy-authorization", "cookie"]
            .into_iter()
            .any(|header| own_name.eq_ignore_ascii_case(header));
        if member.name() == "variables" {
            let fills_a_secret = place == Place::Headers
                && (is_marked || carries_one || Name::of(own_name) == Name::Secret);
            let place = if fills_a_secret { Place::SecretVariables } else { place };
            return Self { name: Name::Other, place };
        }
        let name = match Name::of(own_name) {
            _ if member.value().as_str().is_some_and(is_a_template) => Name::Other,
            _ if place != Place::Inputs && (is_marked || carries_one) => Name::Secret,
            _ if self.name == Name::Secret => Name::Secret,
            // A secret variable's default may be the path of the file that holds it.
            name if is_marked && name != Name::Secret => Name::PerhapsSecret,
            // It may be the token, or only the user's name.
            _ if place == Place::SecretVariables => Name::PerhapsSecret,
            name => name,
        };
        Self { name, place }
    }

    fn schema_of(name: &str) -> Self {
        Self { name: Name::Other, place: Place::Schema(Name::of(name)) }
    }

    /// A schema may describe a password. It holds one only where it gives the value.
    fn keyword(keyword: &str, described: Name) -> Self {
        let name = match (keyword, described) {
            (
                "properties" | "patternProperties" | "$defs" | "definitions" | "dependencies"
                | "dependentRequired" | "dependentSchemas",
                _,
            ) => {
                return Self { name: Name::Other, place: Place::SchemaNames };
            }
            ("enum" | "examples", Name::Secret) => Name::PerhapsSecret,
            ("const" | "default" | "enum" | "examples", Name::Account | Name::Scopes) => {
                Name::Other
            }
            ("const" | "default" | "enum" | "examples", _) => described,
            _ => return Self { name: Name::of(keyword), place: Place::Schema(described) },
        };
        Self { name, place: Place::Elsewhere }
    }

    /// An entry of the list whose context this is.
    #[must_use]
    pub fn entry(self) -> Self {
        if self.place == Place::Root { Self::NONE } else { self }
    }

    /// What the nearest name says about the value.
    pub fn name(self) -> Name {
        self.name
    }

    /// What a string holds here: the first hit of each sort.
    pub fn hits(self, text: &str) -> Vec<Hit> {
        let whole = |class, what| vec![Hit::new(0..text.len(), class, what)];
        let is_blank = || text.trim().is_empty();
        let is_secret = match self.name {
            Name::Secret => !is_blank() && !describes_a_secret(text),
            Name::PerhapsSecret => is_opaque(text),
            _ => false,
        };
        if is_secret {
            return whole(Class::Credential, "a value under a secret's name");
        }
        if self.name == Name::Public && (is_a_whole_signature(text) || is_a_user_nkey(text)) {
            return Vec::new();
        }
        let mut hits = Vec::<Hit>::new();
        let random_runs =
            if self.name == Name::Public { RandomRuns::Ignored } else { RandomRuns::Sought };
        scan(text, random_runs, &mut |hit| {
            let is_a_version = self.name == Name::Version && hit.form == Form::Ipv4;
            if !is_a_version && hits.iter().all(|earlier| earlier.what != hit.what) {
                hits.push(hit);
            }
        });
        if hits.iter().any(|hit| matches!(hit.class, Class::Credential | Class::Address)) {
            return hits;
        }
        let endpoint =
            || Some(vec![Hit::new(0..leading_host(text)?, Class::Address, "an endpoint")]);
        match self.name {
            Name::Account if !is_blank() => whole(Class::Address, "an account identifier"),
            Name::Address => endpoint().unwrap_or(hits),
            Name::PerhapsAddress if hits.iter().any(|hit| hit.class == Class::Host) => {
                endpoint().unwrap_or(hits)
            }
            // A random `address` is a wallet's.
            Name::PerhapsAddress => Vec::new(),
            _ => hits,
        }
    }
}

/// Whether the text is 64 bytes in base64 or base64url. About one such signature in 20,000 has a part that
/// looks like a provider's key, and signing again would give the same one.
fn is_a_whole_signature(text: &str) -> bool {
    const LENGTH: usize = 86;
    let text = text.strip_suffix("==").unwrap_or(text);
    let is_base64 =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'_' | b'+' | b'/');
    text.len() == LENGTH
        && every(text.as_bytes(), is_base64)
        && text.ends_with(['A', 'Q', 'g', 'w'])
}

/// Every signed document has one twice, and no matcher finds anything in it.
fn is_a_user_nkey(text: &str) -> bool {
    text.starts_with('U') && is_public_nkey(text)
}
