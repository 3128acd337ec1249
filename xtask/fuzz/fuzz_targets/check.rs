//! Findings and secrets lie inside the input, the verdict agrees with the proof type, and fixing settles.
#![no_main]

mod places;

use agent_descriptor_checker::{
    Conforming, Edition, Options, check,
    diagnostics::{Applicability, Fixed, masked},
    redact,
    scan::secret_spans,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with_now("2026-01-01T00:00:00Z".parse().unwrap());
    let report = check(bytes, &options);
    places::assert_inside(&report.findings, bytes);
    serde_json::to_string(&report).unwrap();
    if report.ok() {
        assert_eq!(Some(Conforming::check(bytes, &options).unwrap().digest()), report.digest);
    }

    let edition = if bytes.len().is_multiple_of(2) { Edition::V0_26 } else { Edition::V0_42 };
    let with_fixes = options.clone().with_edition(edition).with_fixes();
    let examine = |bytes: &[u8]| check(bytes, &with_fixes);
    let safely = Fixed::new(bytes, Applicability::Safe, examine);
    assert!(!examine(bytes).conforms() || examine(&safely.bytes).conforms());
    let wholly = Fixed::new(&safely.bytes, Applicability::Unsafe, examine);
    assert_eq!(Fixed::new(&wholly.bytes, Applicability::Unsafe, examine).count, 0);
    masked(bytes);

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
