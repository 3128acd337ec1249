//! The parser and the canonical form agree with `serde_json` and its canonicalizer.
#![no_main]

use agent_descriptor_json::{BYTE_ORDER_MARK, Cause, MAX_DEPTH, parse};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    match (parse(bytes), serde_json::from_slice::<Value>(text)) {
        (Ok(ours), Ok(theirs)) => {
            let canonical = ours.to_canonical();
            assert_eq!(canonical, serde_json_canonicalizer::to_string(&theirs).unwrap());
            for spelling in [&canonical, &ours.to_pretty()] {
                assert_eq!(parse(spelling.as_bytes()).unwrap().to_canonical(), canonical);
            }
            assert_eq!(&bytes[ours.span().range()], text.trim_ascii());
        }
        (Ok(_), Err(error)) => panic!("only serde_json refuses this: {error}"),
        (Err(error), Ok(_)) => match error.cause() {
            Cause::DuplicateKey { first } => {
                let name = |range| serde_json::from_slice::<String>(&bytes[range]).unwrap();
                assert!(first.end() <= error.span().start());
                assert_eq!(name(first.range()), name(error.span().range()));
            }
            Cause::TooDeep { .. } => assert_eq!(error.pointer().steps().count(), MAX_DEPTH),
            Cause::TooLarge { limit } => assert!(bytes.len() > *limit),
            _ => panic!("only we refuse this: {error}"),
        },
        (Err(error), Err(_)) => assert!(bytes.get(error.span().range()).is_some()),
    }
});
