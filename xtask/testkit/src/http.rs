//! A bare HTTP client, which sends exactly what it is given.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
};

use serde_json::Value;

/// A request or a response.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub first_line: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Message {
    pub fn read_head(reader: &mut impl BufRead) -> io::Result<Self> {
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

    pub fn read(reader: &mut impl BufRead) -> io::Result<Self> {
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
    pub fn target(&self) -> &str {
        self.first_line.split(' ').nth(1).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// Sends a request, and returns the connection.
pub fn connect(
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

pub fn request(
    origin: &str,
    line: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> io::Result<Message> {
    Message::read(&mut connect(origin, line, headers, body)?)
}
