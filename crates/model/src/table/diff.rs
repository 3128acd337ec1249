//! What a change to a member means to a caller.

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
    /// After this change, a requirement that was met may fail. Silence meets none, so a first statement
    /// weakens nothing.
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
    /// A list gains this word.
    Gains(&'static str),
    /// A list gains an entry, a flag is turned on, a word is a later one of its vocabulary, or any of
    /// them is no longer stated in full. It counts in a new entry too.
    Widened,
    /// As `Widened`, for a list that says nothing while it is empty.
    Spread,
    /// As `Widened`, for a flag whose being on is always news. Here a first statement counts too.
    Admitted,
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
    /// It is now this word.
    Becomes(&'static str),
    /// A limit is lower, or a time earlier. Silence is no limit.
    Lowered,
    /// A limit is higher. Silence is no limit.
    Raised,
    /// It is an earlier word of its vocabulary. Silence comes before them all.
    Lessened,
}
