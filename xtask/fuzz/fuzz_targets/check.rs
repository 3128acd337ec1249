//! Findings and secrets lie inside the input, and the verdict agrees with the proof type.
#![no_main]

mod places;

use agent_descriptor_checker::{scan::secret_spans, Conforming, Options, check, redact};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with_now("2026-01-01T00:00:00Z".parse().unwrap());
    let report = check(bytes, &options);
    places::assert_inside(&report.findings, bytes);
    serde_json::to_string(&report).unwrap();
    if report.ok() {
        assert_eq!(Some(Conforming::check(bytes, &options).unwrap().digest()), report.digest);
    }

    let text = String::from_utf8_lossy(bytes);
    let redacted = redact(&text);
    assert!(redacted == text || redacted.contains("[redacted]"));
    let mut end = 0;
    for span in secret_spans(&text) {
        assert!(end <= span.start(), "{span:?} is out of order or overlaps");
        assert!(text.get(span.range()).is_some(), "{span:?} is outside or splits a character");
        end = span.end();
    }
});
