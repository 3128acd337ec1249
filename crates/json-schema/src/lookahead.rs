//! Patterns that start with lookaheads, which the linear-time engine lacks.
//!
//! They are common: Zod writes one for every e-mail address. `^(?!a)(?=b)c` matches exactly when
//! `^a` does not, and `^b` and `^c` do.

/// The patterns that together say the same, each with whether it must match. `None` if the pattern
/// has another shape.
pub(crate) fn split(pattern: &str) -> Option<Vec<(bool, String)>> {
    let (mut rest, mut pieces) = (pattern.strip_prefix('^')?, Vec::new());
    while let Some(body) = rest.strip_prefix("(?=").or_else(|| rest.strip_prefix("(?!")) {
        let end = outside_groups(body, ')')?;
        pieces.push((rest.starts_with("(?="), format!("^(?:{})", &body[..end])));
        rest = &body[end + 1..];
    }
    let is_quantified = rest.starts_with(['*', '+', '?', '{']);
    let has_more = ['|', ')'].into_iter().any(|sign| outside_groups(rest, sign).is_some());
    if pieces.is_empty() || is_quantified || has_more {
        return None;
    }
    pieces.push((true, format!("^(?:{rest})")));
    Some(pieces)
}

/// Where `sign` first stands outside every group, class and escape.
fn outside_groups(pattern: &str, sign: char) -> Option<usize> {
    let (mut characters, mut depth, mut in_a_class) = (pattern.char_indices(), 0_usize, false);
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            _ if in_a_class => in_a_class = character != ']',
            _ if depth == 0 && character == sign => return Some(offset),
            '[' => in_a_class = true,
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
