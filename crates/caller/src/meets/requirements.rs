//! What a buyer hands over: the requirements file, whose format is ours, and a data-use declaration.

use std::num::NonZeroU64;

use agent_descriptor_checker::{
    Options, Report, check_credentials, kinds::Kind, refusal::FILE_INVALID,
};
use agent_descriptor_diagnostics::{Document, Findings};
use agent_descriptor_model::{
    ActsFor, Admission, Authority, Contact, DataUse, Effects, Interaction, JobMemory, Jurisdiction,
    LearnsFrom, List, Promise, ReportingLevel, Scope, Sealing, Standard, Stated, SystemAccess,
};

use crate::formats::{parse_own_format, record, report_problems, schema_of};

impl Requirements {
    /// Reads a requirements file, in which an unknown member is an error. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        parse_own_format(name, bytes, options, |_| {})
    }

    /// The file's JSON Schema (2020-12), as indented JSON.
    pub fn schema() -> String {
        schema_of::<Self>()
    }
}

record! {
    /// What a buyer requires of an agent. Every member that is given must be met, and silence meets none.
    #[schemars(title = "agent-descriptor requirements file", deny_unknown_fields)]
    #[schemars(extend("patternProperties" = {"^\\$schema$": {}}))]
    pub struct Requirements as "requirements file" {
        optional {
            /// Each of these promises is made.
            promises: List<Promise>,
            /// Content is kept for no more days than this.
            max_retention_days: NonZeroU64,
            /// Content is processed nowhere but in these.
            jurisdictions: List<Jurisdiction>,
            /// Content passes through no service but these, by name. An empty list allows none.
            processors: List<String>,
            /// The agent remembers no more than this. `starts-clean-each-job` allows no memory.
            memory: JobMemory,
            /// The agent learns from no more callers than this. One that starts clean learns from none.
            learns_from: LearnsFrom,
            /// The agent writes first to nobody but these. An empty list allows no unprompted contact.
            contacts: List<Contact>,
            /// True: the agent has no event, no schedule and no trigger of its own.
            only_when_asked: bool,
            /// The agent acts for one of these.
            acts_for: List<ActsFor>,
            /// The agent runs nowhere but in these regions.
            hosted_in: List<String>,
            /// Each of these standards is claimed, and not past its expiry.
            compliance: List<Standard>,
            /// The sealing posture is this, or stricter.
            sealing: Sealing,
            /// The admission policy is one of these.
            admission: List<Admission>,
            /// The agent is of this sort.
            interaction: Interaction,
            /// True: the agent is not a guest. Only an offering or a price shows that, since a guest has neither.
            not_guest: bool,
            /// The agent holds this role.
            role: String,
            /// The agent implements each of these.
            interfaces: List<String>,
            /// No system is reached with more access than this: `read`, then `write`, then `trigger`.
            max_system_access: SystemAccess,
            /// True: the Descriptor's signature is verified.
            signed: bool,
            /// The agent has this offering, and the members below are about it.
            offering: String,
            /// One offering takes each of these kinds.
            #[schemars(with = "Vec<String>")]
            accepts: List<Kind>,
            /// The same offering returns each of these kinds.
            #[schemars(with = "Vec<String>")]
            produces: List<Kind>,
            /// The same offering reports at this level, or a higher one.
            reporting: ReportingLevel,
            /// True: the same offering has a trial.
            trial: bool,
            /// The same offering is no more open than this. If no member above says which offering is
            /// wanted, every offering is.
            max_scope: Scope,
            /// The same offering, or likewise every one, declares no authority but these.
            authority: List<Authority>,
            /// The same offering, or likewise every one, states each of these effects with the same value.
            effects: Effects,
        }
        also { "$schema" }
    }
}

/// Reads the data-use declaration that a `handling_ref` points at, alone or under `data_use`. Findings
/// refer to it by `name`.
pub fn parse_data_use(
    name: Option<&str>,
    bytes: &[u8],
    options: &Options,
) -> Result<DataUse, Report> {
    let document = Document::parse(name, bytes, options.max_bytes)?;
    let mut findings = Findings::new(&document);
    let reading = DataUse::read(document.root().get("data_use").unwrap_or(document.root()));
    report_problems(&FILE_INVALID, &reading.problems, &mut findings);
    check_credentials(&mut findings);
    reading.value.filter(|_| !findings.is_decided()).ok_or_else(|| findings.finish().into())
}
