//! Reads server-sent events, with a bound on each.
//!
//! It is our own because `watch` needs the id of an event that is too large, to resume after it, and a time
//! limit that starts with an event's first field. The `sse-core` crate gives neither.

use std::{
    io::{self, BufRead},
    mem,
    time::{Duration, Instant},
};

/// One block of a stream. It may have an id and no data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Event {
    /// The id to resume from.
    pub id: Option<String>,
    /// The event's name, or nothing.
    pub name: String,
    /// The data lines, each ended by a line feed.
    pub data: String,
    /// How long the server asks a client to wait before it reconnects.
    pub retry: Option<Duration>,
}

/// How much of a line is kept while an oversized event is passed over. A line that is longer is ignored.
const MAX_SKIPPED_LINE: usize = 4096;

/// The events of a stream. One that the stream's end cuts off is dropped, as the format requires.
#[derive(Debug)]
pub struct EventStream<R> {
    reader: R,
    max_bytes: usize,
    time_limit: Duration,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    block: Block,
}

/// What has been read of the next event.
#[derive(Debug, Default)]
struct Block {
    event: Event,
    line: Vec<u8>,
    bytes: usize,
    /// When its first field began. A comment only keeps the stream open, and may take any time.
    begun: Option<Instant>,
    is_oversized: bool,
}

impl<R: BufRead> EventStream<R> {
    /// An event of more than `max_bytes` is an error of the kind [`io::ErrorKind::FileTooLarge`]. The
    /// stream can be read on, and then gives that event with nothing but its id.
    pub fn new(reader: R, max_bytes: usize) -> Self {
        let (time_limit, block) = (Duration::MAX, Block::default());
        Self { reader, max_bytes, time_limit, after_cr: false, block }
    }

    /// Makes it an error for one event to keep arriving for longer than this.
    pub(crate) fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    fn event(&mut self) -> io::Result<Option<Event>> {
        loop {
            let Some(&byte) = self.reader.fill_buf()?.first() else { return Ok(None) };
            if self.block.begun.is_some_and(|begun| begun.elapsed() > self.time_limit) {
                let error = format!("an event did not end within {:?}", self.time_limit);
                return Err(io::Error::new(io::ErrorKind::TimedOut, error));
            }
            if self.block.bytes == self.max_bytes && !self.block.is_oversized {
                self.block.keep_only_the_id();
                let error = format!("an event is larger than {} bytes", self.max_bytes);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, error));
            }
            self.reader.consume(1);
            self.block.bytes = self.block.bytes.saturating_add(1);
            match (mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') if self.block.line.is_empty() => {
                    return Ok(Some(mem::take(&mut self.block).event));
                }
                (_, b'\n' | b'\r') => self.block.end_line(),
                _ => self.block.push(byte),
            }
        }
    }
}

impl Block {
    fn push(&mut self, byte: u8) {
        if self.line.is_empty() && byte != b':' {
            self.begun.get_or_insert_with(Instant::now);
        }
        if !self.is_oversized || self.line.len() < MAX_SKIPPED_LINE {
            self.line.push(byte);
        }
    }

    fn end_line(&mut self) {
        let bytes = mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let (field, value) =
            line.trim_start_matches('\u{FEFF}').split_once(':').unwrap_or((&line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            _ if self.is_oversized && (field != "id" || bytes.len() >= MAX_SKIPPED_LINE) => {}
            "id" => self.event.id = Some(value.into()),
            "retry" => self.event.retry = value.parse().ok().map(Duration::from_millis),
            "event" => self.event.name = value.into(),
            "data" => self.event.data.extend([value, "\n"]),
            _ => {}
        }
    }

    fn keep_only_the_id(&mut self) {
        self.is_oversized = true;
        self.event = Event { id: self.event.id.take(), ..Event::default() };
    }
}

impl<R: BufRead> Iterator for EventStream<R> {
    type Item = io::Result<Event>;

    fn next(&mut self) -> Option<Self::Item> {
        self.event().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::{Event, EventStream};

    #[test]
    fn every_line_end_is_read_and_a_cut_event_is_dropped() {
        let events: Vec<_> = EventStream::new(
            &b": hi\r\n\r\nid: 7\revent: a\rdata:x\ndata:  y\n\ndata: cut"[..],
            64,
        )
        .map(Result::unwrap)
        .collect();
        assert_eq!(
            events,
            [
                Event::default(),
                Event {
                    id: Some("7".into()),
                    name: "a".into(),
                    data: "x\n y\n".into(),
                    retry: None
                }
            ]
        );
    }

    #[test]
    fn no_part_of_an_oversized_event_is_read_as_another() {
        let text = format!("data: {}\nevent: inner\nid: 7\n\ndata: next\n\n", "x".repeat(9000));
        // One of these limits falls on each byte of the line's end.
        for limit in (9000..9012).chain([20]) {
            let mut events = EventStream::new(text.as_bytes(), limit);
            assert_eq!(
                events.next().unwrap().unwrap_err().kind(),
                std::io::ErrorKind::FileTooLarge
            );
            let skipped = Event { id: Some("7".into()), ..Event::default() };
            let next = Event { data: "next\n".into(), ..Event::default() };
            assert_eq!(events.map(Result::unwrap).collect::<Vec<_>>(), [skipped, next]);
        }
    }

    #[test]
    fn an_endless_event_is_an_error() {
        assert!(
            EventStream::new(std::io::BufReader::new(std::io::repeat(b'x')), 64)
                .next()
                .unwrap()
                .is_err()
        );
    }
}
