//! A whole answer to one request, for the routines that ask several things in a row.

use std::{
    io::{self, BufReader, ErrorKind, Read},
    time::Duration,
};

use agent_descriptor_checker::json::{self, Digest, Node};

use crate::{Client, Error, event_stream::EventStream, http::Request};

/// How many events may come before a stream's response.
const MOST_EVENTS: usize = 100;

/// Sends requests. A client does so directly, and an audit keeps a record as well.
pub(crate) trait Transport {
    fn ask(&mut self, request: Request) -> Result<Reply, Error>;
}

/// What came back from one request.
#[derive(Debug, Default)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) was_redirected: bool,
    pub(crate) challenge: Option<String>,
    pub(crate) session: Option<String>,
    /// The digest that the server says the body has.
    pub(crate) announced: Option<Digest>,
    /// The body, cut a byte past the size limit. Of an event stream, the JSON-RPC response in it.
    pub(crate) body: Vec<u8>,
    /// Set if the body is an event stream that closed before its response.
    pub(crate) interruption: Option<Interruption>,
}

/// What a stream said, before it closed, about how to resume it.
#[derive(Debug, Default)]
pub(crate) struct Interruption {
    pub(crate) last_event_id: Option<String>,
    pub(crate) retry: Option<Duration>,
}

impl Reply {
    /// `null` if the body is not JSON.
    pub(crate) fn json(&self) -> Node<'_> {
        json::parse_with_limit(&self.body, usize::MAX).unwrap_or_else(|_| json::Value::Null.into())
    }

    /// The code of a JSON-RPC error, as it is written.
    pub(crate) fn error_code(&self) -> Option<i32> {
        self.json().get("error")?.get("code")?.as_number()?.literal().parse().ok()
    }

    pub(crate) fn is_web_page(&self) -> bool {
        self.text().starts_with(b"<")
    }

    /// The body from its first character that counts.
    pub(crate) fn text(&self) -> &[u8] {
        self.body.strip_prefix(json::BYTE_ORDER_MARK).unwrap_or(&self.body).trim_ascii_start()
    }

    fn read_events(&mut self, body: impl Read, call_id: u64, max_bytes: usize) -> io::Result<()> {
        let mut interruption = Interruption::default();
        for (index, event) in EventStream::new(BufReader::new(body), max_bytes).enumerate() {
            let event = match event {
                Err(error) if is_a_lost_connection(&error) => break,
                _ if index == MOST_EVENTS => {
                    return Err(io::Error::other("its event stream holds no response"));
                }
                event => event?,
            };
            if answers(event.data.as_bytes(), call_id) {
                self.body = event.data.into_bytes();
                return Ok(());
            }
            interruption.last_event_id = event.id.or(interruption.last_event_id);
            interruption.retry = event.retry.or(interruption.retry);
        }
        self.interruption = Some(interruption);
        Ok(())
    }
}

impl Transport for &Client {
    fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        let (url, call_id) = (request.url.clone(), request.call_id);
        let response = self.send(request)?;
        let mut reply = Reply {
            status: response.status(),
            was_redirected: response.url().path() != url.path(),
            challenge: response.header("www-authenticate"),
            session: response.header("mcp-session-id"),
            announced: response.announced_digest(),
            ..Reply::default()
        };
        match call_id {
            // The status is the answer, even if the rest never comes.
            _ if reply.status != 200 => reply.body = response.bytes().unwrap_or_default(),
            _ if !response.is_event_stream() => reply.body = response.bytes()?,
            Some(id) => {
                let max_bytes = self.policy.options.max_bytes;
                reply.read_events(response.into_reader(), id, max_bytes).map_err(|error| {
                    match error.kind() {
                        ErrorKind::FileTooLarge => Error::too_large(&url, "an event", max_bytes),
                        _ => Error::unreachable(&url, error),
                    }
                })?;
            }
            // A stream in which no response is awaited may never end.
            None => {}
        }
        Ok(reply)
    }
}

fn is_a_lost_connection(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted
    )
}

/// Whether a message is a JSON-RPC response, and not one to another call. A response that our parser
/// refuses, say for its depth, counts too, so that the refusal can be reported.
pub(crate) fn answers(message: &[u8], call_id: u64) -> bool {
    match json::parse_with_limit(message, usize::MAX) {
        Ok(root) => {
            let id = root.get("id").and_then(|id| id.as_number()?.as_u64());
            root.get("result").or(root.get("error")).is_some() && id.is_none_or(|id| id == call_id)
        }
        Err(error) => error.pointer().steps().next().is_some_and(|step| step == "result"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Reply;

    #[test]
    fn a_stream_that_closes_early_says_where_and_when_to_resume() {
        let stream = "id: a\r\nretry: 250\r\ndata:\r\n\r\nid: b\ndata: {\"id\":1,\"result\":{}}\n\n: bye\n\n";
        let mut reply = Reply::default();
        reply.read_events(stream.as_bytes(), 2, 1024).unwrap();
        let interruption = reply.interruption.unwrap();
        assert_eq!(interruption.last_event_id.as_deref(), Some("b"));
        assert_eq!(interruption.retry, Some(Duration::from_millis(250)));
    }
}
