//! How the time of `check`, `diff`, `drift` and fixing grows when a document is ten times the size.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::measure::{alternate, binary, timed};
use crate::interop::{command, folders};

/// The members that make a Descriptor of some size. `word` makes an old and a new version differ throughout.
type Shape = fn(usize, &str) -> Value;

const SHAPES: [(&str, Shape); 6] = [
    ("tools whose schemas all narrow", |count, word| {
        let input = json!({"name": "a", "kind": "text", "json_schema": {"enum": ["any", word]}});
        let tool = |id| json!({"id": format!("o{id}"), "name": "A", "does": word, "inputs": [input], "outputs": []});
        json!({"offerings": (0..count).map(tool).collect::<Value>()})
    }),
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

/// Many findings that have a fix or a waiver.
struct Mending {
    name: &'static str,
    /// The member that holds them, and one entry of it.
    list: &'static str,
    entry: fn(usize) -> Value,
    flags: &'static str,
    /// How many bytes the size limit leaves for each entry's fix.
    room: usize,
    is_waived: bool,
    status: i32,
}

const MISSPELT: Mending = Mending {
    name: "--diff on an indented file",
    list: "/offerings",
    entry: |id| json!({"id": format!("o{id}"), "name": "A", "does": "Sorts.", "inputs": [], "outputs": [], "tgs": []}),
    flags: "--diff",
    room: 1000,
    is_waived: false,
    status: 0,
};

const NAMED: Mending = Mending {
    name: "named run configs without digests",
    list: "/run_config/named",
    entry: |id| json!({"name": format!("n{id}"), "settings": {}}),
    flags: "--format=json",
    status: 1,
    ..MISSPELT
};

const MENDINGS: [Mending; 6] = [
    MISSPELT,
    Mending { name: "--fix", flags: "--fix --format=json", ..MISSPELT },
    Mending { name: "waivers", flags: "--format=json", is_waived: true, ..MISSPELT },
    NAMED,
    Mending { name: "the same, near the size limit", room: 40, ..NAMED },
    Mending { name: "--fix past the size limit", flags: "--fix --format=json", room: 40, ..NAMED },
];

/// The smallest size is for the time that the process takes to start.
const COUNTS: [usize; 3] = [1, 1500, 15_000];

fn ratio([start, small, large]: [f64; 3]) -> String {
    format!("{:.1} ({:.1} without start-up)", large / small, (large - start) / (small - start))
}

fn mend(mending: &Mending, binary: &Path, scratch: &Path) -> anyhow::Result<String> {
    let inputs = COUNTS.map(|count| {
        let mut draft = json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts.", "offerings": [], "run_config": {"named": []}});
        if let Some(list) = draft.pointer_mut(mending.list) {
            *list = (0..count).map(mending.entry).collect();
        }
        let waiver = |id| {
            format!("[[waiver]]\nrule = 'member-misspelt'\nfile = 'a.json'\npointer = '/offerings/{id}'\nreason = 'Ours.'\n")
        };
        let waivers: String = (0..count).filter(|_| mending.is_waived).map(waiver).collect();
        (format!("{draft:#}"), waivers)
    });
    fs::create_dir_all(scratch)?;
    let times = alternate(7, |size| {
        let (draft, waivers) = &inputs[size];
        fs::write(scratch.join("a.json"), draft)?;
        fs::write(scratch.join("agent-descriptor.toml"), waivers)?;
        let limit = format!("--max-bytes={}", draft.len() + mending.room * COUNTS[size]);
        let mut command = Command::new(binary);
        command
            .current_dir(scratch)
            .args(["check", "a.json", &limit])
            .args(mending.flags.split(' '));
        timed(command.stderr(Stdio::null()), mending.status)
    })?;
    Ok(ratio(times))
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, scratch) = (binary()?, folders::scratch("bench/scaling")?);
    for mending in &MENDINGS {
        println!("  {}: {}", mending.name, mend(mending, &binary, &scratch.join("mending"))?);
    }
    let ours = |folder: &Path, arguments: &str| {
        let mut command = Command::new(&binary);
        command.current_dir(folder).args(arguments.split(' ')).arg("--max-bytes=100000000");
        command
    };
    for (name, shape) in SHAPES {
        let folders = ["start", "small", "large"].map(|size| scratch.join(size));
        // The largest stays under the cap on findings, past which they cost less.
        for (folder, count) in folders.iter().zip(COUNTS) {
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
            let times = alternate(15, |size| {
                timed(ours(&folders[size], arguments).arg("--format=json"), status)
            })?;
            let command = arguments.split(' ').next().unwrap_or_default();
            ratios.push(format!("{command} {}", ratio(times)));
        }
        println!("  {name}: {}", ratios.join(", "));
    }
    Ok(())
}
