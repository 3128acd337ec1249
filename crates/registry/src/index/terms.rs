//! The index's fields, and how a term is spelled in them.

use std::sync::LazyLock;

use agent_descriptor_checker::json::Digest;
use jiff::Timestamp;
use tantivy::schema::{BytesOptions, FAST, Field, STORED, Schema};

/// A longer term is hashed.
const LONGEST: usize = 128;

/// It stands between a term and what follows, and is in no UTF-8.
const SEPARATOR: u8 = 0xff;

/// A weight is kept as one of so many levels to each doubling, and weight 1 is this level.
const LEVELS_TO_DOUBLE: f64 = 8.0;
const LEVEL_OF_ONE: f64 = 80.0;

/// The value of weight 1.
pub(super) const ONE: f64 = 1024.0;

/// The counted term that every counted agent has, and the fact that lapses when an agent retires.
pub(super) const ANY_AGENT: &str = "agent=";
pub(super) const ACTIVE: &str = "status=active";

/// The columns.
pub(super) const PLACE: &str = "place";
pub(super) const SINCE: &str = "since";
pub(super) const FLAGS: &str = "flags";
pub(super) const MEANING: &str = "meaning";

/// The flags.
pub(super) const OPEN_ENDED: u8 = 1;
pub(super) const APPROXIMATE: u8 = 2;
pub(super) const UNLISTED: u8 = 4;
/// The documents before this one may be of the same agent, and have been replaced.
pub(super) const FIRST: u8 = 8;

pub(super) struct Fields {
    pub(super) schema: Schema,
    pub(super) subject: Field,
    /// Each word, followed by the level of its weight.
    pub(super) weighted: Field,
    /// Each word once for an agent, to tell how common it is.
    pub(super) counted: Field,
    pub(super) facts: Field,
    /// Each fact that ends, followed by its last moment.
    pub(super) lapses: Field,
    pub(super) place: Field,
    pub(super) since: Field,
    pub(super) flags: Field,
    pub(super) meaning: Field,
    /// Only an agent's first document has these two.
    pub(super) card: Field,
    pub(super) handle: Field,
    pub(super) offerings: Field,
}

pub(super) static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
    let (mut schema, indexed) = (Schema::builder(), || BytesOptions::default().set_indexed());
    Fields {
        subject: schema.add_bytes_field("subject", indexed()),
        weighted: schema.add_bytes_field("weighted", indexed()),
        counted: schema.add_bytes_field("counted", indexed()),
        facts: schema.add_bytes_field("facts", indexed()),
        lapses: schema.add_bytes_field("lapses", indexed()),
        place: schema.add_u64_field(PLACE, FAST),
        since: schema.add_u64_field(SINCE, FAST),
        flags: schema.add_u64_field(FLAGS, FAST),
        meaning: schema.add_u64_field(MEANING, FAST),
        card: schema.add_bytes_field("card", STORED),
        handle: schema.add_bytes_field("handle", STORED),
        offerings: schema.add_bytes_field("offerings", STORED),
        schema: schema.build(),
    }
});

pub(super) fn spelled(term: &str) -> Vec<u8> {
    if term.len() > LONGEST { Digest::of(term.as_bytes()).to_string().into() } else { term.into() }
}

pub(super) fn followed_by(term: &str, more: &[u8]) -> Vec<u8> {
    [&spelled(term), &[SEPARATOR][..], more].concat()
}

/// Bytes that sort as the times do.
pub(super) fn moment(time: Timestamp) -> [u8; 16] {
    time.as_nanosecond().abs_diff(i128::MIN).to_be_bytes()
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(super) fn level(weight: f64) -> u8 {
    (weight.log2() * LEVELS_TO_DOUBLE + LEVEL_OF_ONE).round() as u8
}

/// The weight of a level, as a whole number, so that a sum is the same in any order.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(super) fn value(level: u8) -> u32 {
    (ONE * ((f64::from(level) - LEVEL_OF_ONE) / LEVELS_TO_DOUBLE).exp2()).round() as u32
}
