//! A client's socket, with a time limit on sending.

use std::{
    error::Error,
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use serde_json::json;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::Sleep,
};

use super::connections::Activity;

pub(super) struct Socket {
    stream: TcpStream,
    activity: Arc<Activity>,
    send_timeout: Duration,
    /// Runs from when the client fell behind until it has been sent everything, so reading a little
    /// now and then does not put it off.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    pub(super) fn new(stream: TcpStream, activity: Arc<Activity>, send_timeout: Duration) -> Self {
        // Without it answers are only slower.
        let _ = stream.set_nodelay(true);
        Self { stream, activity, send_timeout, deadline: None }
    }

    /// Whether a connection ended because its client did not read.
    pub(super) fn timed_out(error: &hyper::Error) -> bool {
        let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
        cause.is_some_and(|cause| cause.kind() == io::ErrorKind::TimedOut)
    }

    fn send(&mut self, cx: &mut Context<'_>, slices: &[IoSlice<'_>]) -> Poll<io::Result<usize>> {
        let sent = Pin::new(&mut self.stream).poll_write_vectored(cx, slices);
        if sent.is_ready() {
            self.activity.note_progress();
            return sent;
        }
        let timeout = self.send_timeout;
        let deadline = self.deadline.get_or_insert_with(|| Box::pin(tokio::time::sleep(timeout)));
        deadline.as_mut().poll(cx).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}

/// hyper itself refuses what it cannot parse, with no body and no way to supply one. This gives that
/// answer the JSON of every other refusal, all of which have a body already.
fn with_json_body(sent: &[u8]) -> Option<String> {
    let is_bare_refusal =
        sent.starts_with(b"HTTP/1.") && sent.get(9) == Some(&b'4') && sent.ends_with(b"\r\n\r\n");
    let head = is_bare_refusal.then(|| str::from_utf8(sent).ok())??;
    let (before, after) = head.split_once("content-length: 0\r\n")?;
    let body = match head.get(9..12) {
        Some("414" | "431") => {
            json!({"error": "the request's path and headers are too large", "limit": "max-header-bytes"})
        }
        _ => json!({"error": "the request is not HTTP/1.1 that can be read"}),
    };
    let body = body.to_string();
    Some(format!(
        "{before}content-length: {}\r\ncontent-type: application/json; charset=utf-8\r\n\
         access-control-allow-origin: *\r\n{after}{body}",
        body.len()
    ))
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let read = ready!(Pin::new(&mut self.stream).poll_read(cx, buffer));
        self.activity.note_received(buffer.filled().len() - before);
        Poll::Ready(read)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if let [head] = slices
            && let Some(refusal) = with_json_body(head)
        {
            // The connection closes next, so whatever does not fit at once is let go.
            return self.send(cx, &[IoSlice::new(refusal.as_bytes())]).map_ok(|_| head.len());
        }
        self.send(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.deadline = None;
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

/// The system would otherwise keep what is unsent for a client that does not read.
impl Drop for Socket {
    fn drop(&mut self) {
        if self.deadline.is_some() {
            let _ = self.stream.set_zero_linger();
        }
    }
}
