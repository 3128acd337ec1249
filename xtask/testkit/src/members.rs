//! Changes each member of a Descriptor in turn, so that a test can hold a crate to the member table.

use std::{collections::BTreeMap, sync::LazyLock};

pub use agent_descriptor_checker::model::__private::table::{Diff, Look, Member};
use agent_descriptor_checker::{
    Conforming, Options, json,
    model::{
        __private::table::{self, Form},
        Descriptor, NamedConfig,
    },
};
use serde_json::{Value, json};

/// A draft that states every member that can stand in one.
pub const EVERY_MEMBER: &str = include_str!("every_member.json");

/// The members that no variant of a conforming draft can change alone: those that need a key, that
/// exclude or depend on another, that hold a URL where a Descriptor may not, or that change only
/// through the members inside them.
const LEFT_OUT: &[&str] = &[
    "Descriptor.format",
    "Descriptor.handling_ref",
    "Descriptor.standing",
    "Descriptor.subject",
    "MoneyCeiling.most",
    "Price.meter",
    "Price.model",
    "Price.per",
    "Price.period",
    "Price.size",
    "Price.tiers",
    "Scheme.flows",
    "Scheme.openIdConnectUrl",
    "Scheme.transport",
    "Setting.multiple",
    "Shape.fleet",
    "StepPrice.id",
    "StepPrice.price",
    "Trial.limits",
    "View.for",
];

/// One member of the table, and conforming Descriptors that differ from the original in it alone.
#[derive(Debug)]
pub struct Varied {
    /// `Type.member`.
    pub name: String,
    pub variants: Vec<Variant>,
}

#[derive(Debug)]
pub struct Variant {
    /// The members that lead to the one that differs, which is the last.
    pub path: Vec<&'static Member>,
    pub pointer: String,
    pub descriptor: Conforming,
}

pub fn original() -> Conforming {
    static ORIGINAL: LazyLock<Conforming> =
        LazyLock::new(|| Conforming::check(EVERY_MEMBER, &Options::new()).unwrap());
    ORIGINAL.clone()
}

/// Every member of the table. It panics at one that [`EVERY_MEMBER`] lacks, or that cannot be varied.
pub fn each_varied() -> Vec<Varied> {
    let root: Value = serde_json::from_str(EVERY_MEMBER).unwrap();
    let mut found = BTreeMap::new();
    vary(&root, Form::Record(table::of::<Descriptor>()), "", &[], &mut found);
    found.retain(|name, _| !LEFT_OUT.contains(&name.as_str()));
    let lacking: Vec<_> =
        found.iter().filter(|(_, all)| all.is_empty()).map(|(name, _)| name).collect();
    assert!(
        lacking.is_empty(),
        "add these to every_member.json, so that they can vary: {lacking:?}"
    );
    found.into_iter().map(|(name, variants)| Varied { name, variants }).collect()
}

fn vary(
    root: &Value,
    form: Form,
    pointer: &str,
    path: &[&'static Member],
    found: &mut BTreeMap<String, Vec<Variant>>,
) {
    match (form, root.pointer(pointer)) {
        (Form::List(entry), Some(Value::Array(entries))) => {
            for index in 0..entries.len() {
                vary(root, *entry, &format!("{pointer}/{index}"), path, found);
            }
        }
        (Form::Map(entry), Some(Value::Object(entries))) => {
            for name in entries.keys() {
                vary(root, *entry, &format!("{pointer}/{name}"), path, found);
            }
        }
        (Form::Record(table), Some(Value::Object(object))) => {
            for member in table.members {
                let (inner, path) =
                    (format!("{pointer}/{}", member.name()), [path, &[member]].concat());
                let variants =
                    found.entry(format!("{}.{}", table.type_name, member.name())).or_default();
                let values = object.get(member.name()).map(|value| others(value, member.form));
                for value in values.into_iter().flatten() {
                    let Some(descriptor) = with(root, pointer, member.name(), value) else {
                        continue;
                    };
                    variants.push(Variant {
                        path: path.clone(),
                        pointer: inner.clone(),
                        descriptor,
                    });
                }
                vary(root, member.form, &inner, &path, found);
            }
        }
        _ => {}
    }
}

/// Other values for a member. `None` leaves it out.
fn others(value: &Value, form: Form) -> Vec<Option<Value>> {
    let others = match (value, form) {
        (_, Form::Word(words)) => words.iter().map(|word| json!(word)).collect(),
        (Value::String(text), _) => {
            vec![
                json!(format!("{text}x")),
                json!("text/csv"),
                json!("2098-01-01"),
                json!("PT2H"),
                json!("USD"),
                json!("A".repeat(43)),
                json!(format!("sha256:{}", "0".repeat(64))),
            ]
        }
        (Value::Bool(flag), _) => vec![json!(!flag)],
        (Value::Number(number), _) => vec![json!(number.as_f64().unwrap() + 1.0)],
        (Value::Array(entries), _) => {
            let without = |index| json!([&entries[..index], &entries[index + 1..]].concat());
            (0..entries.len()).map(without).chain([json!([])]).collect()
        }
        _ => vec![json!({})],
    };
    others.into_iter().filter(|other| other != value).map(Some).chain([None]).collect()
}

/// The Descriptor with another value for one member, if the model can still read all of it.
fn with(root: &Value, parent: &str, name: &str, value: Option<Value>) -> Option<Conforming> {
    let mut root = root.clone();
    let object = root.pointer_mut(parent)?.as_object_mut()?;
    let is_removed = value.is_none();
    match value {
        Some(value) => object.insert(name.into(), value),
        None => object.remove(name),
    };
    let named = root.pointer_mut("/run_config/named").and_then(Value::as_array_mut);
    for entry in named.into_iter().flatten() {
        let digest = NamedConfig::digest_of(json::to_node(entry).ok()?.as_object()?);
        // The digest has two spellings, and the other is its only other value.
        entry["digest"] =
            if name == "digest" && is_removed { digest.to_hex() } else { digest.to_string() }
                .into();
    }
    let text = root.to_string();
    let reading = Descriptor::read(&json::parse(text.as_bytes()).ok()?);
    let varied =
        Conforming::check(text, &Options::new()).ok().filter(|_| reading.problems.is_empty())?;
    (varied.descriptor() != original().descriptor()).then_some(varied)
}
