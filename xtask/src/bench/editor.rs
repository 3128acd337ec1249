//! From a keystroke to its findings in the language server, beside the check of that text.

use std::{fs, process::Command, time::Instant};

use anyhow::Context;
use serde_json::json;
use testkit::editor::{Editor, change};

use super::{
    documents::{key, large, signed},
    measure::{alternate, binary, build},
};
use crate::interop::{command, folders};

const URI: &str = "untitled:1";
const BURST: usize = 200;

/// The large Descriptor, with an offering repeated until it has nearly `bytes`.
fn document(bytes: usize) -> anyhow::Result<String> {
    let (mut draft, key) = (large()?, key(0)?);
    let (offering, mut text) = (draft["offerings"][0].clone(), signed(&draft, &key)?.to_pretty());
    for number in 0.. {
        let mut offering = offering.clone();
        offering["id"] = format!("more-{number}").into();
        draft["offerings"].as_array_mut().context("there are no offerings")?.push(offering);
        match signed(&draft, &key)?.to_pretty() {
            longer if longer.len() < bytes => text = longer,
            _ => break,
        }
    }
    Ok(text)
}

/// The milliseconds until the findings for the last of these messages have come.
fn wait(editor: &mut Editor, messages: &str, version: usize) -> f64 {
    let started = Instant::now();
    editor.send(messages);
    while editor.receive()["params"]["version"] != version {}
    started.elapsed().as_secs_f64() * 1000.0
}

pub(super) fn run() -> anyhow::Result<()> {
    let round = build(&["--package", "agent-descriptor-checker", "--bench", "round"])?;
    let mut editor = Editor::start(Command::new(binary()?).arg("lsp"), &json!({}));
    let file = folders::scratch("bench/editor")?.join("documents");
    for bytes in [25_000, 1 << 20] {
        let text = document(bytes)?;
        fs::write(&file, [&*text; 8].join("\0"))?;
        editor.open(URI, &text);
        let keystroke = change(URI, 1, &text);
        let [check, served] = alternate(21, |subject| match subject {
            0 => Ok(command::run(Command::new(&round).arg("ours").arg(&file))?
                .trim()
                .parse::<f64>()?
                / 1e6),
            _ => Ok(wait(&mut editor, &keystroke, 1)),
        })?;
        let before = editor.publications;
        wait(&mut editor, &(keystroke.repeat(BURST - 1) + &change(URI, 2, &text)), 2);
        println!(
            "  {} bytes: {served:.2} ms, which is {:.2} of twice the check ({check:.2} ms) plus 5 ms; {BURST} edits at once cost {} checks",
            text.len(),
            served / (2.0 * check + 5.0),
            editor.publications - before,
        );
    }
    Ok(())
}
