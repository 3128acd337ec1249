//! What a 401 asks for, from its `WWW-Authenticate` header.

use http_auth::ChallengeParser;
use url::Url;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Challenges {
    /// In lower case, such as `bearer`.
    pub(crate) schemes: Vec<String>,
    /// Where the OAuth metadata of the resource is (RFC 9728).
    pub(crate) resource_metadata: Option<Url>,
    /// Whether the header ends in something that cannot be read, which may name more schemes.
    pub(crate) is_cut_short: bool,
}

impl Challenges {
    pub(crate) fn of(header: Option<&str>) -> Self {
        let mut read = Self::default();
        for challenge in header.into_iter().flat_map(ChallengeParser::new) {
            let Ok(challenge) = challenge else { return Self { is_cut_short: true, ..read } };
            read.schemes.push(challenge.scheme.to_lowercase());
            for (name, value) in challenge.params {
                if name.eq_ignore_ascii_case("resource_metadata") {
                    read.resource_metadata = value.to_unescaped().parse().ok();
                }
            }
        }
        read
    }
}

#[cfg(test)]
mod tests {
    use super::Challenges;

    #[test]
    fn only_the_schemes_of_a_challenge_are_read() {
        for (header, schemes) in [
            ("", &[][..]),
            (r#"Basic realm="staff, Bearer holders""#, &["basic"]),
            (r#"Basic realm="a \", Bearer b", DPoP algs="ES256 PS256""#, &["basic", "dpop"]),
            (r#"Basic realm="ends in \\", Bearer"#, &["basic", "bearer"]),
            (r#"Digest realm="a", bearer = "b",, Negotiate"#, &["digest", "negotiate"]),
        ] {
            assert_eq!(Challenges::of(Some(header)).schemes, schemes, "{header}");
        }
        assert!(Challenges::of(Some(r#"Basic realm="a", Negotiate YQ=="#)).is_cut_short);
    }
}
