//! Reads server-sent events, with a bound on each.

use std::io::{self, BufRead};

/// One block of a stream. It may have an id and no data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Event {
    /// The id to resume from.
    pub id: Option<String>,
    /// The event's name, or nothing.
    pub name: String,
    /// The data lines, each ended by a line feed.
    pub data: String,
}

/// The events of a stream. One that the stream's end cuts off is dropped, as the format requires.
#[derive(Debug)]
pub struct EventStream<R> {
    reader: R,
    max_bytes: usize,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
}

impl<R: BufRead> EventStream<R> {
    /// An event of more than `max_bytes` is an error.
    pub fn new(reader: R, max_bytes: usize) -> Self {
        Self { reader, max_bytes, after_cr: false }
    }

    fn line(&mut self, budget: &mut usize) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let Some(&byte) = self.reader.fill_buf()?.first() else { return Ok(None) };
            self.reader.consume(1);
            *budget = budget.checked_sub(1).ok_or_else(|| {
                io::Error::other(format!("an event is larger than {} bytes", self.max_bytes))
            })?;
            match (std::mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => return Ok(Some(String::from_utf8_lossy(&line).into_owned())),
                _ => line.push(byte),
            }
        }
    }

    fn event(&mut self) -> io::Result<Option<Event>> {
        let (mut event, mut budget) = (Event::default(), self.max_bytes);
        while let Some(line) = self.line(&mut budget)? {
            let (field, value) =
                line.trim_start_matches('\u{FEFF}').split_once(':').unwrap_or((&line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match field {
                _ if line.is_empty() => return Ok(Some(event)),
                "id" => event.id = Some(value.into()),
                "event" => event.name = value.into(),
                "data" => event.data.extend([value, "\n"]),
                _ => {}
            }
        }
        Ok(None)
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
                Event { id: Some("7".into()), name: "a".into(), data: "x\n y\n".into() }
            ]
        );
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
