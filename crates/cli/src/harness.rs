//! Puts the suite's cases to another program, which may crash, hang or write anything.

use std::{
    collections::HashSet,
    ffi::OsString,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use agent_descriptor_conformance::{Case, Outcome, answered_number};
use agent_descriptor_diagnostics::quoted;
use anyhow::Context;

/// The longest request or answer, which is several times the longest that the suite needs.
pub(crate) const MAX_LINE_BYTES: u64 = 32 << 20;

/// Each case's outcome. `patience` is how long the harness may stay silent.
///
/// All requests are sent at once and stdin is then closed, so a harness need not flush or answer
/// in order.
pub(crate) fn run(
    command: &[OsString],
    cases: &[Case],
    patience: Duration,
) -> anyhow::Result<Vec<Outcome>> {
    let (program, arguments) = command.split_first().context("there is no command")?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", program.display()))?;
    let lines = converse(&mut child, cases).context("cannot reach the harness")?;

    let mut outcomes = vec![None; cases.len()];
    let (mut unanswered, mut ending) = ((0..cases.len()).collect::<HashSet<_>>(), "");
    while let Some(oldest) = outcomes.iter().position(Option::is_none) {
        match lines.recv_timeout(patience) {
            Ok(line) => match answered_number(&line).filter(|number| unanswered.remove(number)) {
                // A case that a stray line has failed stays failed, and its own answer fails no other.
                Some(number) => {
                    outcomes[number].get_or_insert_with(|| cases[number].judge(&line));
                }
                None => {
                    outcomes[oldest] = Some(Outcome::Failed(format!(
                        "the harness wrote a line that answers no open request: {}",
                        quoted(&line)
                    )));
                }
            },
            Err(error) => {
                ending = if error == RecvTimeoutError::Timeout {
                    "the harness hung"
                } else {
                    "the harness ended"
                };
                break;
            }
        }
    }
    // It may have ended already.
    let _ = child.kill();
    child.wait().context("cannot stop the harness")?;
    Ok(outcomes
        .into_iter()
        .map(|outcome| outcome.unwrap_or_else(|| Outcome::Failed(format!("no answer: {ending}"))))
        .collect())
}

/// Starts one thread to write the requests and one to read lines. Each stops when its pipe closes.
fn converse(child: &mut Child, cases: &[Case]) -> Option<Receiver<String>> {
    let (mut stdin, mut stdout) = (child.stdin.take()?, BufReader::new(child.stdout.take()?));
    let requests: String =
        cases.iter().enumerate().map(|(number, case)| case.request(number) + "\n").collect();
    thread::spawn(move || stdin.write_all(requests.as_bytes()));

    let (sender, lines) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut line = Vec::new();
        while stdout
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|read| read > 0)
        {
            if sender.send(String::from_utf8_lossy(line.trim_ascii()).into_owned()).is_err() {
                return;
            }
            line.clear();
        }
    });
    Some(lines)
}
