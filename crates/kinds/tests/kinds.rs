//! Parsing, comparing and coarsening kinds.
#![cfg(test)]

use agent_descriptor_kinds::{Kind, KindFault, MediaType};
use proptest::prelude::*;

fn kind(text: &str) -> Kind {
    text.parse().unwrap()
}

#[test]
fn valid_kinds_have_a_normal_form_and_a_mode() {
    for (text, normal, mode, is_file) in [
        ("text", "text", "text/plain", false),
        ("identifier", "identifier", "text/plain", false),
        ("url", "url", "text/plain", false),
        ("document", "document", "application/octet-stream", true),
        ("Application/PDF", "application/pdf", "application/pdf", true),
        ("a/vnd.b-c+json", "a/vnd.b-c+json", "a/vnd.b-c+json", true),
        ("text/csv;Z=Up; Charset=\"UTF-8\"", "text/csv; charset=utf-8; z=Up", "text/csv", true),
        ("text/csv; a=\"b c\"", "text/csv; a=\"b c\"", "text/csv", true),
    ] {
        let kind = kind(text);
        assert_eq!(kind.to_string(), normal);
        assert_eq!((kind.mode().as_str(), kind.is_file()), (mode, is_file), "{text}");
    }
}

#[test]
fn invalid_kinds_name_their_fault_and_what_was_meant() {
    use KindFault::{Malformed, Unknown, Wildcard};
    for (text, fault, suggestion) in [
        ("", Unknown, None),
        ("pdf", Unknown, Some("application/pdf")),
        (".CSV", Unknown, Some("text/csv")),
        ("Text", Unknown, Some("text")),
        ("string", Unknown, Some("text")),
        ("id", Unknown, Some("identifier")),
        ("URI", Unknown, Some("url")),
        ("file", Unknown, Some("document")),
        ("image/*", Wildcard, Some("document")),
        ("*/*", Wildcard, Some("document")),
        ("text/", Malformed, None),
        ("/plain", Malformed, None),
        ("-a/b", Malformed, None),
        ("a/b/c", Malformed, None),
        ("text/plain ", Malformed, Some("text/plain")),
        (" text/plain", Malformed, Some("text/plain")),
        ("text/plain;", Malformed, Some("text/plain")),
        ("text/plain\n", Malformed, Some("text/plain")),
        ("text/plain; charset", Malformed, None),
        ("text/plain; charset=", Malformed, None),
        ("text/plain; a=\"\u{1b}\"", Malformed, None),
        ("text/plain, text/csv", Malformed, None),
    ] {
        let error = text.parse::<Kind>().unwrap_err();
        assert_eq!((error.fault(), error.suggestion()), (fault, suggestion), "{text:?}");
    }
}

#[test]
fn a_name_has_at_most_127_characters() {
    assert!(format!("a/{}", "b".repeat(127)).parse::<Kind>().is_ok());
    assert!(format!("a/{}", "b".repeat(128)).parse::<Kind>().is_err());
}

#[test]
fn a_value_kind_is_not_a_media_type() {
    let error = "text".parse::<MediaType>().unwrap_err();
    assert_eq!((error.fault(), error.suggestion()), (KindFault::Malformed, Some("text/plain")));
    assert_eq!("image/*".parse::<MediaType>().unwrap_err().fault(), KindFault::Wildcard);
}

#[test]
fn a_kind_accepts_itself_and_document_accepts_any_file() {
    for (wide, narrow, accepts) in [
        ("document", "text/csv", true),
        ("text/csv", "document", false),
        ("text/csv; header=present", "TEXT/csv", true),
        ("text/csv", "text/html", false),
        ("text", "text/plain", false),
        ("text/xml", "application/xml", true),
        ("application/octet-stream", "text/csv", true),
        ("application/octet-stream", "document", false),
        ("document", "text", false),
        ("text", "url", false),
        ("url", "url", true),
    ] {
        assert_eq!(kind(narrow).is_covered_by(&kind(wide)), accepts, "{wide} {narrow}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn the_normal_form_reads_back(text in r#"[aA*]{1,2}/[bB+.]{1,3}( ?; ?[cC]{0,2}=?[dD "\\;é]{0,4}){0,2}"#) {
        match text.parse::<Kind>() {
            Ok(kind) => prop_assert_eq!(kind.as_str().parse::<Kind>(), Ok(kind)),
            Err(error) => prop_assert!(error.suggestion().is_none_or(|meant| meant.parse::<Kind>().is_ok())),
        }
    }
}

#[test]
fn each_known_extension_has_its_media_type() {
    let expected = "css:/css csv:/csv doc:msword docx:wordprocessingml.document eml:rfc822 epub:epub+zip gif:/gif tgz:gzip htm:/html \
        ics:calendar jpg:jpeg mjs:javascript JSON:/json md:markdown mp3:mpeg mp4:/mp4 odt:opendocument.text pdf:/pdf png:/png \
        pptx:presentationml.presentation rtf:/rtf svg:svg+xml tar:x-tar tif:tiff tsv:tab-separated-values txt:plain vtt:/vtt wav:/wav \
        webp:/webp xls:ms-excel xlsx:spreadsheetml.sheet xml:/xml yml:yaml zip:/zip \
        patch:x-diff flac:/flac geojson:geo+json heic:/heic ipynb:ipynb+json jsonl:ndjson m4a:audio/mp4 mov:quicktime \
        parquet:parquet py:python sql:/sql srt:subrip toml:/toml";
    for (extension, ending) in expected.split(' ').map(|pair| pair.split_once(':').unwrap()) {
        let media_type = MediaType::from_extension(extension).unwrap();
        assert!(media_type.as_ref().ends_with(ending), "{extension}");
        assert_eq!(media_type.as_str().parse(), Ok(media_type));
    }
    assert_eq!(MediaType::from_extension("dat"), None);
}

#[test]
fn a_parameter_needs_no_quotes_around_a_plain_word() {
    let media_type: MediaType = r#"text/csv; Header="Present""#.parse().unwrap();
    assert_eq!(media_type.as_str(), "text/csv; header=Present");
}

#[test]
fn a_format_has_one_usual_name() {
    let usual = |text: &str| text.parse::<MediaType>().unwrap().usual_name().to_owned();
    assert_eq!(usual("text/xml; charset=utf-8"), "application/xml");
    assert_eq!(usual("application/pdf"), "application/pdf");
}
