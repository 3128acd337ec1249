//! Two texts, with the words that differ marked. Only what both have in common is ever left out.

use std::time::Instant;

use agent_descriptor_checker::redact;
use agent_descriptor_diagnostics::render::printable;
use maud::{Markup, html};
use similar::{DiffTag, TextDiff};

/// How many bytes of common text are kept on each side of a difference.
const CONTEXT: usize = 80;

/// The old text and the new. After `deadline`, more may be marked than differs, and never less.
pub(super) fn marked([old, new]: [&str; 2], deadline: Instant) -> [Markup; 2] {
    let (old, new) = (redact(old), redact(new));
    let [old, new] = [pieces(&old), pieces(&new)];
    let diff = TextDiff::configure().deadline(deadline).diff_slices(&old, &new);
    let side = |pieces: &[&str], is_old: bool| {
        html! {
            @for operation in diff.ops() {
                @let range = if is_old { operation.old_range() } else { operation.new_range() };
                @let text = pieces[range].concat();
                @if operation.tag() == DiffTag::Equal { (printable(&abridged(&text))) }
                @else if !text.is_empty() { mark { (printable(&text)) } }
            }
        }
    };
    [side(&old, true), side(&new, false)]
}

/// A text that has nothing to be compared with, in full.
pub(super) fn whole(text: &str) -> Markup {
    html! { (printable(&redact(text))) }
}

/// Each word, and each other character alone.
fn pieces(text: &str) -> Vec<&str> {
    let words = text.split_inclusive(|character: char| !character.is_alphanumeric());
    let parts = words.flat_map(|word| {
        let letters = word.trim_end_matches(|character: char| !character.is_alphanumeric());
        [letters, &word[letters.len()..]]
    });
    parts.filter(|part| !part.is_empty()).collect()
}

fn abridged(common: &str) -> String {
    if common.len() <= 3 * CONTEXT {
        return common.into();
    }
    let (head, tail) = (CONTEXT, common.len() - CONTEXT);
    let (head, tail) = (common.floor_char_boundary(head), common.floor_char_boundary(tail));
    format!("{} … {}", &common[..head], &common[tail..])
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_difference_is_marked_and_the_text_between_them_is_cut() {
        let filler = "It reads the mail with care. ".repeat(20);
        let text = |first, second| format!("It {first} data. {filler}It {second} them.");
        let (old, new) = (text("keeps", "guards"), text("sells", "loses"));
        let [old, new] = marked([&old, &new], Instant::now() + Duration::from_hours(1));
        for (shown, words) in [(old.0, ["keeps", "guards"]), (new.0, ["sells", "loses"])] {
            assert!(words.iter().all(|word| shown.contains(&format!("<mark>{word}</mark>"))));
            assert!(!shown.contains(&filler), "{shown}");
        }
    }
}
