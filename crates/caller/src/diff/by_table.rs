//! Walks two versions along the member table, and judges each member as it is decided there.

use std::collections::{HashMap, VecDeque};

use agent_descriptor_diagnostics::shortened;

use super::{
    moves::{self, Diff, Form, Member, Move, Side, Table},
    notices::{Effect, Notices},
    pairing::At,
};

/// Every message repeats its path, so a longer name in it is cut.
const LONGEST_NAME: usize = 60;

/// One member or entry, in both versions.
struct Pair<'n> {
    old: Side<'n>,
    new: Side<'n>,
    at: At,
    /// Where it is, for people: `offerings[review].inputs`.
    path: String,
    /// Whether it is inside an entry that only the new version has.
    is_in_a_new_entry: bool,
}

pub(super) fn compare(notices: &mut Notices<'_>, table: &Table, old: Side<'_>, new: Side<'_>) {
    let root = Pair { old, new, at: At::default(), path: String::new(), is_in_a_new_entry: false };
    record(notices, table, &root);
}

fn record(notices: &mut Notices<'_>, table: &Table, pair: &Pair<'_>) {
    for member in table.members {
        let (old, new) = (pair.old.member(member), pair.new.member(member));
        if old.read == new.read && old.written == new.written {
            continue;
        }
        let dot = if pair.path.is_empty() { "" } else { "." };
        let inner = Pair {
            old,
            new,
            at: pair.at.member(&format!("/{}", member.name())),
            path: format!("{}{dot}{}", pair.path, member.name()),
            is_in_a_new_entry: pair.is_in_a_new_entry,
        };
        judge(notices, member, member.decided.diff, &inner);
        if !matches!(member.decided.diff, Diff::Wording | Diff::Identity | Diff::Review) {
            descend(notices, member.form, &inner);
        }
    }
}

/// Returns whether it had anything to say.
fn judge(notices: &mut Notices<'_>, member: &Member, decided: Diff, pair: &Pair<'_>) -> bool {
    let (effect, how) = match decided {
        Diff::All(decisions) => {
            let mut is_judged = false;
            for decision in decisions {
                if !is_judged || !matches!(decision, Diff::Review) {
                    is_judged |= judge(notices, member, *decision, pair);
                }
            }
            return is_judged;
        }
        Diff::Review if !pair.is_in_a_new_entry && !moves::is_the_same(pair.old, pair.new) => {
            notices.ask_for_review(&pair.at, pair.new.written.is_some());
            return true;
        }
        // No request was ever made of a new entry, and it can only reach further than nothing did.
        Diff::Breaks(how) if !pair.is_in_a_new_entry => (Effect::Breaks, how),
        Diff::Weakens(how)
            if !pair.is_in_a_new_entry || moves::counts_when_new(how, member.form, pair.new) =>
        {
            (Effect::Weakens, how)
        }
        _ => return false,
    };
    let moves = moves::describe(how, member.form, pair.old, pair.new);
    let is_a_first_statement =
        pair.old.read.is_none() && !pair.is_in_a_new_entry && !matches!(how, Move::Admitted);
    if effect == Effect::Weakens && is_a_first_statement {
        // Silence promised nothing. But a person should see news such as an expiry, or access to write.
        let is_news = !moves.is_empty() && !matches!(member.form, Form::List(_));
        if is_news {
            notices.ask_for_review(&pair.at, true);
        }
        return is_news;
    }
    for what in &moves {
        notices.add(effect, &pair.at, "", format_args!("`{}` {what}", pair.path));
    }
    !moves.is_empty()
}

fn descend(notices: &mut Notices<'_>, form: Form, pair: &Pair<'_>) {
    match form {
        Form::Record(table) => record(notices, table, pair),
        Form::List(Form::Record(table)) if moves::has_a_key(table) => entries(notices, table, pair),
        _ => {}
    }
}

/// Compares each entry of the new list with the old one that has its key, or else with nothing.
fn entries(notices: &mut Notices<'_>, table: &'static Table, pair: &Pair<'_>) {
    // A list that is stated for the first time has gained nothing.
    if pair.old.read.is_none() && !pair.is_in_a_new_entry {
        return;
    }
    let key = |entry: Side<'_>| Some(moves::key(Form::Record(table), entry.readable()?));
    let mut earlier = HashMap::<_, VecDeque<_>>::new();
    for (index, entry) in pair.old.entries().enumerate() {
        earlier.entry(key(entry)).or_default().push_back((index, entry));
    }
    for (index, new) in pair.new.entries().enumerate() {
        let Some(key) = key(new) else { continue };
        let path = format!("{}[{}]", pair.path, shortened(&key, LONGEST_NAME));
        let (old_index, old) = earlier.get_mut(&Some(key)).and_then(VecDeque::pop_front).unzip();
        let at = At {
            old: old_index
                .map_or_else(|| pair.at.old.clone(), |index| format!("{}/{index}", pair.at.old)),
            new: format!("{}/{index}", pair.at.new),
        };
        let is_in_a_new_entry = pair.is_in_a_new_entry || old.is_none();
        record(
            notices,
            table,
            &Pair { old: old.unwrap_or_default(), new, at, path, is_in_a_new_entry },
        );
    }
}
