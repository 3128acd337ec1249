//! What the catalog, the server card and `server.json` share.

pub(crate) mod deployed;
pub(crate) mod leads;
pub(crate) mod names;
pub(crate) mod server;
pub(crate) mod shape;
pub(crate) mod version;

use agent_descriptor_diagnostics::declare_rules;

declare_rules! {
    /// A catalog, a server card or a `server.json` has the layout of an earlier draft.
    ///
    /// One finding stands for all that the layout explains. It is an error if today's readers refuse the
    /// file, and a warning if they can still use it.
    ///
    /// Example: a server card with `serverInfo` and `transport`, and no `name`.
    ///
    /// Use instead: `name`, `version`, `description` and `remotes` at the top.
    ///
    /// Fix: renames the members that only changed their names, and updates `$schema` or an identifier's prefix.
    pub(crate) LEGACY("discovery-legacy", "discovery", Warning, Decides::ByCase)
        => "move it to today's layout";

    /// A member of a catalog, a server card or a `server.json` is spelt so that readers pass it over.
    ///
    /// These formats let unknown members through, so nothing else would tell you.
    ///
    /// Example: `is_secret` on a header.
    ///
    /// Use instead: `isSecret`.
    ///
    /// Fix: renames the member.
    pub(crate) MISSPELT("discovery-misspelt", "discovery", Warning, Decides::Never)
        => "spell it as the format does";
}
