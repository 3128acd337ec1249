//! How the time of `init`, `sync` and `diff` grows when an MCP server has ten times the tools.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::measure::{alternate, binary, timed};
use crate::interop::{command, folders};

/// Release 2 changes every tool: it has another description, and a narrower enum.
fn list(count: usize, release: usize) -> String {
    let reasons = &["fixed", "duplicate", "stale"][..4 - release];
    let tool = |id| {
        json!({
            "name": format!("close_{id}"),
            "description": format!("Closes a ticket in queue {id}, in way {release}."),
            "annotations": {"destructiveHint": true},
            "inputSchema": {
                "type": "object",
                "properties": {
                    "ticket": {"type": "integer", "minimum": id, "description": "Its number."},
                    "reason": {"type": "string", "enum": reasons},
                    "link": {"$ref": "#/$defs/Link"},
                },
                "required": ["ticket"],
                "$defs": {"Link": {"type": "object", "properties": {"next": {"$ref": "#/$defs/Link"}}}},
            },
        })
    };
    let info = json!({"name": "tickets", "version": format!("{release}.0.0")});
    json!({"serverInfo": info, "tools": (0..count).map(tool).collect::<Value>()}).to_string()
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, scratch) = (binary()?, folders::scratch("bench/tools")?);
    let ours = |folder: &Path, arguments: &str| {
        let mut command = Command::new(&binary);
        command.current_dir(folder).args(arguments.split(' ')).arg("--max-bytes=100000000");
        command.stderr(Stdio::null());
        command
    };
    let folders = ["start", "small", "large"].map(|size| scratch.join(size));
    for (folder, count) in folders.iter().zip([1, 300, 3000]) {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("tools.json"), list(count, 1))?;
        command::run(&mut ours(folder, "init --from tools.json --out ."))?;
        fs::rename(folder.join("agent.json"), folder.join("old.json"))?;
        fs::rename(folder.join("agent.sync"), folder.join("old.sync"))?;
        fs::write(folder.join("tools.json"), list(count, 2))?;
    }
    for arguments in
        ["init --from tools.json --out new --force", "sync --bump", "diff old.json new/agent.json"]
    {
        let [start, small, large] = alternate(9, |size| {
            let folder = &folders[size];
            fs::copy(folder.join("old.json"), folder.join("agent.json"))?;
            fs::copy(folder.join("old.sync"), folder.join("agent.sync"))?;
            timed(&mut ours(folder, arguments), 0)
        })?;
        println!(
            "  {arguments}: {:.0} ms for 300 tools, and {:.1} times that for 3,000 ({:.1} without start-up)",
            small * 1000.0,
            large / small,
            (large - start) / (small - start)
        );
    }
    Ok(())
}
