//! A kind's normal form reads back as itself, and every suggestion is valid.
#![no_main]

use agent_descriptor_kinds::{Kind, MediaType};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Kind>() {
        Ok(kind) => {
            assert_eq!(kind.as_str().parse().as_ref(), Ok(&kind));
            assert!(kind.is_covered_by(&kind));
            assert_eq!(kind.is_covered_by(&Kind::Document), kind.is_file());
            assert_eq!(kind.mode().essence().parse(), Ok(kind.mode()));
        }
        Err(error) => assert!(error.suggestion().is_none_or(|kind| kind.parse::<Kind>().is_ok())),
    }
    match text.parse::<MediaType>() {
        Ok(media_type) => {
            let shouted = text.to_ascii_uppercase().parse::<MediaType>().unwrap();
            assert_eq!(shouted.essence(), media_type.essence());
            assert_eq!(text.parse(), Ok(Kind::File(media_type)));
        }
        Err(error) => {
            assert!(error.suggestion().is_none_or(|name| name.parse::<MediaType>().is_ok()));
        }
    }
});
