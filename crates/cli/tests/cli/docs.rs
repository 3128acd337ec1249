//! Runs the commands that the manual shows, in a folder that holds the example documents.

use std::fs;

use crate::sandbox::{Sandbox, workspace};

/// In a `console` block, each `$ agent-descriptor` line must succeed and print the lines below it,
/// where `…` stands for any text.
fn run_page(page: &str) {
    let (sandbox, text) = (Sandbox::new(), fs::read_to_string(workspace(page)).unwrap());
    let blocks = text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let commands: Vec<_> =
        blocks.flat_map(|block| block.split("$ agent-descriptor ").skip(1)).collect();
    assert!(commands.len() > 4, "{page} shows only {} commands", commands.len());
    for command in commands {
        let (line, shown) = command.split_once('\n').unwrap();
        let now = if line.contains("--now") { "" } else { " --now 2027-01-01T00:00:00Z" };
        let run = sandbox.run(&format!("{line}{now}")).exits(0);
        let output = run.stderr + &run.stdout;
        let mut rest = output.as_str();
        for piece in shown.split(['…', '\n']).map(str::trim) {
            rest = rest
                .split_once(piece)
                .unwrap_or_else(|| panic!("`{line}` does not print {piece:?}:\n{output}"))
                .1;
        }
    }
}

#[test]
fn the_operators_page_runs() {
    run_page("docs/operators.md");
}

#[test]
fn the_callers_page_runs() {
    run_page("docs/callers.md");
}
