//! The members of a 1.0 card. Checking and both canonical forms are driven by this one table.

use Presence::{Implicit, Required, Tracked};
use Type::{Address, Flag, List, Map, Message, Mode, OneOf, Struct, Text, Url};

use crate::address::UrlUse::{self, Endpoint, Icon, Link};

#[derive(Clone, Copy)]
pub(super) enum Type {
    Text,
    Url(UrlUse),
    /// Where an interface is, in a form that depends on its binding.
    Address,
    Mode,
    Flag,
    /// Any object.
    Struct,
    List(&'static Type),
    Map(&'static Type),
    Message(&'static [Field]),
    /// A message with exactly one of its members.
    OneOf(&'static [Field]),
}

/// What an empty string, an empty list or `false` means in a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// The member must be there, and say something.
    Required,
    /// It differs from absence.
    Tracked,
    /// It is the same as absence.
    Implicit,
}

pub(super) type Field = (&'static str, Presence, Type);

pub(super) const CARD: &[Field] = &[
    ("name", Required, Text),
    ("description", Required, Text),
    ("version", Required, Text),
    ("supportedInterfaces", Required, List(&Message(INTERFACE))),
    ("capabilities", Required, Message(CAPABILITIES)),
    ("defaultInputModes", Required, List(&Mode)),
    ("defaultOutputModes", Required, List(&Mode)),
    ("skills", Required, List(&Message(SKILL))),
    (
        "provider",
        Tracked,
        Message(&[("organization", Required, Text), ("url", Required, Url(Link))]),
    ),
    ("documentationUrl", Tracked, Url(Link)),
    ("iconUrl", Tracked, Url(Icon)),
    ("securitySchemes", Implicit, Map(&OneOf(SCHEME))),
    REQUIREMENTS,
    ("signatures", Implicit, List(&Message(SIGNATURE))),
];

const INTERFACE: &[Field] = &[
    ("url", Required, Address),
    ("protocolBinding", Required, Text),
    ("protocolVersion", Required, Text),
    ("tenant", Implicit, Text),
];

const CAPABILITIES: &[Field] = &[
    ("streaming", Tracked, Flag),
    ("pushNotifications", Tracked, Flag),
    ("extendedAgentCard", Tracked, Flag),
    ("extensions", Implicit, List(&Message(EXTENSION))),
];

const EXTENSION: &[Field] = &[
    ("uri", Implicit, Text),
    DESCRIPTION,
    ("required", Implicit, Flag),
    ("params", Tracked, Struct),
];

const SKILL: &[Field] = &[
    ("id", Required, Text),
    ("name", Required, Text),
    ("description", Required, Text),
    ("tags", Required, List(&Text)),
    ("examples", Implicit, List(&Text)),
    ("inputModes", Implicit, List(&Mode)),
    ("outputModes", Implicit, List(&Mode)),
    REQUIREMENTS,
];

const REQUIREMENTS: Field = (
    "securityRequirements",
    Implicit,
    List(&Message(&[("schemes", Implicit, Map(&Message(&[("list", Implicit, List(&Text))])))])),
);

/// What 0.3 has under `security`.
pub(super) const LEGACY_REQUIREMENTS: Type = List(&Map(&List(&Text)));

const DESCRIPTION: Field = ("description", Implicit, Text);

const SCHEME: &[Field] = &[
    (
        "apiKeySecurityScheme",
        Tracked,
        Message(&[DESCRIPTION, ("location", Required, Text), ("name", Required, Text)]),
    ),
    (
        "httpAuthSecurityScheme",
        Tracked,
        Message(&[DESCRIPTION, ("scheme", Required, Text), ("bearerFormat", Implicit, Text)]),
    ),
    (
        "oauth2SecurityScheme",
        Tracked,
        Message(&[
            DESCRIPTION,
            ("flows", Required, OneOf(FLOWS)),
            ("oauth2MetadataUrl", Implicit, Url(Link)),
        ]),
    ),
    (
        "openIdConnectSecurityScheme",
        Tracked,
        Message(&[DESCRIPTION, ("openIdConnectUrl", Required, Url(Endpoint))]),
    ),
    ("mtlsSecurityScheme", Tracked, Message(&[DESCRIPTION])),
];

const AUTHORIZATION_URL: Field = ("authorizationUrl", Required, Url(Endpoint));
const TOKEN_URL: Field = ("tokenUrl", Required, Url(Endpoint));
const REFRESH_URL: Field = ("refreshUrl", Implicit, Url(Endpoint));
const SCOPES: Field = ("scopes", Required, Map(&Text));
const OPTIONAL_SCOPES: Field = ("scopes", Implicit, Map(&Text));

const FLOWS: &[Field] = &[
    (
        "authorizationCode",
        Tracked,
        Message(&[
            AUTHORIZATION_URL,
            TOKEN_URL,
            REFRESH_URL,
            SCOPES,
            ("pkceRequired", Implicit, Flag),
        ]),
    ),
    ("clientCredentials", Tracked, Message(&[TOKEN_URL, REFRESH_URL, SCOPES])),
    (
        "deviceCode",
        Tracked,
        Message(&[
            ("deviceAuthorizationUrl", Required, Url(Endpoint)),
            TOKEN_URL,
            REFRESH_URL,
            SCOPES,
        ]),
    ),
    // These two are deprecated, and require nothing.
    (
        "implicit",
        Tracked,
        Message(&[("authorizationUrl", Implicit, Url(Endpoint)), REFRESH_URL, OPTIONAL_SCOPES]),
    ),
    (
        "password",
        Tracked,
        Message(&[("tokenUrl", Implicit, Url(Endpoint)), REFRESH_URL, OPTIONAL_SCOPES]),
    ),
];

const SIGNATURE: &[Field] =
    &[("protected", Required, Text), ("signature", Required, Text), ("header", Tracked, Struct)];
