//! Figures and the format's own words, as a person would say them.

use agent_descriptor_diagnostics::shortened;
use agent_descriptor_model::Interval;

/// `5 MB`, `1.5 kB`, `2 MiB`. A limit is never rounded up, and one that is rounded down says so.
pub(super) fn size(bytes: u64) -> String {
    const DECIMAL: [(u64, &str); 3] = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")];
    const BINARY: [(u64, &str); 3] = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let largest =
        |units: [(u64, &'static str); 3]| units.into_iter().find(|(unit, _)| bytes >= *unit);
    let Some((unit, name)) = largest(DECIMAL) else { return counted(&bytes.to_string(), "byte") };
    let is_exact = bytes.is_multiple_of(unit / 10);
    if let Some((unit, name)) =
        largest(BINARY).filter(|(unit, _)| !is_exact && bytes.is_multiple_of(*unit))
    {
        return format!("{} {name}", bytes / unit);
    }
    let figure = format!("{}.{}", bytes / unit, bytes % unit / (unit / 10));
    format!("{}{} {name}", if is_exact { "" } else { "about " }, figure.trim_end_matches(".0"))
}

/// `1 day 12 hours` for `P1DT12H`.
pub(super) fn duration(interval: &Interval) -> String {
    let parts = interval.as_str().split_inclusive(char::is_alphabetic).filter_map(|part| {
        let (count, unit) = part.split_at(part.len() - 1);
        let units = [("W", "week"), ("D", "day"), ("H", "hour"), ("M", "minute"), ("S", "second")];
        let (_, noun) = units.into_iter().find(|(letter, _)| *letter == unit)?;
        Some(count.trim_start_matches('0'))
            .filter(|count| !count.is_empty())
            .map(|count| counted(count, noun))
    });
    parts.collect::<Vec<_>>().join(" ")
}

fn counted(count: &str, noun: &str) -> String {
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `starts clean` for `starts_clean`.
pub(super) fn spoken(word: &str) -> String {
    word.replace('_', " ")
}

/// The start of a text that is too long for the top of a page, cut at a word.
pub(super) fn opening(text: &str) -> Option<String> {
    const LONGEST: usize = 200;
    let start = shortened(text, LONGEST);
    let start = start.strip_suffix('…').filter(|_| start != text)?;
    let whole_words = start.rsplit_once(char::is_whitespace).map_or(start, |(words, _)| words);
    Some(format!("{}…", whole_words.trim_end_matches([',', ';', ':', ' '])))
}

#[cfg(test)]
mod tests {
    use super::{Interval, duration, size};

    #[test]
    fn figures_are_said_as_people_say_them() {
        let sizes = [1, 999, 1500, 5_000_000, 2 << 20, 1_299_999].map(size);
        assert_eq!(sizes, ["1 byte", "999 bytes", "1.5 kB", "5 MB", "2 MiB", "about 1.2 MB"]);
        let durations =
            ["P1DT12H", "PT0H05M", "P2W"].map(|text| duration(&Interval::new(text).unwrap()));
        assert_eq!(durations, ["1 day 12 hours", "5 minutes", "2 weeks"]);
    }
}
