//! Other documents than a Descriptor, read with the model's reader.

use agent_descriptor_model::{
    __private::{Read, read_leniently, read_strictly},
    Fault,
};

use super::{leaks, members};
use crate::{Rule, findings::Findings, rule::declare_rules};

declare_rules! {
    /// A deployment, requirements or layers file has a member that is unknown or cannot be read.
    ///
    /// Nobody else extends these formats, so such a member is a mistake. Skipping it could publish the
    /// wrong endpoint, or pass an agent that fails a requirement.
    ///
    /// Example: `descriptorUrl` in a deployment file.
    ///
    /// Use instead: `descriptor_url`. `agent-descriptor schema deployment` lists every member.
    pub FILE_INVALID("file-invalid", Error, "agent-descriptor") => "correct it; `agent-descriptor schema` prints each file's format";
}

/// Reads a whole file of ours, in which every problem and every credential is an error.
pub fn read_own_format<T: Read>(findings: &mut Findings<'_>) -> Option<T> {
    let reading = read_strictly(findings.root());
    for problem in &reading.problems {
        members::report(&FILE_INVALID, problem, findings);
    }
    leaks::check_credentials(findings);
    reading.value
}

/// Reads a document of somebody else's format. What cannot be read is a finding of `rule`, except
/// where a Descriptor would get a mere warning for it.
pub fn read_foreign_format<T: Read>(rule: &'static Rule, findings: &mut Findings<'_>) -> Option<T> {
    let reading = read_leniently(findings.root());
    for problem in &reading.problems {
        let rule = match problem.fault {
            Fault::Misspelt { .. } => &members::MEMBER_MISSPELT,
            _ if problem.drops.is_some() => &members::DECLARATION_DROPPED,
            _ => rule,
        };
        members::report(rule, problem, findings);
    }
    reading.value
}
