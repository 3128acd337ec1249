use std::{borrow::Cow, fmt};

/// A finite JSON number: its value as a double, and the way it was written.
#[derive(Clone, Debug)]
pub struct Number<'a> {
    value: f64,
    literal: Cow<'a, str>,
}

impl<'a> Number<'a> {
    /// The largest whole number below which a double holds every whole number exactly.
    pub const MAX_SAFE: u64 = (1 << 53) - 1;

    /// `None` when the literal is beyond the range of a double.
    pub(crate) fn from_literal(literal: Cow<'a, str>) -> Option<Self> {
        let value = literal.parse::<f64>().ok().filter(|value| value.is_finite())?;
        Some(Self { value, literal })
    }

    /// `None` for an infinity or a NaN, which JSON cannot hold.
    pub fn from_f64(value: f64) -> Option<Self> {
        let literal = || ryu_js::Buffer::new().format_finite(value).to_owned().into();
        value.is_finite().then(|| Self { value, literal: literal() })
    }

    /// The nearest double, which is the value that RFC 8785 signs.
    pub fn as_f64(&self) -> f64 {
        self.value
    }

    /// The value if it is whole and from 0 to [`Self::MAX_SAFE`]. As in JSON Schema, `1.0` is whole.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        clippy::cast_sign_loss,
        reason = "the range is checked first"
    )]
    pub fn as_u64(&self) -> Option<u64> {
        let whole =
            self.value.fract() == 0.0 && (0.0..=Self::MAX_SAFE as f64).contains(&self.value);
        whole.then_some(self.value as u64)
    }

    /// Whether this is an integer literal that the canonical form turns into another integer.
    pub fn is_rounded(&self) -> bool {
        // A double keeps any 15 digits, and `Display` writes the canonical digits with no exponent.
        self.literal.len() > 15
            && !self.literal.contains(['.', 'e', 'E'])
            && self.literal != self.value.to_string()
    }

    /// Whether the literal is so few digits that it is its own canonical form.
    pub(crate) fn is_short_count(&self) -> bool {
        self.literal.len() <= 15 && self.literal.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The number as it was written.
    pub fn literal(&self) -> &str {
        &self.literal
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Number<'static> {
        Number { value: self.value, literal: self.literal.into_owned().into() }
    }
}

impl From<u64> for Number<'_> {
    #[expect(clippy::cast_precision_loss, reason = "the literal keeps every digit")]
    fn from(value: u64) -> Self {
        Self { value: value as f64, literal: value.to_string().into() }
    }
}

impl From<i64> for Number<'_> {
    #[expect(clippy::cast_precision_loss, reason = "the literal keeps every digit")]
    fn from(value: i64) -> Self {
        Self { value: value as f64, literal: value.to_string().into() }
    }
}

/// Numbers are equal when their values are, however they were written.
impl PartialEq for Number<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl fmt::Display for Number<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.literal)
    }
}
