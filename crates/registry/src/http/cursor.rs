//! A subscriber's place in the log of events.
//!
//! A store that is restored from a backup gives its numbers out again. So a cursor also holds a mark of
//! the entry that had its number, and is no place in a log that has another entry there.

use std::{fmt, str::FromStr};

use crate::store::{Logged, MARK_DIGITS, mark};

/// Written as `7-MARK` or `7-MARK-42`, and as `0` before the first entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    /// The number of the last entry that was looked at.
    pub(super) event: u64,
    /// A bare number has none. Nothing shows which history it is from, so it is at no entry.
    mark: Option<String>,
    /// Up to this number the subscriber is catching up after a rewind.
    catches_up_to: u64,
}

impl Cursor {
    /// The place after the last entry.
    pub(super) fn end(last: Option<&Logged>) -> Self {
        last.map(|last| Self::default().moved_to(last)).unwrap_or_default()
    }

    /// The start, for a subscriber that must hear of every entry up to `last`.
    pub(super) fn rewound(last: Option<&Logged>) -> Self {
        Self { event: 0, mark: Some(mark(None)), catches_up_to: last.map_or(0, |last| last.event) }
    }

    pub(super) fn moved_to(&self, logged: &Logged) -> Self {
        Self { event: logged.event, mark: Some(mark(logged.entry.as_ref())), ..*self }
    }

    pub(super) fn is_at(&self, logged: &Logged) -> bool {
        self.event == logged.event && self.mark == Some(mark(logged.entry.as_ref()))
    }

    pub(super) fn is_catching_up(&self) -> bool {
        self.event <= self.catches_up_to
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { event, mark, catches_up_to } = self;
        match mark {
            None => write!(f, "{event}"),
            Some(mark) if event < catches_up_to => write!(f, "{event}-{mark}-{catches_up_to}"),
            Some(mark) => write!(f, "{event}-{mark}"),
        }
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut parts = text.splitn(3, '-');
        let number = |part: Option<&str>| part.unwrap_or("0").parse().map_err(drop);
        let (event, mark) = (number(parts.next())?, parts.next());
        let is_mark = |mark: &str| {
            mark.len() == MARK_DIGITS && mark.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        if !mark.is_none_or(is_mark) {
            return Err(());
        }
        Ok(Self { event, mark: mark.map(Into::into), catches_up_to: number(parts.next())? })
    }
}
