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
        assert_prints(line, &(run.stderr + &run.stdout), shown);
    }
}

fn assert_prints(line: &str, output: &str, shown: &str) {
    let mut rest = output;
    for piece in shown.split(['…', '\n']).map(str::trim) {
        let found = rest.split_once(piece);
        rest = found.unwrap_or_else(|| panic!("`{line}` does not print {piece:?}:\n{output}")).1;
    }
}

#[test]
fn the_readme_shows_what_its_descriptor_gives() {
    let (sandbox, text) = (Sandbox::new(), fs::read_to_string(workspace("README.md")).unwrap());
    let block = |fence: &str| text.split(fence).nth(1).unwrap().split("```").next().unwrap();
    sandbox.write("agent.json", block("```json\n"));
    let commands: Vec<_> = block("```console\n").split("$ agent-descriptor ").skip(1).collect();
    assert_eq!(commands.len(), 2);
    for (command, status) in commands.into_iter().zip([1, 0]) {
        let (line, shown) = command.split_once('\n').unwrap();
        assert_prints(line, &sandbox.run(line).exits(status).stdout, shown);
    }
}

#[test]
fn the_operators_page_runs() {
    run_page("docs/operators.md");
}

#[test]
fn the_listings_page_runs() {
    run_page("docs/listings.md");
}

#[test]
fn the_discovery_page_runs() {
    run_page("docs/discovery.md");
}

#[test]
fn the_callers_page_runs() {
    run_page("docs/callers.md");
}

#[test]
fn the_help_lists_each_command_in_a_group_and_the_manual_has_them_all() {
    let (help, page) =
        (Sandbox::new().ok("--help"), fs::read_to_string(workspace("docs/cli.md")).unwrap());
    let groups: Vec<_> =
        help.split("\n\n").skip(2).take_while(|group| !group.starts_with("Options")).collect();
    let commands = |group: &str| -> Vec<String> {
        group.lines().skip(1).map(|line| line.split_whitespace().next().unwrap().into()).collect()
    };
    assert_eq!(groups.len(), 5, "{help}");
    assert_eq!(commands(groups[2]), ["serve", "takedown", "export", "import"]);
    for command in groups.into_iter().flat_map(commands) {
        assert!(page.contains(&format!("`{command}")), "docs/cli.md lacks `{command}`");
    }
}
