//! A stream gives the same events whatever the buffer size and the line ends, within the bound.
#![no_main]

use std::io::BufReader;

use agent_descriptor_client::__private::{Event, EventStream};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [buffer, limit, stream @ ..] = bytes else { return };
    let (buffer, limit) = (usize::from(*buffer) + 1, usize::from(*limit));
    let all = events(stream, bytes.len(), usize::MAX);
    let bounded = events(stream, bytes.len(), limit);
    for buffer in [1, buffer] {
        assert_eq!(events(stream, buffer, usize::MAX), all);
        assert_eq!(events(stream, buffer, limit), bounded);
    }

    assert!(all.starts_with(&bounded));
    for Event { id, name, data, .. } in &bounded {
        let texts = [id.as_deref().unwrap_or_default(), name, data];
        assert!(texts.iter().map(|text| text.chars().count()).sum::<usize>() <= limit);
    }

    let unix = String::from_utf8_lossy(stream).replace("\r\n", "\n").replace('\r', "\n");
    assert_eq!(events(unix.as_bytes(), buffer, usize::MAX), all);
});

/// The events before the first error.
fn events(stream: &[u8], buffer: usize, limit: usize) -> Vec<Event> {
    let reader = BufReader::with_capacity(buffer, stream);
    EventStream::new(reader, limit).map_while(Result::ok).collect()
}
