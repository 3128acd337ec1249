//! Takes messages while there are any, and works on the documents in between. So edits that wait share one check.

use std::{
    collections::{BTreeMap, VecDeque},
    io,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use agent_descriptor_checker::redact;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    answers,
    client::{self, Client},
    document::{Document, Progress},
    findings,
    frames::{self, Frame},
    positions::{Positions, Range},
};
use crate::{context::Context, outcome::Status};

/// How often an idle server looks at the project file and the built site. Not every editor watches files.
const FILE_INTERVAL: Duration = Duration::from_millis(500);

/// How many messages are read ahead.
const MOST_WAITING: usize = 32;

/// From this size on, findings are shown before the slower comparison with the built site is done.
const LARGE_BYTES: usize = 64 << 10;

/// Serves one editor over stdin and stdout, until it says to exit or goes away.
pub(crate) fn serve(context: &Context) -> anyhow::Result<Status> {
    let mut server =
        Server { context, client: None, documents: BTreeMap::new(), is_shut_down: false };
    let (frames, mut ahead) = (read_apart(), VecDeque::new());
    loop {
        let wait = if server.unfinished().is_some() { Duration::ZERO } else { FILE_INTERVAL };
        match ahead.pop_front().map_or_else(|| frames.recv_timeout(wait), Ok) {
            Ok(Ok(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Ok(Message::Notification(note))) => server.take(note)?,
            Ok(Ok(Message::Request(request))) => {
                ahead.extend(frames.try_iter().take(MOST_WAITING.saturating_sub(ahead.len())));
                if ahead.iter().any(|frame| cancels(frame, &request)) {
                    let code = ErrorCode::RequestCanceled as i32;
                    client::send(Response::new_err(request.id, code, "it was cancelled".into()))?;
                } else {
                    server.answer(request)?;
                }
            }
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(fault)) => client::log(&fault)?,
            Err(RecvTimeoutError::Timeout) => server.work()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(if server.is_shut_down { Status::Fine } else { Status::Refused })
}

fn cancels(frame: &Frame, request: &Request) -> bool {
    let Ok(Message::Notification(Notification { method, params })) = frame else { return false };
    method == "$/cancelRequest" && params["id"] == serde_json::json!(request.id)
}

fn read_apart() -> Receiver<Frame> {
    let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(frame)) = frames::read(&mut stdin)
            && sender.send(frame).is_ok()
        {}
    });
    receiver
}

struct Server<'c> {
    context: &'c Context,
    /// `None` until it has introduced itself.
    client: Option<Client>,
    documents: BTreeMap<String, Document<'c>>,
    is_shut_down: bool,
}

/// The parameters of each notification about one document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    text_document: Item,
    #[serde(default)]
    content_changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Item {
    uri: String,
    version: Option<i64>,
    #[serde(default)]
    text: String,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Range>,
    text: String,
}

type Refusal = (ErrorCode, String);

fn parsed<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl<'c> Server<'c> {
    fn unfinished(&mut self) -> Option<&mut Document<'c>> {
        self.documents.values_mut().find(|document| document.progress != Progress::Done)
    }

    fn work(&mut self) -> io::Result<()> {
        for document in self.documents.values_mut() {
            document.follow_files(false);
        }
        let client = self.client;
        self.unfinished().zip(client).map_or(Ok(()), |(document, client)| advance(document, client))
    }

    fn take(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Some(client) = self.client else { return Ok(()) };
        if method == "workspace/didChangeWatchedFiles" {
            self.documents.values_mut().for_each(|document| document.follow_files(true));
        }
        let Some(event) = method.strip_prefix("textDocument/") else { return Ok(()) };
        let About { text_document: Item { uri, version, text }, content_changes } =
            match parsed(params) {
                Ok(about) => about,
                Err((_, fault)) => return client::log(&format!("cannot read `{method}`: {fault}")),
            };
        match (event, self.documents.get_mut(&uri)) {
            ("didOpen", _) => {
                let mut document = Document::new(uri.clone(), self.context);
                (document.version, document.text) = (version, text);
                self.documents.insert(uri, document);
            }
            ("didChange", Some(document)) => {
                for Change { range, text } in content_changes {
                    let positions = Positions::new(&document.text, client.encoding);
                    match range.map(|range| positions.bytes(range)) {
                        Some(bytes) => document.text.replace_range(bytes, &text),
                        None => document.text = text,
                    }
                }
                (document.version, document.progress) = (version, Progress::Changed);
            }
            ("didClose", Some(document)) => {
                if document.is_shown {
                    client::publish(&uri, None, Vec::new())?;
                }
                self.documents.remove(&uri);
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default().to_owned();
        // An answer is about the text that the editor has, and never about an earlier one.
        if let Some((document, client)) = self.documents.get_mut(&uri).zip(self.client) {
            document.follow_files(false);
            document.recognise();
            let needs_findings =
                matches!(&*method, "textDocument/hover" | "textDocument/codeAction");
            while needs_findings && document.progress != Progress::Done {
                advance(document, client)?;
            }
        }
        client::send(match self.result(&method, &uri, params) {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, message)) => {
                Response::new_err(id, code as i32, redact(&message).into_owned())
            }
        })
    }

    fn result(&mut self, method: &str, uri: &str, params: Value) -> Result<Value, Refusal> {
        if method == "initialize" {
            return Ok(self.client.insert(Client::new(&params)).greeting());
        }
        let client = self
            .client
            .ok_or((ErrorCode::ServerNotInitialized, "send `initialize` first".into()))?;
        let document = self.documents.get(uri).filter(|document| document.is_ours());
        let answer = match method {
            _ if self.is_shut_down => {
                return Err((ErrorCode::InvalidRequest, "the server has shut down".into()));
            }
            "shutdown" => {
                self.is_shut_down = true;
                self.documents.clear();
                None
            }
            "textDocument/hover" => {
                let at = parsed(params)?;
                document.map(|document| answers::hover(document, client, at))
            }
            "textDocument/completion" => {
                let at = parsed(params)?;
                document.map(|document| answers::complete(document, client, at))
            }
            "textDocument/codeAction" => {
                let params = parsed(params)?;
                document.map(|document| findings::actions(document, client, params))
            }
            "textDocument/documentSymbol" => {
                document.map(|document| answers::outline(document, client))
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        };
        answer
            .unwrap_or(Ok(Value::Null))
            .map_err(|error| (ErrorCode::RequestFailed, error.to_string()))
    }
}

/// Takes one step on a document, and shows what was found.
fn advance(document: &mut Document<'_>, client: Client) -> io::Result<()> {
    if let Err(error) = document.advance() {
        client::log(&format!("cannot judge {}: {error}", document.uri))?;
    }
    let is_worth_showing =
        document.progress == Progress::Done || document.text.len() >= LARGE_BYTES;
    if is_worth_showing && (document.is_ours() || document.is_shown) {
        document.is_shown = document.is_ours();
        client::publish(&document.uri, document.version, findings::diagnostics(document, client))?;
    }
    Ok(())
}
