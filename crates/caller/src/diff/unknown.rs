//! The changes that cannot be judged, because the member is unknown or its value cannot be read.

use std::collections::HashMap;

use agent_descriptor_checker::json::{Node, Object, Pointer, Span};

use super::moves::{self, Form, Side, Table};

/// Each thing that the model does not read, under a number that stands for its place.
type Unread<'n> = Vec<(usize, &'n Node<'n>)>;

/// Numbers places so that the same one has the same number in both versions, whatever the order
/// of their lists. A place is its parent, a name or a key, and how many like it came before.
#[derive(Default)]
struct Places(HashMap<(usize, String, usize), usize>);

impl Places {
    const ROOT: usize = 0;

    fn number(&mut self, parent: usize, step: String, earlier: usize) -> usize {
        let next = self.0.len() + 1;
        *self.0.entry((parent, step, earlier)).or_insert(next)
    }
}

/// One such change.
pub(super) struct Unjudged {
    /// Where it is in the new version, or in the old if it is gone.
    pub(super) pointer: Pointer,
    /// Its bytes in the new version, unless it is gone.
    pub(super) span: Option<Span>,
}

pub(super) fn between(table: &'static Table, old: Side<'_>, new: Side<'_>) -> Vec<Unjudged> {
    let mut places = Places::default();
    let [before, after] = [old, new].map(|side| {
        let mut unread = Unread::new();
        collect(Form::Record(table), side, Places::ROOT, &mut places, &mut unread);
        unread
    });
    let pointer = |side: Side<'_>, node: &Node<'_>| {
        side.written.map(|root| root.pointer_at(node.span().start())).unwrap_or_default()
    };
    let mut gone: HashMap<_, _> = before.iter().copied().collect();
    let changed = after.iter().filter(|(place, node)| gone.remove(place) != Some(*node));
    let mut all: Vec<_> = changed
        .map(|(_, node)| Unjudged { pointer: pointer(new, node), span: Some(node.span()) })
        .collect();
    let gone = before.iter().filter(|(place, _)| gone.contains_key(place));
    all.extend(gone.map(|(_, node)| Unjudged { pointer: pointer(old, node), span: None }));
    all
}

fn collect<'n>(
    form: Form,
    side: Side<'n>,
    place: usize,
    places: &mut Places,
    unread: &mut Unread<'n>,
) {
    let Some(written) = side.written else { return };
    if side.readable().is_none() {
        return unread.push((place, written));
    }
    let members = written.as_object().map(Object::members).unwrap_or_default();
    match form {
        Form::Record(table) => {
            for member in members.iter().filter(|member| !table.names.contains(&member.name())) {
                unread.push((places.number(place, member.name().into(), 0), member.value()));
            }
            // A ceiling that has only its figure is written back as that number.
            let is_an_object = side.read.is_some_and(|read| read.as_object().is_some());
            for member in table.members.iter().filter(|_| is_an_object) {
                let inner = side.member(member);
                if inner.written.is_some() {
                    let place = places.number(place, member.name().into(), 0);
                    collect(member.form, inner, place, places, unread);
                }
            }
        }
        Form::List(entry) => {
            let mut seen = HashMap::<_, usize>::new();
            for inner in side.entries() {
                let key = inner.readable().map(|read| moves::key(*entry, read)).unwrap_or_default();
                let earlier = seen.entry(key.clone()).or_default();
                collect(*entry, inner, places.number(place, key, *earlier), places, unread);
                *earlier += 1;
            }
        }
        _ => {}
    }
}
