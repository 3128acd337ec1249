//! Small loopback servers that can misbehave, and a bare client.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

/// A request or a response.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message {
    pub(crate) first_line: String,
    pub(crate) headers: HashMap<String, String>,
    pub(crate) body: Vec<u8>,
}

impl Message {
    pub(crate) fn read_head(reader: &mut impl BufRead) -> io::Result<Self> {
        let mut lines = reader.lines();
        let mut message = Self {
            first_line: lines.next().ok_or(io::ErrorKind::UnexpectedEof)??,
            ..Self::default()
        };
        while let Some((name, value)) =
            lines.next().transpose()?.unwrap_or_default().split_once(':')
        {
            message.headers.insert(name.to_lowercase(), value.trim().into());
        }
        Ok(message)
    }

    fn read(reader: &mut impl BufRead) -> io::Result<Self> {
        let mut message = Self::read_head(reader)?;
        message.body =
            vec![
                0;
                message.headers.get("content-length").map_or(0, |length| length.parse().unwrap())
            ];
        reader.read_exact(&mut message.body)?;
        Ok(message)
    }

    /// A request's path, or a response's status.
    pub(crate) fn target(&self) -> &str {
        self.first_line.split(' ').nth(1).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// Sends a request, and returns the connection.
pub(crate) fn connect(
    origin: &str,
    line: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> io::Result<BufReader<TcpStream>> {
    let mut stream = TcpStream::connect(origin.trim_start_matches("http://"))?;
    stream.set_read_timeout(Some(std::time::Duration::from_mins(1)))?;
    let headers: Vec<_> =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    stream.write_all(
        &[
            format!(
                "{line} HTTP/1.1\r\ncontent-length: {}\r\n{}\r\n",
                body.len(),
                headers.concat()
            )
            .as_bytes(),
            body,
        ]
        .concat(),
    )?;
    Ok(BufReader::new(stream))
}

pub(crate) fn request(
    origin: &str,
    line: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> io::Result<Message> {
    Message::read(&mut connect(origin, line, headers, body)?)
}

/// What a mock does with a request.
pub(crate) enum Reply {
    /// A status, header lines and a body.
    With(u16, String, Vec<u8>),
    /// Never answers.
    Silence,
    /// A 200 of this media type that repeats a text for ever.
    Endless(&'static str, &'static str),
}

impl Reply {
    pub(crate) fn json(status: u16, body: &Value) -> Self {
        Self::With(status, "content-type: application/json\r\n".into(), body.to_string().into())
    }

    pub(crate) fn text(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::With(status, String::new(), body.into())
    }

    pub(crate) fn header(status: u16, name: &str, value: &str) -> Self {
        Self::With(status, format!("{name}: {value}\r\n"), Vec::new())
    }

    fn write(self, stream: &mut TcpStream) -> io::Result<()> {
        match self {
            Self::With(status, headers, body) => {
                stream.write_all(&[format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len()).as_bytes(), &body].concat())
            }
            Self::Silence => stream.read(&mut [0]).map(drop),
            Self::Endless(media_type, text) => {
                write!(stream, "HTTP/1.1 200 X\r\nconnection: close\r\ncontent-type: {media_type}\r\n\r\n")?;
                loop {
                    stream.write_all(text.repeat(1000).as_bytes())?;
                }
            }
        }
    }
}

pub(crate) struct Mock {
    pub(crate) origin: String,
    seen: Arc<Mutex<Vec<Message>>>,
}

impl Mock {
    /// `answer` gets each request, and the mock's own origin.
    pub(crate) fn start(answer: impl Fn(&Message, &str) -> Reply + Send + Sync + 'static) -> Self {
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

    pub(crate) fn seen(&self) -> Vec<Message> {
        self.seen.lock().unwrap().clone()
    }
}
