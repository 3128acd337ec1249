//! An editor's side of the Language Server Protocol.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    /// The last diagnostics that came for each document.
    pub diagnostics: HashMap<String, Vec<Value>>,
    /// How often diagnostics have come.
    pub publications: usize,
}

/// A message with its header.
pub fn framed(method: &str, params: &Value) -> String {
    frame(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string())
}

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// The message that gives a document a whole new text.
pub fn change(uri: &str, version: usize, text: &str) -> String {
    let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
    framed("textDocument/didChange", &params)
}

impl Editor {
    pub fn start(server: &mut Command, capabilities: &Value) -> Self {
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, output, diagnostics: HashMap::new(), publications: 0 };
        editor.ask("initialize", &json!({"capabilities": capabilities}));
        editor
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has stopped");
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let mut body = vec![0; length];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let Some(diagnostics) = message["params"]["diagnostics"].as_array() {
            self.diagnostics
                .insert(message["params"]["uri"].as_str().unwrap().into(), diagnostics.clone());
            self.publications += 1;
        }
        message
    }

    /// The whole response to a request.
    pub fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.send(frame(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        ));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }

    /// The diagnostics of a document as it is now, or `None` if the server has never sent any.
    pub fn findings(&mut self, uri: &str) -> Option<Vec<Value>> {
        // The server finishes its work on a document before it says which actions there are.
        let start = json!({"line": 0, "character": 0});
        self.ask("textDocument/codeAction", &json!({"textDocument": {"uri": uri}, "range": {"start": start, "end": start}, "context": {"only": []}}));
        self.diagnostics.get(uri).cloned()
    }

    pub fn open(&mut self, uri: &str, text: &str) -> Option<Vec<Value>> {
        let document = json!({"uri": uri, "languageId": "json", "version": 0, "text": text});
        self.send(framed("textDocument/didOpen", &json!({"textDocument": document})));
        self.findings(uri)
    }

    /// Ends the session as an editor does, and returns the server's exit status.
    pub fn quit(mut self) -> Option<i32> {
        self.ask("shutdown", &Value::Null);
        self.send(framed("exit", &Value::Null));
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
