use std::ops::Range;

/// The sorts of thing that the scan finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// A secret. It must never be repeated.
    Credential,
    /// An address, an endpoint or an account identifier.
    Address,
    /// A bare host name. It is probably an address, but prose can look like one.
    Host,
    /// A long run that looks random, and is no digest, id or public key. It may be a secret.
    Random,
}

/// The forms of address that some places may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Email,
    Ipv4,
    Other,
}

/// One thing that was found in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// What sort of thing it is.
    pub class: Class,
    /// What it is, for a message: "a GitHub token". The wording may change between releases.
    pub what: &'static str,
    pub(crate) form: Form,
}

impl Hit {
    pub(crate) fn new(range: Range<usize>, class: Class, what: &'static str) -> Self {
        Self { range, class, what, form: Form::Other }
    }

    /// Whether it is written like an e-mail address, as an agent's handle is too.
    pub fn is_email(&self) -> bool {
        self.form == Form::Email
    }
}
