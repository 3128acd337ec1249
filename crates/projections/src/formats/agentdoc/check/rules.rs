//! The standard's twelve rules for an AgentDoc, under its own names for them.

use agent_descriptor_diagnostics::declare_rules;

declare_rules! {
    /// A section of an AgentDoc cites a source that is not listed.
    ///
    /// A reader could not trace its facts.
    ///
    /// Example: `"from": ["card"]`, and no source with that `id`.
    ///
    /// Use instead: the id of an entry of `sources`.
    pub SOURCES_EXIST("sources-exist", "9.10", Error, Decides::Always)
        => "list the source, or cite one that is listed";

    /// A section of an AgentDoc cites no source.
    ///
    /// An assembler adds no fact of its own.
    ///
    /// Example: `"from": []`.
    ///
    /// Use instead: the ids of the section's sources, or its name in `not_stated`.
    pub SECTION_HAS_SOURCE("section-has-source", "9.10", Error, Decides::Always)
        => "put the ids of its sources in `from`";

    /// An AgentDoc has a key that grades the agent.
    ///
    /// That is a score, rating, grade, badge, tier, rank, stars or trust mark, at any depth. A quoted SoW
    /// clause may keep its own `grade`.
    ///
    /// Example: `"trust_score": 92`.
    ///
    /// Use instead: the facts, each with its source.
    pub NO_SUMMARY_GRADE("no-summary-grade", "9.10", Error, Decides::Always)
        => "remove it, and leave the judgment to the reader";

    /// An AgentDoc calls something enforced that its assembler could not see.
    ///
    /// That takes a `shape.visibility` of `verifiable`. Inside `access`, `observed` is enough.
    ///
    /// Example: an enforced ceiling of an `opaque` agent.
    ///
    /// Use instead: the ceiling without `enforced`.
    pub VISIBILITY_SUPPORTS_CLAIM("visibility-supports-claim", "9.10", Error, Decides::Always)
        => "remove `enforced`";

    /// An AgentDoc calls something enforced that no rule decides.
    ///
    /// A model can be talked past a limit.
    ///
    /// Example: `"enforced": true` beside `"decided_by": "model"`.
    ///
    /// Use instead: the ceiling without `enforced`.
    pub DECIDED_BY_RULE("decided-by-rule", "9.10", Error, Decides::Always)
        => "remove `enforced`, unless the Descriptor says that a rule decides it";

    /// An offering in an AgentDoc has no scope.
    ///
    /// A reader must be able to tell an open offering from a single task.
    ///
    /// Example: an entry of `sells.offerings` with only an id and a name.
    ///
    /// Use instead: `task-specific`, where the Descriptor states no scope.
    pub SELLS_SCOPE("sells-scope", "9.10", Error, Decides::Always)
        => "give the offering its `scope`";

    /// An open offering in an AgentDoc lacks something that bounds it.
    ///
    /// Each needs its authority, ceilings on time and cost, and one on spending or messages if it has that
    /// authority. With a focus it also needs that focus, a workspace and an output.
    ///
    /// Example: an `open-ended` offering without `ceilings`.
    ///
    /// Use instead: a Descriptor that states them.
    pub OPEN_OFFERING_MEMBERS("open-offering-members", "9.10", Error, Decides::Always)
        => "state it in the Descriptor, and assemble the AgentDoc again";

    /// An open-ended offering in an AgentDoc says what it can do.
    ///
    /// It takes any instruction, so only its bounds describe it.
    ///
    /// Example: `does` or `examples` beside `"scope": "open-ended"`.
    ///
    /// Use instead: its authority and ceilings alone.
    pub OPEN_ENDED_NO_CLAIM("open-ended-no-claim", "9.10", Error, Decides::Always)
        => "leave it out of the AgentDoc";

    /// An AgentDoc does not say when it was assembled.
    ///
    /// A reader could not tell how old it is. That of a package needs no time.
    ///
    /// Example: no `assembled_at`.
    ///
    /// Use instead: the time of assembly.
    pub ASSEMBLED_AT("assembled-at", "9.10", Error, Decides::Always)
        => "add `\"assembled_at\": \"2027-01-31T12:00:00Z\"`, with the true time";

    /// An AgentDoc does not say when a source was fetched.
    ///
    /// A reader could not tell how old its facts are. That of a package needs no times.
    ///
    /// Example: a card among the sources, without `fetched_at`.
    ///
    /// Use instead: `fetched_at`, or `at` for an observation.
    pub FETCHED_AT("fetched-at", "9.10", Error, Decides::Always)
        => "add the time, as `\"fetched_at\": \"2027-01-31T12:00:00Z\"`, or as `at` for an observation";

    /// An AgentDoc leaves something out, and does not name it in `not_stated`.
    ///
    /// A reader could take the gap for a "no". This holds for each section, and for a few members such as
    /// `access.schemes`.
    ///
    /// Example: no `triggers`, in `sections` or in `not_stated`.
    ///
    /// Use instead: its path, or one above it, in `not_stated`.
    pub NOT_STATED_COMPLETE("not-stated-complete", "9.10", Error, Decides::Always)
        => "add its path to `not_stated`";

    /// An AgentDoc has a value for something that it names as not stated.
    ///
    /// One of the two is untrue. A path through a list covers every entry.
    ///
    /// Example: `access.schemes` in `not_stated`, and `"schemes": []` in `access`.
    ///
    /// Use instead: the value if a source states it, and otherwise only the path.
    pub NO_DEFAULT("no-default", "9.10", Error, Decides::Always)
        => "remove the value, or the path";
}
