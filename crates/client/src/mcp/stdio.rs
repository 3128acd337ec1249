//! MCP over a process's stdin and stdout: one JSON-RPC message a line.

use std::{
    process::Command,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::RecvTimeoutError,
    },
    time::{Duration, Instant},
};

use agent_descriptor_checker::json::{self, Node, Object};
use agent_descriptor_diagnostics::quoted;
use serde_json::json;
use url::Url;

use super::{process::Process, protocol::METHOD_NOT_FOUND};
use crate::{
    Error, Policy,
    http::Request,
    reply::{Reply, Transport, answers},
};

/// How often a wait looks whether it was interrupted, or the server has ended.
const GLANCE: Duration = Duration::from_millis(100);

/// A running server. Its replies have the status 200, as they would over HTTP.
pub(crate) struct Stdio<'a> {
    process: Process,
    policy: &'a Policy,
    is_interrupted: &'a AtomicBool,
    /// The first line of stdout that was not JSON.
    stray: Option<String>,
}

impl<'a> Stdio<'a> {
    pub(crate) fn start(
        command: &mut Command,
        policy: &'a Policy,
        is_interrupted: &'a AtomicBool,
    ) -> std::io::Result<Self> {
        let process = Process::start(command, policy.options.max_bytes)?;
        Ok(Self { process, policy, is_interrupted, stray: None })
    }

    /// Stops the server, and returns the end of what it wrote to stderr.
    pub(crate) fn into_stderr(self) -> String {
        self.process.into_stderr()
    }

    fn response(&mut self, url: &Url, call_id: u64) -> Result<Vec<u8>, Error> {
        let (started, max_bytes) = (Instant::now(), self.policy.options.max_bytes);
        let mut passed_over = 0;
        loop {
            let line = self.line(url, started)?;
            if line.len() > max_bytes {
                return Err(Error::too_large(url, "one of its messages", max_bytes));
            }
            match json::parse_with_limit(&line, usize::MAX) {
                Ok(message) if message.get("method").is_some() => self.answer(&message),
                _ if answers(&line, call_id) => return Ok(line),
                Err(_) if !line.trim_ascii().is_empty() => {
                    self.stray.get_or_insert_with(|| quoted(String::from_utf8_lossy(&line).trim()));
                }
                _ => {}
            }
            passed_over += line.len();
            if passed_over > max_bytes {
                let reason =
                    format!("it wrote over {max_bytes} bytes and no answer{}", self.about_strays());
                return Err(Error::unreachable(url, reason));
            }
        }
    }

    fn line(&mut self, url: &Url, started: Instant) -> Result<Vec<u8>, Error> {
        loop {
            if self.is_interrupted.load(Ordering::Relaxed) {
                return Err(Error::unreachable(url, "the wait was interrupted"));
            }
            if started.elapsed() > self.policy.timeout {
                let what = format!("there was no answer{}", self.about_strays());
                return Err(Error::too_slow(url, what, self.policy.timeout));
            }
            // A child of the server can hold the pipe open after the server has ended.
            let had_ended = self.process.status().is_some();
            match self.process.lines.recv_timeout(GLANCE) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) if !had_ended => {}
                Err(_) => {
                    self.process.ends();
                    let how = self
                        .process
                        .status()
                        .map_or("closed its stdout".into(), |status| format!("ended ({status})"));
                    let reason = format!("it {how} before it answered{}", self.about_strays());
                    return Err(Error::unreachable(url, reason));
                }
            }
        }
    }

    /// A server may wait for the answer to a request of its own. Only `ping` is known here.
    fn answer(&self, request: &Node<'_>) {
        let Some(id) = request.get("id") else { return };
        let (member, value) = match request.text("method") {
            Some("ping") => ("result", json!({})),
            _ => ("error", json!({"code": METHOD_NOT_FOUND, "message": "Method not found"})),
        };
        let Ok(value) = json::to_node(&value) else { return };
        let response =
            Object::new().with("jsonrpc", "2.0").with("id", id.clone()).with(member, value);
        self.process.send(Node::from(response).to_canonical().as_bytes());
    }

    fn about_strays(&self) -> String {
        let stray =
            self.stray.as_ref().map(|line| format!(" (its stdout has {line}, which is not JSON)"));
        stray.unwrap_or_default()
    }
}

impl Transport for Stdio<'_> {
    fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        self.process.send(&request.body);
        let body = request.call_id.map(|id| self.response(&request.url, id)).transpose()?;
        Ok(Reply { status: 200, body: body.unwrap_or_default(), ..Reply::default() })
    }
}
