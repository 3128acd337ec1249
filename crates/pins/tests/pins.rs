//! Sources, and the lock file's text.
#![cfg(test)]

use agent_descriptor_pins::{Lock, Source};

#[test]
fn every_address_of_a_site_gives_one_source() {
    let current = "https://a.example/x/.well-known/agent-descriptor.json";
    for typed in [
        "https://a.example/x",
        "https://a.example/x/#top",
        "https://a.example/x/.well-known/agent-card.json",
        current,
    ] {
        assert_eq!(Source::site(typed).unwrap().url().as_str(), current);
    }
    assert_eq!(Source::site("a.example").unwrap().url().as_str(), current.replace("/x", ""));
    for own in ["https://a.example/mail.json", "https://a.example/v1/agents/KEY/descriptor"] {
        assert_eq!(Source::site(own).unwrap().url().as_str(), own);
    }
}

#[test]
fn a_source_holds_no_secret_and_names_no_single_version() {
    for typed in [
        "https://ali:sesame@a.example/",
        "https://a.example/?key=sesame",
        "https://a.example/v1/descriptors/00",
        "ftp://a.example/",
    ] {
        assert!(!Source::site(typed).unwrap_err().to_string().contains("sesame"), "{typed}");
    }
}

#[test]
fn a_lock_file_is_written_in_order_and_another_format_is_refused() {
    let text = "\u{feff}{\"agents\": {\"b\": 1,\r\n\"a\": 2}, \"format\": \"agents-lock-v1\"}";
    let lock = Lock::parse("agents.lock", text.as_bytes()).unwrap();
    let written = "{\n  \"format\": \"agents-lock-v1\",\n  \"agents\": {\n    \"a\": 2,\n    \"b\": 1\n  }\n}\n";
    assert_eq!(lock.to_text().unwrap(), written);
    assert!(lock.get("a").unwrap_err().to_string().contains("damaged"));
    assert!(Lock::parse("agents.lock", written.replace("v1", "v2").as_bytes()).is_err());
}
