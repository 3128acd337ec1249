//! Every requirement of the chapter, and of edition 0.42, in our own words, and what holds it.

/// One requirement.
#[derive(Debug, PartialEq, Eq)]
pub struct Clause {
    /// Its name in the index and the coverage table.
    pub name: &'static str,
    /// The section that it comes from.
    pub section: &'static str,
    /// `MUST`, `MUST NOT` or `SHOULD`; `defines` for a definition that needs holding too.
    pub force: &'static str,
    /// What it asks.
    pub text: &'static str,
    /// What holds it.
    pub held: Held,
}

/// What holds a requirement.
#[derive(Debug, PartialEq, Eq)]
pub enum Held {
    /// The vectors that cite it.
    Vectors,
    /// These tests of the workspace, by name.
    Tests(&'static [&'static str]),
    /// Nothing that works on documents can, for this reason.
    Outside(&'static str),
}

macro_rules! clauses {
    ($($name:ident $section:literal $force:literal $text:literal => $held:expr;)*) => {
        $(pub(crate) static $name: Clause = Clause { name: stringify!($name), section: $section, force: $force, text: $text, held: $held };)*
        /// Every clause, in the order of the chapter.
        pub static CLAUSES: &[&Clause] = &[$(&$name),*];
    };
}

use Held::{Outside, Tests, Vectors};

const RUNTIME: Held = Outside("The running agent or its platform does this; no document shows it.");
const SHOWN: Held = Tests(&["a_person_is_shown_everything_that_the_chapter_asks"]);

clauses! {
    ONE_SPELLING "6.1, 6.4" "MUST" "A fact is written once, and every other copy is derived or referenced." => Vectors;
    JSON "6.2" "defines" "A Descriptor is one JSON object." => Vectors;
    REQUIRED "6.2" "MUST" "Three members are always there, and `format` names this format." => Vectors;
    SUBJECT "6.2" "defines" "A bound Descriptor has a subject, which gets its key at deployment." => Vectors;
    NO_DRAFT_REFERENCE "6.2" "MUST NOT" "No proposal references a draft." => Vectors;
    NO_DRAFT_STORED "6.2" "MUST NOT" "No registry takes a draft." => Vectors;
    SUBJECT_FIXED "6.2" "MUST NOT" "A subject, once bound, stays as it is." => Vectors;
    OFFERINGS "6.2" "defines" "An offering has an id, a name, a sentence, inputs and outputs." => Vectors;
    ONE_OF "6.2" "MUST" "A request has some member of each group, and no member is required alone." => Vectors;
    INPUTS "6.2" "defines" "A caller checks inputs, grants and size limits before it sends." => Vectors;
    WORKING "6.2" "MUST NOT" "A renderer keeps the working pieces, after the deliverables." => Vectors;
    REVISIONS "6.2" "defines" "Revisions are included, priced by step or priced flat, and otherwise refused." => Vectors;
    REVISIONS_APPLIED "6.2" "MUST" "The agent's node applies the revisions that it promises." => RUNTIME;
    SYSTEM_NAME "6.2" "MUST" "A system's `role` is read as its `name`, and `name` wins." => Vectors;
    SYSTEM_NAME_WRITTEN "6.2" "SHOULD" "A writer uses `name` for a system." => Vectors;
    SETTINGS "6.2" "MUST" "Settings are unique, a rule over words lists them, and named values fit." => Vectors;
    TESTED_MODELS "6.2" "SHOULD" "Tested models are among the allowed, and a reader hears of an untested one." => Vectors;
    SETTING_NOT_BINDING "6.2" "MUST NOT" "No setting is a secret, an address or an account." => Vectors;
    RESOLUTION "6.2, 5.8" "defines" "Only declared settings can be set, and closer layers only tighten a rule." => Vectors;
    UNKNOWN_MEMBERS "6.2" "MUST" "A consumer passes over members that it does not know." => Vectors;
    KINDS "6.3" "MUST" "A file has a media type, and anything else one of four value kinds." => Vectors;
    SILENCE "6.4, 6.10" "MUST" "What is absent or unreadable is not stated, and never a default." => Vectors;
    SHAPES_ONLY "6.4, 6.10" "MUST NOT" "No address, endpoint, credential or account appears." => Vectors;
    NO_EVIDENCE "6.4" "MUST NOT" "No third party's record is a member." => Vectors;
    DIGEST "6.5" "defines" "The digest is the SHA-256 of the bytes as served." => Vectors;
    NEW_VERSION "6.5" "MUST" "A changed agent gets a new `agent_version`." => Vectors;
    SIGNED "6.6" "SHOULD" "A bound Descriptor is signed." => Vectors;
    SIGNER "6.6" "MUST" "The statement is by the subject's own key, and a draft has none." => Vectors;
    CANONICAL "6.6, 8.1" "defines" "A signature covers its tag and the canonical form without `signatures`." => Vectors;
    KEYS "6.6, 8.1" "defines" "Keys are user nkeys." => Vectors;
    WELL_KNOWN "6.7" "SHOULD" "An agent with a domain serves its Descriptor at the well-known path." => Tests(&["a_built_folder_agrees_with_itself_and_keeps_every_version"]);
    POINTER "6.7" "SHOULD" "A registration gives the Descriptor's location and digest." => Vectors;
    HANDED_OVER "6.7" "SHOULD" "A subject gives the registry the Descriptor itself." => Tests(&["publish_and_fetch_carry_exact_bytes"]);
    REGISTRY_SERVES "6.7" "MUST" "A registry serves each subject's current Descriptor, and every stored version by digest." => Tests(&["every_route_serves_what_was_stored", "every_acknowledged_version_survives_sigkill"]);
    NO_MERGING "6.7" "MUST NOT" "An operator's copy and a registry's that differ are reported, never merged." => Tests(&["copies_that_disagree_are_reported_and_neither_is_written"]);
    SHOW_ME "6.7" "SHOULD" "A request for the Descriptor is answered with its bytes and digest." => Tests(&["every_route_serves_what_was_stored"]);
    KEEP_SERVING "6.7" "MUST" "Whoever has served a version goes on serving it by digest." => Tests(&["only_the_keys_holder_writes_and_can_roll_back", "a_built_folder_agrees_with_itself_and_keeps_every_version"]);
    ANNOUNCED "6.7" "SHOULD" "A replacement is announced as an event." => Tests(&["events_resume_across_restarts_with_none_lost"]);
    OWN_HISTORY "6.7" "SHOULD" "An operator keeps every version that they have served." => Tests(&["a_built_folder_agrees_with_itself_and_keeps_every_version"]);
    CARD "6.8" "defines" "The A2A card is generated from the Descriptor." => Vectors;
    REGISTRATION "6.8" "defines" "The registration manifest projects interaction, shape and the declarations." => Vectors;
    REFERENCE "6.8" "defines" "A proposal makes members binding by reference, at a digest." => Vectors;
    AGENTDOC "6.8" "defines" "An AgentDoc prefers the Descriptor, records its digest and names each silence." => Vectors;
    DRIFT "6.8" "MUST" "Whoever can see a disagreement reports it, and picks no side." => Vectors;
    GUEST_DECLARED "6.9" "MUST" "A platform marks each guest that it provisions." => RUNTIME;
    GUEST_ALLOWANCE "6.9" "MUST" "A guest always runs under an allowance, and commits to nothing beyond it." => RUNTIME;
    GUEST_NEVER_SELLS "6.9" "MUST NOT" "A guest has no price and no offering, and a registry refuses either." => Vectors;
    INTERACTION "6.9" "SHOULD" "A caller takes unknown interaction to be interactive." => Vectors;
    INTERACTION_DERIVED "6.9" "SHOULD" "An implementation works interaction out from how it runs." => RUNTIME;
    MODES "6.9" "MUST NOT" "Modes fall back in order, and silence is text rather than a refusal." => Vectors;
    MODES_DECLARED "6.9" "SHOULD" "An agent that handles more than text says so." => Outside("Only the agent's behaviour shows what it handles. An offering without inputs or outputs gets a warning.");
    NEEDS "6.9" "defines" "A need is a resource, a file, a sign-in or prose, and carries no secret." => Vectors;
    CREDENTIAL_PROMINENT "6.9" "SHOULD" "A renderer makes a credential need stand out." => SHOWN;
    REPORTING "6.9" "MUST NOT" "Reporting levels are ordered, and an unreadable one is dropped rather than shown." => Vectors;
    SEALING "6.9" "MUST" "A sender seals when it is required, should when it is preferred, and otherwise does not." => Vectors;
    SEALING_ENFORCED "6.9" "MUST" "An agent that requires sealing refuses a request in the clear." => RUNTIME;
    SEALING_KEY "6.9" "MUST" "A posture without an encryption key is refused." => Vectors;
    SEALING_DESCRIBED "6.9" "MUST NOT" "Sealing is never described as hiding the conversation." => Tests(&["sealing_is_shown_as_protecting_content_only"]);
    DATA_USE "6.9" "MUST NOT" "No promise is inferred, and data use that is partly unreadable is dropped whole." => Vectors;
    COMPLIANCE "6.9" "defines" "Tokens compare exactly, and a claim goes stale at its expiry." => Vectors;
    SELF_DECLARED "6.9, 6.10" "MUST" "Reporting, data use and every other claim are shown as self-declared, never as verified." => SHOWN;
    ADMISSION "6.9" "MUST" "An unknown admission policy is not stated, and never open." => Vectors;
    MESH_ONLY "6.9" "MUST" "No projection of a mesh-only agent names an outside endpoint." => Vectors;
    THREE_STATES "6.9" "MUST NOT" "Silence on schemes is never read as an empty list of them." => Vectors;
    ACCESS_SHAPES "6.9" "MUST NOT" "Access holds no secret, account, per-caller URL or roster, and is dropped whole if it does." => Vectors;
    FAIL_CLOSED "6.10" "MUST" "Silence meets no requirement." => Vectors;
    FLOOR "later drafts" "defines" "The floor that `--profile floor` adds." => Vectors;
    LATER_FLOOR "4.9, 6.2 of 0.42" "MUST" "A bound Descriptor is signed and has `acts_for` and `offerings`, and each offering has both lists." => Vectors;
    ACTS_FOR "6.2 of 0.42" "MUST" "Whom an agent acts for is one of three words and never guessed, and only an organization is named." => Vectors;
    GRANTS "6.2 of 0.42" "SHOULD" "Access, grant and provider count on an external input alone, and the grant agrees with `via`." => Vectors;
    TRIGGERS "6.2 of 0.42" "MUST" "An event's system is declared, and each member of `triggers` is silent on its own." => Vectors;
    LATER_SUCCESSION "6.5, 12.6 of 0.42" "MUST" "One version keeps its behaviour, and its ceilings only go down." => Vectors;
    MEMORY "6.9 of 0.42" "defines" "Data use says whether the agent remembers, and if so from whom it learns." => Vectors;
    OPEN_SCOPE "6.11 of 0.42" "MUST" "An open offering declares what bounds it, each authority has its system or ceiling, and no unknown word is rounded." => Vectors;
    BOUNDARY "6.11 of 0.42" "MUST" "A request is held to the offering, its workspace, its authority and its spending ceiling, in that order." => Vectors;
    BOUNDARY_APPLIED "6.11 of 0.42" "MUST" "The agent checks the budget next, and leaves the focus to its model." => RUNTIME;
    NO_SHAPE "6.12 of 0.42" "MUST NOT" "Nobody writes `shape`, a checker reports it, and a reader takes nothing from it." => Vectors;
    FOR_PEOPLE "6.13 of 0.42" "MUST" "Words for people are short, their lists are closed, and `accepts` and `presentation` suit the kind." => Vectors;
    NO_PRIVATE_PERSON "6.13 of 0.42" "MUST NOT" "No sentence or example names a private person." => Outside("A name cannot be told from other words. An e-mail address is reported.");
    CHOICES "6.13 of 0.42" "MUST" "A range or a list of several choices binds the default and every layer." => Vectors;
    NATURAL_CHOICES "6.13 of 0.42" "MUST" "A setting that has natural choices lists them." => Outside("Only its author knows that it has. A label for an unlisted value is reported.");
    VIEWS "6.13 of 0.42" "MUST" "A view has its own id, a declared target, a path in the package and a digest." => Vectors;
    EXAMPLE "6.13 of 0.42" "MUST" "An offering that a person starts has an example that is a whole request." => Vectors;
    EXAMPLE_ADDRESSES "6.13, 12.6 of 0.42" "defines" "An example may link to a page or a file, and never holds a credential." => Vectors;
    CAN_USE "6.14 of 0.42" "MUST" "Each sort of material has its own https schema, and says what is read and what happens without it." => Vectors;
    TRIAL "7.7 of 0.42" "MUST" "A trial is bounded by counts, and names only declared inputs and outputs." => Vectors;
    LATER_AGENTDOC "9.5 of 0.42" "MUST" "An AgentDoc shows scope, bounds, triggers and memory, and no claim of an open-ended offering." => Vectors;
    AGENTDOC_RULES "9.10 of 0.42" "MUST" "An AgentDoc cites its sources, names its silences, grades nothing and overstates no bound." => Vectors;
    HOW "12.3 of 0.42" "MUST" "`how` does not contradict itself or `run`, and steps are one level deep." => Vectors;
    LEAVES "12.3 of 0.42" "SHOULD" "A system to which a caller's material goes says so." => Outside("Only the agent's behaviour shows where material goes.");
    A2A "A2A" "defines" "What makes a card valid, and how it is signed." => Vectors;
    MANIFEST "capability manifest" "defines" "What a public capability manifest holds and leaves out." => Vectors;
    CATALOG "AI Catalog, ARD" "defines" "What makes a catalog valid, and what we derive for one." => Vectors;
    MCP_SERVER "MCP" "defines" "What makes a server card or a `server.json` valid, and what we derive for one." => Vectors;
    TOOLS "agent-descriptor" "defines" "What `json_schema`, `effects` and `tool_digest` mean." => Vectors;
    LISTING "agent-descriptor" "defines" "What a listing says, who signs it, and which of its changes break a caller." => Vectors;
    REVOCATION "agent-descriptor" "defines" "A key's own revocation ends it, and no other statement does." => Vectors;
    COMPATIBILITY "agent-descriptor" "defines" "Which changes break a caller or weaken a declaration." => Vectors;
    LATER_COMPATIBILITY "agent-descriptor" "defines" "The same for the members of edition 0.42, and which changes cannot be judged." => Vectors;
}
