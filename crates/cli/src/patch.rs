//! A unified diff, in time that grows only as fast as the texts.

use std::{fmt::Write, ops::Range};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff, group_diff_ops};

/// The most lines of each text that are compared at once. The work grows with the square of this.
const WINDOW: usize = 256;
const CONTEXT_LINES: usize = 3;

pub(crate) fn unified(name: &str, before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut patch = String::new();
    for hunk in group_diff_ops(operations(&old, &new), CONTEXT_LINES) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        if patch.is_empty() {
            let _ = writeln!(patch, "--- {name}\n+++ {name}");
        }
        let was = lines(first.old_range().start..last.old_range().end);
        let is = lines(first.new_range().start..last.new_range().end);
        let _ = writeln!(patch, "@@ -{was} +{is} @@");
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let _ = write!(patch, "{}{}", change.tag(), change.value());
            if !change.value().ends_with('\n') {
                patch.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// Compares a window of lines at a time. A fix is a small edit, so the texts never drift far apart.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let (mut all, mut old_start, mut new_start) = (Vec::new(), 0, 0);
    while old_start < old.len() || new_start < new.len() {
        let (was, is) = (
            old_start..old.len().min(old_start + WINDOW),
            new_start..new.len().min(new_start + WINDOW),
        );
        let is_the_last = was.end == old.len() && is.end == new.len();
        for operation in capture_diff(Algorithm::Myers, old, was.clone(), new, is.clone()) {
            // Each operation is placed after the last, since `similar` may leave its unused index stale.
            let (old_index, new_index) = (old_start, new_start);
            let (old_len, new_len) = (operation.old_range().len(), operation.new_range().len());
            (old_start, new_start) = (old_start + old_len, new_start + new_len);
            match (operation.tag(), all.last_mut()) {
                (DiffTag::Equal, Some(DiffOp::Equal { len, .. })) => *len += old_len,
                (DiffTag::Equal, _) => {
                    all.push(DiffOp::Equal { old_index, new_index, len: old_len });
                }
                _ => all.push(DiffOp::Replace { old_index, old_len, new_index, new_len }),
            }
            // The end of a window may be cut in the middle of a match, so it is compared again.
            if !is_the_last && (old_start - was.start).max(new_start - is.start) > WINDOW / 2 {
                break;
            }
        }
    }
    all
}

/// A range as a hunk's header has it.
fn lines(range: Range<usize>) -> String {
    match range.len() {
        0 => format!("{},0", range.start),
        1 => range.end.to_string(),
        length => format!("{},{length}", range.start + 1),
    }
}

#[cfg(test)]
mod tests {
    use similar::TextDiff;

    use super::unified;

    #[test]
    fn it_is_the_patch_of_one_comparison_of_the_whole() {
        for every in [2, 9, 100, 700] {
            let before: Vec<_> = (0..1000).map(|line| format!("line {line}")).collect();
            let mut after = before.clone();
            for line in after.iter_mut().skip(1).step_by(every) {
                line.push_str(" changed\nand added");
            }
            let (before, after) = (before.join("\n"), after.join("\n"));
            let whole = TextDiff::from_lines(&before, &after);
            assert_eq!(
                unified("a", &before, &after),
                whole.unified_diff().header("a", "a").to_string()
            );
        }
    }
}
