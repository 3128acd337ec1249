//! What a change to a member means to a caller.

use std::cmp::Ordering;

use agent_descriptor_json::Node;

use crate::Expiry;

/// How `diff` judges a change to a member. Where the value is an object, or a list of objects that
/// have a [`Key`](Self::Key), the members inside it are judged too.
#[derive(Clone, Copy, Debug)]
pub enum Diff {
    /// Nothing is decided.
    Undecided,
    /// It is there for people, or for finding the agent. No change, inside it either, matters to a caller.
    Wording,
    /// It says which document this is, and succession judges it.
    Identity,
    /// It tells one entry of a list from the others.
    Key,
    /// Only the members inside it matter.
    Within,
    /// After this change, a request that fitted may fail or get something else back.
    Breaks(Move),
    /// After this change, a requirement that was met may fail.
    Weakens(Move),
    /// It is judged together with its neighbours, by code in `caller`.
    InCode,
    /// A change may matter, and only a person can tell. In `All`, it takes what the others leave.
    Review,
    /// Each of these.
    All(&'static [Diff]),
}

/// A way in which a value changes.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// A list loses an entry. Silence has none.
    Lost,
    /// A list loses an entry, and is still stated.
    Shortened,
    /// A list that limits is newly stated, loses an entry, or can no longer be read.
    Narrowed,
    /// A list gains this word.
    Gains(&'static str),
    /// A list gains an entry, a flag is turned on, a word is a later one of its vocabulary, or any of
    /// them is no longer stated in full. It counts in a new entry too.
    Widened,
    /// A word is a later one of its vocabulary, or no longer stated.
    Heightened,
    /// It was stated, and is now something else or silent.
    Replaced,
    /// It was this word, and no longer is.
    Ceases(&'static str),
    /// A flag was on, and is now off or silent.
    TurnedOff,
    /// It is no longer stated.
    Silenced,
    /// It differs in any way.
    Changed,
    /// It is now this word.
    Becomes(&'static str),
    /// A limit is lower, or a time earlier. Silence is no limit.
    Lowered,
    /// A limit is higher. Silence is no limit.
    Raised,
    /// It is an earlier word of its vocabulary. Silence comes before them all.
    Lessened,
}

/// Orders two limits as the model writes them: numbers, ceilings, amounts of money or times. Silence is no
/// limit, and so above them all. Amounts in two currencies have no order.
pub fn compare_limits(a: Option<&Node<'_>>, b: Option<&Node<'_>>) -> Option<Ordering> {
    let (Some(a), Some(b)) = (a, b) else { return Some(a.is_none().cmp(&b.is_none())) };
    if let Some((a, b)) = a.as_str().zip(b.as_str()) {
        return Some(Expiry::new(a)?.last_moment().cmp(&Expiry::new(b)?.last_moment()));
    }
    let [(a, currency), (b, other_currency)] = [amount(a)?, amount(b)?];
    a.partial_cmp(&b).filter(|_| currency == other_currency)
}

/// The figure of a plain number or a ceiling, and its currency if it is money.
fn amount<'n>(limit: &'n Node<'_>) -> Option<(f64, Option<&'n str>)> {
    let most = limit.get("most").unwrap_or(limit);
    let figure = most.get("amount_micro").unwrap_or(most);
    Some((figure.as_number()?.as_f64(), most.text("currency")))
}
