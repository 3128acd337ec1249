//! Small loopback servers that can misbehave.

use std::{
    io::{self, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use serde_json::Value;

use crate::http::Message;

const CLOSE: &str = "connection: close\r\n";

/// What a mock does with a request.
pub enum Reply {
    /// A status, header lines and a body.
    With(u16, String, Vec<u8>),
    /// Never answers.
    Silence,
    /// A 200 of this media type that repeats a text for ever.
    Endless(&'static str, &'static str),
    /// A status and the start of an event stream, then a space every 50 ms for two minutes.
    Dripping(u16, &'static str),
}

impl Reply {
    pub fn json(status: u16, body: &Value) -> Self {
        Self::With(status, "content-type: application/json\r\n".into(), body.to_string().into())
    }

    pub fn text(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::With(status, String::new(), body.into())
    }

    /// An event stream that closes after this text.
    pub fn events(text: &str) -> Self {
        Self::With(200, "content-type: text/event-stream\r\n".into(), text.into())
    }

    pub fn header(status: u16, name: &str, value: &str) -> Self {
        Self::With(status, format!("{name}: {value}\r\n"), Vec::new())
    }

    fn write(self, stream: &mut TcpStream) -> io::Result<()> {
        match self {
            Self::With(status, headers, body) => {
                let length = body.len();
                let head = format!(
                    "HTTP/1.1 {status} X\r\n{CLOSE}content-length: {length}\r\n{headers}\r\n"
                );
                stream.write_all(&[head.as_bytes(), &body].concat())
            }
            Self::Silence => stream.read(&mut [0]).map(drop),
            Self::Dripping(status, start) => {
                write!(stream, "HTTP/1.1 {status} X\r\n{CLOSE}")?;
                write!(stream, "content-type: text/event-stream\r\n\r\n{start}")?;
                (0..2400).try_for_each(|_| {
                    thread::sleep(std::time::Duration::from_millis(50));
                    stream.write_all(b" ")
                })
            }
            Self::Endless(media_type, text) => {
                write!(stream, "HTTP/1.1 200 X\r\n{CLOSE}content-type: {media_type}\r\n\r\n")?;
                loop {
                    stream.write_all(text.repeat(1000).as_bytes())?;
                }
            }
        }
    }
}

pub struct Mock {
    pub origin: String,
    seen: Arc<Mutex<Vec<Message>>>,
}

impl Mock {
    /// `answer` gets each request, and the mock's own origin.
    pub fn start(answer: impl Fn(&Message, &str) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let shared = Arc::new((answer, mock.origin.clone(), mock.seen.clone()));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || {
                    let (answer, origin, seen) = &*shared;
                    let request = Message::read(&mut BufReader::new(&stream))?;
                    seen.lock().unwrap().push(request.clone());
                    answer(&request, origin).write(&mut stream)
                });
            }
        });
        mock
    }

    /// Answers every request with these bytes.
    pub fn serving(bytes: Vec<u8>) -> Self {
        Self::start(move |_, _| Reply::text(200, bytes.clone()))
    }

    /// A registry without events, which serves `first` once and `later` from then on.
    pub fn replacing(first: Vec<u8>, later: Vec<u8>) -> Self {
        let was_asked = AtomicBool::new(false);
        Self::start(move |request, _| match request.target() {
            path if path.starts_with("/v1/events") => Reply::text(404, ""),
            _ if was_asked.swap(true, Ordering::SeqCst) => Reply::text(200, later.clone()),
            _ => Reply::text(200, first.clone()),
        })
    }

    pub fn seen(&self) -> Vec<Message> {
        self.seen.lock().unwrap().clone()
    }
}
