//! Files in this toolkit's own formats, such as the deployment file.

use agent_descriptor_model::__private::{Read, read_strictly};

use super::{leaks, members};
use crate::{findings::Findings, rule::declare_rules};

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
        members::report(&FILE_INVALID, problem, "", findings);
    }
    leaks::check_credentials(findings);
    reading.value
}
