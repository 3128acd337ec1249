//! An MCP server whose tools a test can change, and a project that adopts it.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use testkit::{
    agent::rpc,
    mock::{Mock, Reply},
};

use crate::sandbox::{Run, Sandbox};

pub(super) const TICKETS: &str = include_str!("tools-1.0.json");
pub(super) const NEW_TICKETS: &str = include_str!("tools-1.1.json");

pub(super) struct Served {
    pub(super) sandbox: Sandbox,
    pub(super) url: String,
    list: Arc<Mutex<Value>>,
}

impl Served {
    /// `list` has `tools`, and may have `serverInfo`.
    pub(super) fn new(list: &str) -> Self {
        let list = Arc::new(Mutex::new(serde_json::from_str::<Value>(list).unwrap()));
        let shared = list.clone();
        let server = Mock::start(move |request, _| {
            let list = shared.lock().unwrap();
            match request.json()["method"].as_str() {
                Some("server/discover") => rpc(
                    "result",
                    &json!({"supportedVersions": ["2026-07-28"], "serverInfo": list["serverInfo"]}),
                ),
                Some(_) => rpc("result", &json!({"tools": list["tools"]})),
                None => Reply::text(405, ""),
            }
        });
        Self { sandbox: Sandbox::new(), url: format!("{}/mcp", server.origin), list }
    }

    /// A server of one tool, `t`, with this input schema.
    pub(super) fn with_schema(schema: &Value) -> Self {
        Self::new(
            &json!({"tools": [{"name": "t", "description": "Tries.", "inputSchema": schema}]})
                .to_string(),
        )
    }

    pub(super) fn init(&self, flags: &str) -> Run {
        self.sandbox
            .run(format!("init --from {} --out p --allow-private {flags}", self.url).trim_end())
    }

    #[track_caller]
    pub(super) fn adopted(self) -> Self {
        self.init("").exits(0);
        self
    }

    /// Runs a command in the project's folder.
    pub(super) fn run(&self, line: &str) -> Run {
        let mut command = self.sandbox.command(&format!("{line} --allow-private"));
        Run::of(command.current_dir(self.sandbox.path("p")), b"")
    }

    pub(super) fn build(&self, flags: &str) -> Run {
        if !self.sandbox.path("p/agent.key").exists() {
            self.run("keygen -o agent.key").exits(0);
        }
        self.run(format!("build --key agent.key {flags}").trim_end())
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Value)) {
        change(&mut self.list.lock().unwrap());
    }

    pub(super) fn draft(&self) -> Value {
        serde_json::from_str(&self.sandbox.read("p/agent.json")).unwrap()
    }

    pub(super) fn edit(&self, edit: impl FnOnce(&mut Value)) {
        let mut draft = self.draft();
        edit(&mut draft);
        self.sandbox.write("p/agent.json", format!("{draft:#}"));
    }

    pub(super) fn preflight(&self, offering: &str, inputs: &Value) -> Run {
        self.sandbox
            .write("request.json", json!({"offering": offering, "inputs": inputs}).to_string());
        self.sandbox.run("preflight p/agent.json --request request.json")
    }
}

/// Every file that `sync` may write.
pub(super) fn files(sandbox: &Sandbox) -> [String; 3] {
    ["p/agent.json", "p/deployment.json", "p/agent.sync"].map(|name| sandbox.read(name))
}
