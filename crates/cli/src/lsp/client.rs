//! What the editor can do, and how messages reach it.

use std::io;

use lsp_server::{Message, Notification};
use serde::Deserialize;
use serde_json::{Value, json};

use super::positions::Encoding;
use crate::catalog::VERSION;

pub(super) const SOURCE: &str = "agent-descriptor";
pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll.agent-descriptor";

#[derive(Clone, Copy, Debug)]
pub(super) struct Client {
    pub(super) encoding: Encoding,
    pub(super) takes_snippets: bool,
    /// Whether an edit can name the version of the text that it is for.
    pub(super) takes_versions: bool,
}

impl Client {
    /// `initialize` is the parameters of that request.
    pub(super) fn new(initialize: &Value) -> Self {
        let can = |pointer| initialize["capabilities"].pointer(pointer);
        let is_able = |pointer| can(pointer).and_then(Value::as_bool) == Some(true);
        let offered = can("/general/positionEncodings").and_then(Value::as_array);
        let known = offered.into_iter().flatten().find_map(|name| Encoding::deserialize(name).ok());
        Self {
            encoding: known.unwrap_or_default(),
            takes_snippets: is_able("/textDocument/completion/completionItem/snippetSupport"),
            takes_versions: is_able("/workspace/workspaceEdit/documentChanges"),
        }
    }

    /// The answer to `initialize`.
    pub(super) fn greeting(self) -> Value {
        json!({
            "serverInfo": {"name": SOURCE, "version": VERSION},
            "capabilities": {
                "positionEncoding": self.encoding,
                // The whole text comes with each change, so a lost message cannot put a later fix in a wrong place.
                "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL]},
                "completionProvider": {"triggerCharacters": ["\""]},
                "hoverProvider": true,
                "documentSymbolProvider": true,
            },
        })
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn notify(method: &str, params: Value) -> io::Result<()> {
    send(Notification { method: method.into(), params })
}

pub(super) fn publish(uri: &str, version: Option<i64>, diagnostics: Vec<Value>) -> io::Result<()> {
    let mut params = json!({"uri": uri});
    params["diagnostics"] = diagnostics.into();
    if let Some(version) = version {
        params["version"] = version.into();
    }
    notify("textDocument/publishDiagnostics", params)
}

pub(super) fn log(message: &str) -> io::Result<()> {
    let message = agent_descriptor_checker::redact(message);
    notify("window/logMessage", json!({"type": 1, "message": message}))
}
