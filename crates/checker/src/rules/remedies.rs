//! The fix for a value that the model could not read, where its author's meaning is plain.

use agent_descriptor_diagnostics::{Document, Edit, Fix};
use agent_descriptor_json::{self as json, Node, Value};
use agent_descriptor_kinds::{KindError, KindFault};
use agent_descriptor_model::{Fault, Problem};

use super::{expected, is_slip};

pub(super) fn for_problem(problem: &Problem, document: &Document<'_>) -> Option<Fix> {
    let source = document.source(problem.span);
    let node = json::parse(source.as_bytes()).ok()?;
    let write =
        |text: &str| Fix::new(format!("write `{text}`"), [Edit::replace(problem.span, text)]);
    let write_word = |word: &str| write(&Node::from(word).to_canonical());
    match (&problem.fault, node.value()) {
        (Fault::Misspelt { known }, Value::String(name)) => {
            let is_a_guess = may_be_another_word(name, known) || has_another_letter(name, known);
            Some(document.rename_at(problem.span, known)?.unsafe_if(is_a_guess))
        }
        (
            Fault::OutsideVocabulary { words, .. } | Fault::Unfamiliar { words, .. },
            Value::String(word),
        ) => {
            let mut slips = words.iter().filter(|known| is_slip(word, known));
            let meant = slips.next().filter(|_| slips.next().is_none())?;
            // `agent-descriptor-v2` and `soc1` are one letter from a known word, and mean something else.
            let digits = |word: &str| {
                word.matches(|letter: char| letter.is_ascii_digit()).collect::<String>()
            };
            (digits(word) == digits(meant))
                .then(|| write_word(meant).unsafe_if(may_be_another_word(word, meant)))
        }
        (Fault::Kind(error), Value::String(kind)) => {
            Some(write_word(error.suggestion()?).unsafe_if(is_a_guess(kind, error)))
        }
        (Fault::UnregisteredType { nearest }, Value::String(kind)) => {
            let (_, subtype) = kind.split_once('/')?;
            Some(write_word(&format!("{}/{subtype}", (*nearest)?)).unsafe_if(true))
        }
        (Fault::WrongType { expected: expected::FLAG, .. }, Value::String(text)) => {
            let text = text.trim().to_ascii_lowercase();
            text.parse::<bool>().is_ok().then(|| write(&text))
        }
        (Fault::WrongType { expected: expected::NUMBER, .. }, Value::String(text)) => {
            json::parse(text.as_bytes()).ok()?.as_number().map(|_| write(text.trim()))
        }
        (Fault::WrongType { expected: expected::STRING, .. }, Value::Number(_)) => {
            (problem.member == "agent_version").then(|| write_word(source))
        }
        // A list claims to be complete, which one word does not.
        (Fault::WrongType { expected: expected::LIST, .. }, Value::String(_)) => {
            let edit = Edit::replace(problem.span, format!("[{source}]"));
            Some(Fix::new("make it a list of one entry", [edit]).unsafe_if(true))
        }
        (Fault::Invalid { .. }, Value::String(text)) => {
            let respelt = match problem.member {
                "processed_in" if text.len() == 2 => text.to_ascii_lowercase(),
                "currency" if text.len() == 3 => text.to_ascii_uppercase(),
                _ => return None,
            };
            (respelt != *text).then(|| write_word(&respelt))
        }
        _ => None,
    }
}

fn letters(word: &str) -> Vec<char> {
    let letters = word.chars().filter(|letter| letter.is_alphanumeric());
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether one letter stands in the place of another. That often makes a real word, such as `requires` or
/// `hosted_on`, and an author may name a member of their own so.
fn has_another_letter(given: &str, known: &str) -> bool {
    let (given, known) = (letters(given), letters(known));
    given.len() == known.len() && given.iter().zip(&known).filter(|(a, b)| a != b).count() == 1
}

/// Whether a word that is one slip from `known` could be meant as it stands. Another first letter makes
/// `do_training` and `mixed`, and one more letter makes `max_kbytes`.
fn may_be_another_word(given: &str, known: &str) -> bool {
    let (mut given, mut known) = (letters(given), letters(known));
    let is_longer = given.len() > known.len() && !given.starts_with(&known);
    let starts_otherwise = given.first() != known.first();
    given.dedup();
    known.dedup();
    starts_otherwise || is_longer && given != known
}

/// Whether the suggestion is more than another spelling: `pdf` names one type, and `file` or `image/*` do not.
fn is_a_guess(kind: &str, error: &KindError) -> bool {
    let (kind, meant) = (kind.trim().to_ascii_lowercase(), error.suggestion().unwrap_or_default());
    let is_an_extension = meant.contains('/') && !"document".starts_with(&kind);
    error.fault() == KindFault::Wildcard || kind != meant && !is_an_extension
}
