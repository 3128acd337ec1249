//! The spelling of keys and kinds.

use data_encoding::HEXLOWER;

use super::fixtures::{OTHER_KEY, SUBJECT_KEY};
use crate::{
    Case, Operation,
    clauses::{KEYS, KINDS},
};

/// The subject's key under an account's prefix.
const ACCOUNT: &str = "AA5WUJ54Z23KILLCUOUNAKTPBVZWKMQVO4O6EQ5GHLAERIMLLHNCS47C";

/// The subject's key under the prefix `0xA1`, which is spelled with a `U` too.
const NEAR_PREFIX: &str = "UE5WUJ54Z23KILLCUOUNAKTPBVZWKMQVO4O6EQ5GHLAERIMLLHNCSPIQ";

pub(super) fn cases() -> Vec<Case> {
    [keys(), kinds()].concat()
}

#[rustfmt::skip]
fn keys() -> Vec<Case> {
    let case = |name, sort, text: &str| Case::new(Operation::Key, name, &KEYS).argument("type", sort).argument("text", text);
    let invalid = |name, sort, text: &str| case(name, sort, text).gives("/valid", false);
    let (public, seed) = (SUBJECT_KEY.public, SUBJECT_KEY.seed);
    // The last character of a seed has two spare bits, and the next letter sets one of them.
    let spare_bit = char::from(seed.as_bytes()[57] + 1);
    vec![
        case("public", "public", public).gives("/valid", true).gives("/hex", HEXLOWER.encode(&SUBJECT_KEY.raw_public())),
        case("seed", "seed", OTHER_KEY.seed).gives("/valid", true).gives("/public", OTHER_KEY.public),
        case("seed-as-a-file-holds-it", "seed", &format!("\u{FEFF}\r\n{seed}\r\n")).gives("/public", public).interpretation(),
        invalid("wrong-checksum", "public", &format!("{}AAA", &public[..53])),
        invalid("lower-case", "public", &public.to_lowercase()),
        invalid("cut-short", "public", &public[..55]),
        invalid("account-key", "public", ACCOUNT),
        invalid("prefix-that-only-looks-right", "public", NEAR_PREFIX),
        invalid("seed-for-a-public-key", "public", seed),
        invalid("public-key-for-a-seed", "seed", public),
        invalid("seed-with-a-spare-bit-set", "seed", &format!("{}{spare_bit}", &seed[..57])),
    ]
}

#[rustfmt::skip]
fn kinds() -> Vec<Case> {
    let case = |name, text| Case::new(Operation::Kind, name, &KINDS).argument("text", text);
    let valid = |name, text, mode: &str| case(name, text).gives("/valid", true).gives("/mode", mode);
    let invalid = |name, text| case(name, text).gives("/valid", false);
    vec![
        valid("text", "text", "text/plain"),
        valid("identifier", "identifier", "text/plain").interpretation(),
        valid("url", "url", "text/plain").interpretation(),
        valid("document", "document", "application/octet-stream").interpretation(),
        valid("vendor-type", "application/vnd.example.report+json", "application/vnd.example.report+json"),
        valid("media-type-ignores-case", "Application/PDF", "application/pdf"),
        valid("parameters", "text/csv; charset=utf-8;header=\"present\"", "text/csv"),
        invalid("value-kinds-are-exact", "Text").interpretation(),
        invalid("extension", "pdf"),
        invalid("wildcard", "image/*").interpretation(),
        invalid("no-subtype", "text/"),
        invalid("two-slashes", "text/plain/x"),
        invalid("dangling-semicolon", "text/plain;").interpretation(),
        invalid("parameter-without-a-value", "text/plain; charset"),
        invalid("trailing-line-feed", "text/plain\n"),
    ]
}
