//! Where a projection disagrees with its Descriptor (6.8). Nothing here merges or picks a side.

pub(crate) mod comparison;
pub(crate) mod members;
pub(crate) mod modes;

use agent_descriptor_diagnostics::declare_rules;

declare_rules! {
    /// A projection says something other than its Descriptor.
    ///
    /// A copy is derived and never edited, so a disagreement is a defect in one of the two. It is a warning
    /// where the copy is merely silent, or says what the Descriptor may leave to it.
    ///
    /// Example: a card whose `description` is not the Descriptor's `does`.
    ///
    /// Use instead: a Descriptor that says what is true, and a card derived from it again.
    pub DRIFT("drift", "6.8", Error, Decides::ByCase)
        => "make the Descriptor say what is true, then derive the projection again";

    /// A projection points at another version of the Descriptor.
    ///
    /// It was derived from other bytes, even if no fact that it shows has changed.
    ///
    /// Example: a card that was not rebuilt after the Descriptor was signed again.
    ///
    /// Use instead: a projection of the current bytes. A signed proposal rightly keeps its own digest.
    pub DIGEST_STALE("drift-digest", "6.5", Error, Decides::Always)
        => "derive the projection again, or compare it with the version that it names";

    /// Part of a projection could not be compared.
    ///
    /// No finding about it does not mean that it agrees.
    ///
    /// Example: a card's endpoints, which a Descriptor never holds.
    ///
    /// Use instead: `audit`, which compares interfaces with the live agent.
    pub NOT_COMPARED("drift-not-compared", "6.8", Note, Decides::Never)
        => "check it by other means";

    /// The document is no known kind of projection.
    ///
    /// Nothing could be compared, which must not pass for agreement.
    ///
    /// Example: a second Descriptor given to `drift`.
    ///
    /// Use instead: `diff` for two Descriptors.
    pub UNRECOGNISED("projection-unrecognised", "6.8", Error, Decides::Always)
        => "give a document that is derived from a Descriptor, such as an A2A card or an AgentDoc";
}
