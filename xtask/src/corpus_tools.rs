//! Adopts real MCP servers' lists of tools under every edition, and builds each with no edit.

use std::{fs, path::Path, process::Command};

use anyhow::ensure;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    corpus_arguments::agreement,
    corpus_tally::Tally,
    interop::{binary::Binary, command},
};

const MOST_LINES: usize = 40;

pub(crate) fn adoptions(folder: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let binary = Binary::build()?;
    for entry in fs::read_dir(folder)? {
        let path = fs::canonicalize(entry?.path())?;
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let listed: Value = serde_json::from_slice(&fs::read(&path)?)?;
        for edition in agent_descriptor_checker::Edition::WORDS {
            let project = TempDir::new()?;
            let ours = |line: &str| {
                let mut command = binary.command();
                command.current_dir(&project).args(line.split(' '));
                command
            };
            let init = format!(
                "init --out . --operator Post --namespace example.mail --edition {edition} --from"
            );
            let lines = [
                printed_lines(ours(&init).arg(&path))?,
                printed_lines(&mut ours("keygen -o agent.key"))?,
                printed_lines(&mut ours("build --key agent.key --acts-for anyone"))?,
                printed_lines(&mut ours("sync --check"))?,
            ];
            let name = format!("{} under {edition}", path.display());
            tally.compare(&name, &lines.into_iter().find(|lines| *lines > MOST_LINES), &None);
            let draft: Value =
                serde_json::from_slice(&fs::read(project.path().join("agent.json"))?)?;
            tally.compare(&name, &outline_of_offerings(&draft), &outline_of_tools(&listed));
            agreement(&draft, &listed, tally)?;
        }
    }
    Ok(())
}

fn printed_lines(command: &mut Command) -> anyhow::Result<usize> {
    let output = command::output(command)?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    ensure!(output.status.success(), "{command:?} failed\n{printed}");
    Ok(printed.lines().count())
}

/// A tool's name and its destructive hint, then each argument's name, type and enum.
type Outline = Vec<[Value; 3]>;

fn outline_of_tools(listed: &Value) -> Outline {
    let mut outline = Vec::new();
    for tool in listed["tools"].as_array().into_iter().flatten() {
        outline.push([
            tool["name"].clone(),
            tool["annotations"]["destructiveHint"].clone(),
            Value::Null,
        ]);
        let root = &tool["inputSchema"];
        for (name, schema) in root["properties"].as_object().into_iter().flatten() {
            let target = schema["$ref"].as_str().and_then(|to| root.pointer(to.strip_prefix('#')?));
            let schema = target.unwrap_or(schema);
            outline.push([name.as_str().into(), schema["type"].clone(), schema["enum"].clone()]);
        }
    }
    outline.sort_by_cached_key(|row| format!("{row:?}"));
    outline
}

fn outline_of_offerings(draft: &Value) -> Outline {
    let mut outline = Vec::new();
    for offering in draft["offerings"].as_array().into_iter().flatten() {
        outline.push([
            offering["id"].clone(),
            offering["effects"]["destructive"].clone(),
            Value::Null,
        ]);
        for input in offering["inputs"].as_array().into_iter().flatten() {
            let schema = &input["json_schema"];
            outline.push([input["name"].clone(), schema["type"].clone(), schema["enum"].clone()]);
        }
    }
    outline.sort_by_cached_key(|row| format!("{row:?}"));
    outline
}
