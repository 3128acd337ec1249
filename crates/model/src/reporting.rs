//! The reporting level (6.9).

use agent_descriptor_json::Node;

use crate::{
    Stated,
    macros::{formatted_text, record, vocabulary},
    reader::{Read, Reader},
};

record! {
    /// The progress reporting that an offering advertises.
    pub struct Reporting as "reporting" {
        required {
            /// How much is reported.
            level: ReportingLevel { diff: InCode, shown: BY_PARENT },
        }
        optional {
            /// The time between check-ins. Given with `check_ins`, and only then.
            every: Interval { diff: Review, shown: BY_PARENT },
        }
        check { interval_fits_level }
    }
}

impl Reporting {
    fn interval_fits_level(&self) -> Result<(), &'static str> {
        match (self.level == ReportingLevel::CheckIns, self.every.is_absent()) {
            (true, true) => Err("an `every` beside `check_ins`"),
            (false, false) => Err("no `every` unless the level is `check_ins`"),
            _ => Ok(()),
        }
    }
}

/// Reads the whole declaration, or nothing.
pub fn read_reporting(node: &Node<'_>, reader: &mut Reader) -> Option<Reporting> {
    reader.whole("reporting", |reader| Reporting::read(node, reader))
}

vocabulary! {
    /// Reporting levels, least first. A level meets a requirement for any lower one.
    pub enum ReportingLevel {
        /// Only the task's own records.
        RecordsOnly = "records_only",
        /// A report whenever something changes.
        OnChange = "on_change",
        /// Reports on a schedule as well.
        CheckIns = "check_ins",
    }
}

formatted_text! {
    /// An ISO 8601 duration in weeks, or in days down to seconds.
    pub struct Interval {
        expected: "an ISO 8601 duration above zero, in weeks (`P1W`) or days to seconds (`P1DT12H`)",
        pattern: "^P([0-9]+W|([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+S)?)?)$",
        valid: is_interval,
    }
}

fn is_interval(text: &str) -> bool {
    let Some(parts) = text.strip_prefix('P') else { return false };
    let well_formed = match parts.split_once('T') {
        Some((days, time)) => !time.is_empty() && counts(days, "D") && counts(time, "HMS"),
        None => counts(parts, "W") || counts(parts, "D"),
    };
    well_formed && text.contains(|digit| ('1'..='9').contains(&digit))
}

/// Whether `text` is a run of counts, each followed by one of `units`, in that order.
fn counts(text: &str, units: &str) -> bool {
    let rest = units.chars().fold(text, |rest, unit| match rest.split_once(unit) {
        Some((count, after))
            if !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            after
        }
        _ => rest,
    });
    rest.is_empty()
}
