//! Members that say nothing, because no reader looks for them where they stand.

use std::{collections::HashMap, sync::LazyLock};

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Member, Node, Value};
use agent_descriptor_model::{Descriptor, Promise};

use super::table::{self, Form, Table};

declare_rules! {
    /// A member that the standard knows stands at another level than its own.
    ///
    /// Readers ignore it there, so what it says is lost. Names that many objects have are passed over.
    ///
    /// Example: `"data_use": {"no_training": true}`
    ///
    /// Use instead: `"data_use": {"promises": {"no_training": true}}`
    ///
    /// Fix: moves it. That is unsafe if the member promises or grants something, or if it moves outwards and
    /// so speaks for more.
    pub(super) MEMBER_MISPLACED("member-misplaced", "6.2", Warning, Decides::Never)
        => "move it to where readers look for it";

    /// A member is unknown. This rule is off unless it is given a level.
    ///
    /// The format allows such members, and every reader ignores them.
    ///
    /// Example: a top-level `motto`.
    ///
    /// Use instead: a member of the standard, if one says the same.
    pub MEMBER_UNKNOWN("member-unknown", "6.2", Warning, Decides::Never)
        => "remove it, unless a reader that you know of looks for it";
}

/// Members whose name says too little about where they belong.
const COMMON: [&str; 34] = [
    "about",
    "access",
    "by",
    "command",
    "contract",
    "cost",
    "count",
    "currency",
    "description",
    "digest",
    "does",
    "domain",
    "every",
    "file",
    "for",
    "format",
    "id",
    "in",
    "kind",
    "label",
    "level",
    "model",
    "name",
    "needs",
    "price",
    "purpose",
    "read_only",
    "role",
    "schema",
    "service",
    "text",
    "type",
    "url",
    "when",
];

/// Misplaced members that have a rule of their own, by the object that has them.
const REPORTED_ELSEWHERE: [(&str, &[&str]); 4] = [
    ("Descriptor", &["scope"]),
    ("Offering", &["data_use"]),
    ("Step", &["steps"]),
    ("Setting", &["min", "max", "step"]),
];

/// Stands for each entry of a list, in a path.
const ENTRY: &str = "[]";

type Path = Vec<&'static str>;

/// For each name, the path of each object that has such a member, and the member's form there.
type Homes = HashMap<&'static str, Vec<(Path, Form)>>;

static HOMES: LazyLock<Homes> = LazyLock::new(|| {
    fn collect(form: Form, path: &mut Path, homes: &mut Homes) {
        let inner: Vec<_> = match form {
            Form::List(entry) => vec![(ENTRY, *entry)],
            Form::Record(table) => {
                let current = table.members.iter().filter(|member| member.decided.until.is_none());
                current.map(|member| (member.name(), member.form)).collect()
            }
            _ => return,
        };
        for (step, form) in inner {
            homes.entry(step).or_default().push((path.clone(), form));
            path.push(step);
            collect(form, path, homes);
            path.pop();
        }
    }
    let mut homes = HashMap::new();
    collect(Form::Record(table::of::<Descriptor>()), &mut Path::new(), &mut homes);
    homes.extend(
        Promise::WORDS
            .iter()
            .map(|promise| (*promise, vec![(vec!["data_use", "promises"], Form::Plain)])),
    );
    homes.retain(|name, _| *name != ENTRY && !COMMON.contains(name));
    homes
});

/// Whether a value could be meant for a member of this form.
fn fits(form: Form, value: &Node<'_>) -> bool {
    match (form, value.as_object()) {
        (Form::Word(words), _) => value.as_str().is_some_and(|word| words.contains(&word)),
        (Form::List(_), _) => value.as_array().is_some(),
        (Form::Record(table), Some(object)) => {
            object.members().iter().any(|member| table.names.contains(&member.name()))
        }
        // A ceiling may be a bare number.
        (Form::Record(table), None) => table.names.contains(&"most") && value.as_number().is_some(),
        (Form::Map(_), object) => object.is_some(),
        // `promises` is read whole, and so has no table.
        (_, Some(object)) => {
            object.members().iter().any(|member| Promise::WORDS.contains(&member.name()))
        }
        (_, None) => value.as_array().is_none(),
    }
}

pub(crate) fn check(lists_unknown: bool, findings: &mut Findings<'_>) {
    let root = findings.root();
    let mut walk = Walk { lists_unknown, path: Path::new(), holders: Vec::new(), findings };
    walk.value(Form::Record(table::of::<Descriptor>()), root);
}

struct Walk<'f, 'd> {
    lists_unknown: bool,
    path: Path,
    /// The value in which each step of the path is taken.
    holders: Vec<&'d Node<'d>>,
    findings: &'f mut Findings<'d>,
}

impl<'d> Walk<'_, 'd> {
    fn value(&mut self, form: Form, node: &'d Node<'d>) {
        self.holders.push(node);
        match (form, node.as_array(), node.as_object()) {
            (Form::List(entry), Some(entries), _) if entry.table().is_some() => {
                for inner in entries {
                    self.step(ENTRY, *entry, inner);
                }
            }
            (Form::Map(entry), _, Some(object)) => {
                object.members().iter().for_each(|member| self.step(ENTRY, *entry, member.value()));
            }
            (Form::Record(table), _, Some(object)) => {
                for member in object.members() {
                    let (name, value) = (member.name(), member.value());
                    if !table.names.contains(&name) {
                        self.unknown(table, node, member);
                    } else if matches!(value.value(), Value::Array(_) | Value::Object(_))
                        && let Some(known) = table.member(name)
                        && known.form.table().is_some()
                    {
                        self.step(known.name(), known.form, value);
                    }
                }
            }
            _ => {}
        }
        self.holders.pop();
    }

    fn step(&mut self, step: &'static str, form: Form, node: &'d Node<'d>) {
        self.path.push(step);
        self.value(form, node);
        self.path.pop();
    }

    fn unknown(&mut self, table: &Table, object: &Node<'_>, member: &Member<'_>) {
        let name = member.name();
        let has_its_own_rule = REPORTED_ELSEWHERE
            .iter()
            .any(|(owner, names)| *owner == table.type_name && names.contains(&name));
        let shared = |home: &Path| home.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
        // A home far from here is more likely a chance likeness.
        let is_near = |home: &&Path| {
            let depth = |steps: &[&str]| steps.iter().filter(|step| **step != ENTRY).count();
            let (up, down) = (depth(&self.path[shared(home)..]), depth(&home[shared(home)..]));
            up == 0 && down <= 2 || up + down <= 2
        };
        let homes = HOMES
            .get(name)
            .into_iter()
            .flatten()
            .filter(|(_, form)| !has_its_own_rule && fits(*form, member.value()))
            .map(|(home, _)| home)
            .filter(is_near);
        let Some(home) = homes.min_by_key(|home| self.path.len() + home.len() - 2 * shared(home))
        else {
            if self.lists_unknown {
                let message = format!("{} is not a member of the {}", quoted(name), table.noun);
                self.findings.report(&MEMBER_UNKNOWN, member, message);
            }
            return;
        };
        let place = match home.join(".").replace(".[]", "[]") {
            place if place.is_empty() => "at the top level".into(),
            place => format!("in `{place}`"),
        };
        let (base, is_outwards) = (self.holders[shared(home)], shared(home) < self.path.len());
        let rest: Vec<_> = home[shared(home)..].iter().copied().chain([name]).collect();
        self.findings
            .report(
                &MEMBER_MISPLACED,
                member,
                format_args!("`{name}` is ignored in the {}", table.noun),
            )
            .help(format_args!("it belongs {place}"))
            .fix(|document| {
                let value = document.source(member.value().span());
                let moved = (!rest.contains(&ENTRY))
                    .then(|| document.relocate((object, member), (base, &rest), value))??;
                // A new object around it would be a statement of its own.
                let makes_a_claim = rest.iter().rev().skip(1).any(|object| *object != "run_config");
                Some(moved.unsafe_if(is_outwards || makes_a_claim))
            });
    }
}
