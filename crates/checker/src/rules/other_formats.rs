//! Other documents than a Descriptor, read with the model's reader.

use agent_descriptor_diagnostics::{Document, Findings, Report, Rule, declare_rules};
use agent_descriptor_model::Problem;

use super::{Read, leaks, members, read_leniently, read_strictly};
use crate::Options;

declare_rules! {
    /// A deployment, requirements or layers file has a member that is unknown or cannot be read.
    ///
    /// Nobody else extends these formats, so such a member is a mistake. Skipping it could publish the
    /// wrong endpoint, or pass an agent that fails a requirement. The Python and JavaScript packages report
    /// an argument with a bad value in the same way.
    ///
    /// Example: `descriptorUrl` in a deployment file.
    ///
    /// Use instead: `descriptor_url`. `agent-descriptor schema deployment` lists every member.
    pub FILE_INVALID("file-invalid", "agent-descriptor", Error, Decides::Always)
        => "write it as the file's JSON Schema has it";
}

/// Reads a whole file of ours, in which every problem and every credential is an error. `check` may
/// add findings of its own.
pub fn parse_own_format<T: Read>(
    name: Option<&str>,
    bytes: &[u8],
    options: &Options,
    check: fn(&mut Findings<'_>),
) -> Result<T, Report> {
    let document = Document::parse(name, bytes, options.max_bytes)?;
    let mut findings = Findings::new(&document);
    let reading = read_strictly(document.root());
    report_problems(&FILE_INVALID, &reading.problems, &mut findings);
    leaks::check_credentials(&mut findings);
    check(&mut findings);
    reading.value.filter(|_| !findings.is_decided()).ok_or_else(|| findings.finish().into())
}

/// Reports each problem as a finding of `rule`.
pub fn report_problems(rule: &'static Rule, problems: &[Problem], findings: &mut Findings<'_>) {
    for problem in problems {
        members::report(rule, problem, findings);
    }
}

/// Reads a document of somebody else's format. What cannot be read is a finding of `rule`, except
/// where a Descriptor would get a mere warning for it.
pub fn read_foreign_format<T: Read>(rule: &'static Rule, findings: &mut Findings<'_>) -> Option<T> {
    let reading = read_leniently(findings.root());
    for problem in &reading.problems {
        members::report(members::warning_in_any_format(problem).unwrap_or(rule), problem, findings);
    }
    reading.value
}
