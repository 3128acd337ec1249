//! How the time of `check`, `diff` and `drift` grows when a document is ten times the size.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use super::{alternate, binary, timed};
use crate::interop::{command, folders};

/// The members that make a Descriptor of some size. `word` makes an old and a new version differ throughout.
type Shape = fn(usize, &str) -> Value;

const SHAPES: [(&str, Shape); 5] = [
    ("offerings", |count, word| {
        let offering = |id| json!({"id": format!("o{id}"), "name": "A", "does": word, "inputs": [{"name": word, "kind": "text"}], "outputs": []});
        json!({"offerings": (0..count).map(offering).collect::<Value>()})
    }),
    ("one long id", |count, word| {
        let input = |id| json!({"name": format!("{word}{id}"), "kind": "text"});
        let inputs: Value = (0..count.div_ceil(2)).map(input).collect();
        json!({"agent_version": "1", "offerings": [{"id": "i".repeat(count * 30), "name": "A", "inputs": inputs}]})
    }),
    ("settings", |count, word| {
        let setting = |id| json!({"name": format!("s{id}"), "kind": "rule", "default": word, "allowed": [word]});
        json!({"run_config": {"settings": (0..count).map(setting).collect::<Value>()}})
    }),
    (
        "findings",
        |count, word| json!({"systems": (0..count).map(|id| json!({"role": format!("{word}{id}")})).collect::<Value>()}),
    ),
    ("one string", |count, word| json!({"does": format!("{word} a-b.c 1:2 ").repeat(count * 20)})),
];

const DEPLOYMENT: &str = r#"{"name": "A", "a2a": {"interfaces": [{"url": "https://a.example", "binding": "JSONRPC", "version": "1.0"}]}}"#;

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, scratch) = (binary()?, folders::scratch("bench/scaling")?);
    let ours = |folder: &Path, arguments: &str| {
        let mut command = Command::new(&binary);
        command.current_dir(folder).args(arguments.split(' ')).arg("--max-bytes=100000000");
        command
    };
    for (name, shape) in SHAPES {
        let folders = ["start", "small", "large"].map(|size| scratch.join(size));
        // The largest stays under the cap on findings, past which they cost less.
        for (folder, count) in folders.iter().zip([1, 1500, 15_000]) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join("deployment.json"), DEPLOYMENT)?;
            for version in ["1", "2"] {
                let mut draft = json!({"format": "agent-descriptor-v1", "agent_version": version, "does": "Sorts.", "offerings": [{"id": "a", "name": "A"}]});
                for (member, value) in
                    shape(count, &format!("word{version}")).as_object().into_iter().flatten()
                {
                    draft[member] = value.clone();
                }
                fs::write(folder.join(format!("{version}.json")), draft.to_string())?;
            }
            command::run(&mut ours(
                folder,
                "project a2a 1.json --deployment deployment.json -o card.json",
            ))?;
        }
        let mut ratios = Vec::new();
        let reuses_its_version = i32::from(shape(1, "word").get("agent_version").is_some());
        for (arguments, status) in [
            ("check 2.json", 0),
            ("diff 1.json 2.json", reuses_its_version),
            // A card names the version, and no input.
            ("drift 2.json card.json", 1 - reuses_its_version),
        ] {
            let [start, small, large] = alternate(15, |size| {
                timed(ours(&folders[size], arguments).arg("--format=json"), status)
            })?;
            ratios.push(format!(
                "{} {:.1} ({:.1} without start-up)",
                arguments.split(' ').next().unwrap_or_default(),
                large / small,
                (large - start) / (small - start)
            ));
        }
        println!("  {name}: {}", ratios.join(", "));
    }
    Ok(())
}
