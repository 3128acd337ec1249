//! What can be wrong with a card on its own.

use agent_descriptor_diagnostics::declare_rules;

declare_rules! {
    /// A card lacks a required member, or has one of the wrong type or value.
    ///
    /// Strict A2A clients refuse such a card. Lenient ones accept even `{}`, and fail later.
    ///
    /// Example: a skill without `tags`.
    ///
    /// Use instead: a card from `agent-descriptor project a2a`.
    ///
    /// Fix: corrects a value of the wrong type, such as `"true"` or a number for a version.
    pub(super) CARD_INVALID("card-invalid", "A2A", Error, Decides::Always)
        => "write it as A2A's schema has it, or derive the card from a Descriptor";

    /// A card's mode is not a media type.
    ///
    /// Some hosts refuse it. A range such as `image/*` is only a warning.
    ///
    /// Example: the mode `text`.
    ///
    /// Use instead: `text/plain`.
    ///
    /// Fix: writes the media type for `text` or an extension.
    pub(super) CARD_MODE("card-mode-invalid", "A2A", Error, Decides::ByCase)
        => "use a media type, such as `text/plain`";

    /// A card has a member or a spelling that its version of A2A does not define.
    ///
    /// Strict parsers refuse it, and lenient ones drop it without a word.
    ///
    /// Example: `security` in a 1.0 card, whose readers then see no requirement.
    ///
    /// Use instead: `securityRequirements`.
    ///
    /// Fix: respells a binding, a protocol version, or a member in snake case or under its 0.3 name.
    pub(super) CARD_NONSTANDARD("card-nonstandard", "A2A", Warning, Decides::Never)
        => "remove it, or carry it in an extension's `params`";

    /// A card has the layout of A2A 0.3 or earlier.
    ///
    /// It is checked by those rules. A client that knows only 1.0 finds no endpoint in it.
    ///
    /// Example: `"protocolVersion": "0.3.0"`, or a root `url` and no `supportedInterfaces`.
    ///
    /// Use instead: a 1.0 card, once the server speaks 1.0.
    pub(super) CARD_LEGACY("card-legacy", "A2A", Note, Decides::Never)
        => "serve a 1.0 card once the server speaks 1.0";

    /// A card requires an OAuth scope that none of the scheme's flows lists.
    ///
    /// A client that offers only the listed scopes can never get a token that is enough.
    ///
    /// Example: a requirement of `write`, under a flow whose only scope is `read`.
    ///
    /// Use instead: a flow that lists `write`.
    pub(super) CARD_SCOPE("card-scope-undefined", "A2A", Warning, Decides::Never)
        => "add the scope to a flow's `scopes`, or correct its name";
}
