//! A member's value, as an AgentDoc's JSON has it.

use agent_descriptor_checker::json::{Member, Node, Object, Value};
use agent_descriptor_model::__private::table::{Form, Look};

/// The value without the `null`s that stand for silence, and without the members that are shown
/// elsewhere or never. A list that lost every entry is silence too.
pub(super) fn written(
    form: Form,
    node: &Node<'static>,
    is_incomplete: &mut bool,
) -> Option<Node<'static>> {
    match node.value() {
        // A checker of AgentDocs would take a property called `score` for a verdict, so that schema travels as text.
        _ if matches!(form, Form::Schema) && has_a_verdict(node) => {
            Some(node.to_canonical().into())
        }
        _ if matches!(form, Form::Schema) => Some(node.clone()),
        Value::Null => None,
        Value::Array(entries) if !entries.is_empty() => {
            let form = if let Form::List(entry) = form { *entry } else { Form::Plain };
            let kept: Vec<_> =
                entries.iter().filter_map(|entry| written(form, entry, is_incomplete)).collect();
            *is_incomplete |= kept.len() < entries.len();
            (!kept.is_empty()).then(|| kept.into())
        }
        Value::Object(object) => {
            let kept = object.members().iter().filter_map(|member| {
                let value = written(inner(form, member.name())?, member.value(), is_incomplete)?;
                Some((member.name().to_owned(), value))
            });
            Some(without_verdicts(kept.collect()))
        }
        _ => Some(node.clone()),
    }
}

/// The form of an object's member, if the member travels inside that object.
fn inner(form: Form, name: &str) -> Option<Form> {
    let member = match form {
        Form::Map(entry) => return Some(*entry),
        Form::Record(table) => table.member(name),
        _ => None,
    };
    let Some(member) = member else { return Some(Form::Plain) };
    let shown = &member.decided.shown;
    (shown.home.is_none() && !matches!(shown.look, Look::Never)).then_some(member.form)
}

/// An author may call a setting `score`, which as a key would read as our verdict on the agent. Such an
/// object is written as a list of names and values.
fn without_verdicts(object: Object<'static>) -> Node<'static> {
    if !object.members().iter().any(|member| is_a_grade(member) || claims_enforcement(member)) {
        return object.into();
    }
    let pair = |member: &Member<'static>| {
        let named = Object::new().with("name", member.name().to_owned());
        named.with("value", member.value().clone()).into()
    };
    object.members().iter().map(pair).collect::<Vec<_>>().into()
}

fn has_a_verdict(node: &Node<'_>) -> bool {
    let is_one = |member: &Member<'_>| {
        is_a_grade(member) || claims_enforcement(member) || has_a_verdict(member.value())
    };
    node.as_object().is_some_and(|object| object.members().iter().any(is_one))
        || node.as_array().is_some_and(|entries| entries.iter().any(has_a_verdict))
}

/// Whether a member reads as a summary grade of the agent.
pub(crate) fn is_a_grade(member: &Member<'_>) -> bool {
    const LAST_WORDS: [&str; 7] = ["score", "rating", "grade", "badge", "tier", "rank", "stars"];
    const WHOLE: [&str; 5] = ["badges", "trust", "trust_label", "trust_level", "trust_mark"];
    let name = member.name().to_lowercase();
    // A quoted clause of a SoW has one of these, and it grades the clause.
    if name == "grade"
        && matches!(member.value().as_str(), Some("enforced" | "evidence" | "recorded"))
    {
        return false;
    }
    let last_word = name.rsplit('_').next().unwrap_or_default();
    LAST_WORDS.contains(&last_word) || WHOLE.contains(&name.as_str())
}

/// Whether a member presents the object that holds it as enforced.
pub(crate) fn claims_enforcement(member: &Member<'_>) -> bool {
    member.name() == "enforced" && member.value().as_bool() == Some(true)
}
