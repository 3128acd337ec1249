//! What the parser refuses, and the places it reports.
#![cfg(test)]

use std::borrow::Cow;

use agent_descriptor_json::{
    Cause, Digest, Node, Object, Pointer, PointerError, Position, Span, Value, parse,
    parse_with_limit, to_node,
};

#[test]
fn each_refusal_names_its_cause_and_place() {
    let cases: &[(&[u8], Cause, (usize, usize))] = &[
        (b"", Cause::Empty, (1, 1)),
        (b"\xEF\xBB\xBF \r\n", Cause::Empty, (1, 1)),
        (b"\xFF\xFE{\0}\0", Cause::Utf16, (1, 1)),
        (b"\0{\0}", Cause::Utf16, (1, 1)),
        (b"\xFF\xFE\0\0{\0\0\0", Cause::Utf32, (1, 1)),
        (b"{\n \"a\": \"caf\xE9\"}", Cause::NotUtf8, (2, 11)),
        (b"// note\n{}", Cause::Comment, (1, 1)),
        (b"{\"a\": 1 /* note */}", Cause::Comment, (1, 9)),
        (b"{\"a\": # note\n1}", Cause::Comment, (1, 7)),
        (b"{\"a\": 1,\r\n}", Cause::TrailingComma, (1, 8)),
        (b"[1, 2, ]", Cause::TrailingComma, (1, 6)),
        ("{“a”: 1}".as_bytes(), Cause::CurlyQuote, (1, 2)),
        ("{\"é\": “b”}".as_bytes(), Cause::CurlyQuote, (1, 7)),
        ("{\"a\": \"b”,\n\"c\": 1}".as_bytes(), Cause::CurlyQuote, (1, 9)),
        (b"{'a': 1}", Cause::SingleQuote, (1, 2)),
        (b"```json\n{}\n```", Cause::CodeFence, (1, 1)),
        (b"Here it is:\n```json\n{}\n```", Cause::CodeFence, (1, 1)),
        (b"<!doctype html>", Cause::Markup, (1, 1)),
        (b"{\r<<<<<<< HEAD", Cause::MergeConflict, (2, 1)),
        ("{\u{A0}}".as_bytes(), Cause::InvisibleCharacter('\u{A0}'), (1, 2)),
        ("{}\u{200B}".as_bytes(), Cause::InvisibleCharacter('\u{200B}'), (1, 3)),
        (b"{}\x1A", Cause::InvisibleCharacter('\u{1A}'), (1, 3)),
        (b"[\"a\nb\"]", Cause::ControlCharacter, (1, 4)),
        (br#"["C:\dir"]"#, Cause::InvalidEscape, (1, 6)),
        (b"[01]", Cause::InvalidNumber, (1, 3)),
        (b"{\"a\": [1\n", Cause::UnexpectedEnd, (1, 9)),
        (b"{}\n{}", Cause::TrailingContent, (2, 1)),
        (b"{a: 1}", Cause::Expected("a member's name in double quotes"), (1, 2)),
        (b"{\"a\" 1}", Cause::Expected("`:` after the member's name"), (1, 6)),
        (b"{\"a\": 1 \"b\": 2}", Cause::Expected("`,` or `}`"), (1, 9)),
        (b"[1 /]", Cause::Expected("`,` or `]`"), (1, 4)),
        (b"[<]", Cause::Expected("a JSON value"), (1, 2)),
        (b"[NaN]", Cause::Expected("a JSON value"), (1, 2)),
        (b"[-1e400]", Cause::NumberOutOfRange, (1, 2)),
        (br#"{"a":1,"\u0061":2}"#, Cause::DuplicateKey { first: Span::new(1, 4) }, (1, 8)),
    ];
    for (bytes, cause, place) in cases {
        let error = parse(bytes).unwrap_err();
        let position = Position::of(bytes, error.span().start());
        let text = String::from_utf8_lossy(bytes);
        assert_eq!((error.cause(), (position.line, position.column)), (cause, *place), "{text}");
    }
}

#[test]
fn lone_surrogates_are_refused_in_values_and_names() {
    for text in
        [r#""\ud800""#, r#""\udc00""#, r#""\ud800\u0041""#, r#""\ud800x""#, r#"{"\udfff":1}"#]
    {
        assert_eq!(parse(text.as_bytes()).unwrap_err().cause(), &Cause::LoneSurrogate, "{text}");
    }
    assert_eq!(parse(br#""\ud83d\ude00""#).unwrap().as_str(), Some("😀"));
}

#[test]
fn a_duplicate_is_found_in_a_wide_object_and_has_a_pointer() {
    let members: Vec<_> = (0..100).map(|index| format!("\"m{index}\":0")).collect();
    let members = members.join(",");
    assert!(parse(format!("{{{members}}}").as_bytes()).is_ok());
    let text = format!("{{\"a/b\":[0,{{{members},\"m7\":1}}]}}");
    assert_eq!(parse(text.as_bytes()).unwrap_err().pointer().as_str(), "/a~1b/1/m7");
}

#[test]
fn limits_are_exact() {
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let nested = |depth| format!("{}0{}", open.repeat(depth), close.repeat(depth));
        assert!(parse(nested(64).as_bytes()).is_ok());
        assert_eq!(
            parse(nested(65).as_bytes()).unwrap_err().cause(),
            &Cause::TooDeep { limit: 64 }
        );
        assert!(serde_json::from_str::<Node<'_>>(&nested(64)).is_ok());
        assert!(serde_json::from_str::<Node<'_>>(&nested(65)).is_err());
    }
    assert!(parse_with_limit(b"[1]", 3).is_ok());
    assert_eq!(parse_with_limit(b"[1]", 2).unwrap_err().cause(), &Cause::TooLarge { limit: 2 });
    let large = vec![b' '; 1_048_577];
    assert_eq!(parse(&large).unwrap_err().cause(), &Cause::TooLarge { limit: 1_048_576 });
}

#[test]
fn spans_and_pointers_lead_to_each_other() {
    let text = "\u{FEFF}{ \"a\\\"~\" : [true, {\"é\": \"x\\n\"}], \"\": null }";
    let root = parse(text.as_bytes()).unwrap();
    for (pointer, source) in [
        ("/a\"~0/0", "true"),
        ("/a\"~0/1", "{\"é\": \"x\\n\"}"),
        ("/a\"~0/1/é", "\"x\\n\""),
        ("/", "null"),
    ] {
        let span = root.resolve(&pointer.parse().unwrap()).unwrap().span();
        assert_eq!(&text[span.range()], source);
        assert_eq!(root.pointer_at(span.start()).to_string(), pointer);
    }
    let name = root.as_object().unwrap().members()[0].name_span();
    assert_eq!(&text[name.range()], "\"a\\\"~\"");
    assert_eq!(root.pointer_at(name.start()).as_str(), "/a\"~0");

    assert_eq!(Position::of(text.as_bytes(), text.find("null").unwrap()).column, 38);
    assert_eq!(Position::of(text.as_bytes(), name.start()).column, 3);
}

#[test]
fn pointers_follow_rfc_6901() {
    let root = parse(br#"{"a": [10, 11], "~1": 12}"#).unwrap();
    let resolve = |text: &str| root.resolve(&text.parse().unwrap()).map(Node::to_canonical);
    assert_eq!(resolve("/a/1").as_deref(), Some("11"));
    assert_eq!(resolve("/~01").as_deref(), Some("12"));
    for missing in ["/a/01", "/a/+1", "/a/-", "/a/2", "/b", "/a/0/0"] {
        assert_eq!(resolve(missing), None, "{missing}");
    }
    assert_eq!(root.nearest(&"/a/7/x".parse().unwrap()).to_canonical(), "[10,11]");
    assert_eq!("a".parse::<Pointer>(), Err(PointerError::NoLeadingSlash));
    assert_eq!("/~2".parse::<Pointer>(), Err(PointerError::BadEscape));
}

#[test]
fn only_integers_that_change_count_as_rounded() {
    for (literal, rounded, whole) in [
        ("1.0", false, Some(1)),
        ("1.5", false, None),
        ("-1", false, None),
        ("9007199254740991", false, Some(9_007_199_254_740_991)),
        ("9007199254740992", false, None),
        ("9007199254740993", true, None),
        ("-9007199254740993", true, None),
        ("18446744073709551616", true, None),
        ("1000000000000000000000000", false, None),
        ("0.10000000000000000001", false, None),
    ] {
        let root = parse(literal.as_bytes()).unwrap();
        let number = root.as_number().unwrap();
        assert_eq!((number.is_rounded(), number.as_u64()), (rounded, whole), "{literal}");
    }
}

/// This test is built with `serde_json`'s `raw_value` feature, as any build with axum is.
#[test]
fn private_keys_of_serde_json_are_ordinary_members() {
    let raw = r#"{"$serde_json::private::RawValue":"[1,2]"}"#;
    assert!(
        serde_json::from_str::<serde_json::Value>(raw).unwrap().is_array(),
        "the trap is armed"
    );
    for text in [raw, r#"{"$serde_json::private::Number":"1"}"#] {
        let root = parse(text.as_bytes()).unwrap();
        assert_eq!(root.to_canonical(), text);
        assert_eq!(serde_json::from_str::<Node<'_>>(text).unwrap(), root);
        assert_eq!(to_node(&root).unwrap(), root);
    }
    assert!(serde_json::from_str::<Node<'_>>(r#"{"a":1,"a":2}"#).is_err());
}

#[test]
fn editing_keeps_order_and_spelling() {
    let mut root = parse(br#"{"z": 1.50, "gone": 0, "a": [], "m": {}}"#).unwrap();
    let object = root.as_object_mut().unwrap();
    assert_eq!(object.remove("gone"), Some(0.into()));
    object.insert("a", vec![Object::new().with("b", true).into()]);
    object.insert("new", "x");
    let expected = "{\n  \"z\": 1.50,\n  \"a\": [\n    {\n      \"b\": true\n    }\n  ],\n  \"m\": {},\n  \"new\": \"x\"\n}\n";
    assert_eq!(root.to_pretty(), expected);
}

#[test]
fn a_digest_has_two_spellings() {
    let hex = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let digest = Digest::of(b"abc");
    assert_eq!((digest.to_hex(), digest.to_string()), (hex.into(), format!("sha256:{hex}")));
    assert_eq!((hex.parse(), digest.to_string().parse()), (Ok(digest), Ok(digest)));
    for bad in [&hex[2..], &hex.to_uppercase(), &format!("sha512:{hex}"), ""] {
        assert!(bad.parse::<Digest>().is_err(), "{bad}");
    }
}

#[test]
fn accessors_give_a_value_only_of_their_own_type() {
    let root = parse(br#"{"t": "x", "f": false, "l": [null, 1], "z": {}}"#).unwrap();
    assert_eq!([root.text("t"), root.text("f")], [Some("x"), None]);
    assert_eq!([root.get("f").unwrap().as_bool(), root.as_bool()], [Some(false), None]);
    assert_eq!(
        root.items("l").iter().map(Node::type_name).collect::<Vec<_>>(),
        ["null", "a number"]
    );
    assert!(root.items("t").is_empty());

    let mut canonical = String::from(">");
    root.as_object().unwrap().write_canonical_without("l", &mut canonical);
    assert_eq!(canonical, r#">{"f":false,"t":"x","z":{}}"#);
    let collected: Object<'_> =
        [("a", 1.into()), ("b", 2.into()), ("a", 3.into())].into_iter().collect();
    assert_eq!(Node::from(collected).to_canonical(), r#"{"a":3,"b":2}"#);
}

#[test]
fn plain_strings_are_borrowed_and_places_are_exact() {
    let root = parse(br#"[ "plain"]"#).unwrap();
    assert!(matches!(root.as_array().unwrap()[0].value(), Value::String(Cow::Borrowed("plain"))));
    assert_eq!(parse(b"[1, ]").unwrap_err().span(), Span::new(2, 3));
    assert_eq!(Position::of(b"a\r\nb", 3), Position { line: 2, column: 1 });
    assert_eq!(parse("9".repeat(5000).as_bytes()).unwrap_err().cause(), &Cause::NumberOutOfRange);
}

#[test]
fn a_position_is_the_same_from_any_earlier_one() {
    let source = "\u{FEFF}é\r\n\rb\n€c".as_bytes();
    let expected = [
        (3, 1, 1),
        (5, 1, 2),
        (6, 1, 2),
        (7, 2, 1),
        (8, 3, 1),
        (9, 3, 2),
        (10, 4, 1),
        (13, 4, 2),
        (14, 4, 3),
        (99, 4, 3),
    ];
    for (offset, line, column) in expected {
        for earlier in 0..=offset {
            let position = Position::of(source, earlier).advanced(source, earlier..offset);
            assert_eq!(position, Position { line, column }, "from {earlier} to {offset}");
        }
    }
}
