//! Turns what the model could not read into findings.

use agent_descriptor_diagnostics::{Findings, Rule, declare_rules, listed, quoted};
use agent_descriptor_json::Node;
use agent_descriptor_model::{Descriptor, Edition, Fault, Problem};

use super::{remedies, stray, table::BadValue, tools};

declare_rules! {
    /// The document is not a JSON object.
    ///
    /// A Descriptor describes one agent, and is one object.
    ///
    /// Example: a list of Descriptors in one file.
    ///
    /// Use instead: a file for each, or one a line in a `.jsonl` file.
    NOT_AN_OBJECT("not-an-object", "6.2", Error, Decides::Always)
        => "put one JSON object in the file";

    /// `format`, `agent_version` or `does` is absent, blank or not a string.
    ///
    /// Every Descriptor has these three, draft or bound.
    ///
    /// Example: `"agent_version": 2`
    ///
    /// Use instead: `"agent_version": "2"`
    ///
    /// Fix: quotes a version that is a number.
    pub REQUIRED_MEMBER("required-member", "6.2", Error, Decides::Always)
        => "state it as a string that is not blank";

    /// `format` names another format.
    ///
    /// No rule here can be assumed to hold for a format that this tool does not know.
    ///
    /// Example: `"format": "agent-descriptor-v2"`
    ///
    /// Use instead: `"format": "agent-descriptor-v1"`
    ///
    /// Fix: corrects a slip of one letter, and never the version.
    pub FORMAT_UNKNOWN("format-unknown", "6.2", Error, Decides::Always)
        => "use `agent-descriptor-v1`";

    /// `subject` is present without a string `id`.
    ///
    /// Such a document is neither a draft nor bound.
    ///
    /// Example: `"subject": {"handle": "sorter"}`
    ///
    /// Use instead: no `subject` in a draft; `sign` fills it in.
    pub(crate) SUBJECT_INVALID("subject-invalid", "6.2", Error, Decides::Always)
        => "leave `subject` out of a draft; signing fills it in";

    /// An offering has no `id` or no `name`.
    ///
    /// Requests, cards and contracts all refer to an offering by these.
    ///
    /// Example: `"offerings": [{"name": "Sort"}]`
    ///
    /// Use instead: `"offerings": [{"id": "sort", "name": "Sort"}]`
    OFFERING_UNNAMED("offering-unnamed", "6.2", Error, Decides::Always)
        => "give each offering a string `id` and `name`";

    /// An input or output has no `name`.
    ///
    /// A caller could not say which one it is sending or asking for.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": ["text"]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "letter", "kind": "text"}]}]`
    INPUT_OUTPUT_UNNAMED("input-output-unnamed", "6.2", Error, Decides::Always)
        => "write each as an object with a `name` and a `kind`";

    /// An input's or output's `kind` is absent, or is neither a media type nor a value kind.
    ///
    /// Callers check what they send against the kind. Media types ignore case and may have parameters,
    /// but no wildcard; the four value kinds are exact.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "scan", "kind": "pdf"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "scan", "kind": "application/pdf"}]}]`
    ///
    /// Fix: writes the media type for an extension. Any other guess is unsafe.
    KIND_INVALID("kind-invalid", "6.3", Error, Decides::Always)
        => "use a media type for a file, or `text`, `identifier`, `url` or `document`";

    /// A media type's first half is not one that IANA registers.
    ///
    /// It is well formed, so it is kept, but no file will be of that type.
    ///
    /// Example: `"default_input_modes": ["aplication/pdf"]`
    ///
    /// Use instead: `"default_input_modes": ["application/pdf"]`
    ///
    /// Fix: writes the nearest registered type, which is unsafe.
    pub(super) MEDIA_TYPE_UNREGISTERED("media-type-unregistered", "6.3", Warning, Decides::Never)
        => "start it with `application`, `text`, `image`, `audio`, `video` or another registered \
            type";

    /// A setting lacks its `name`, `kind` or `default`, or a named run config its `name` or `settings`.
    ///
    /// Without them no layer's value can be resolved.
    ///
    /// Example: `"run_config": {"settings": [{"name": "pages", "default": 9}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "pages", "kind": "rule", "default": 9}]}`
    ///
    /// Fix: corrects a `kind` that is one letter off.
    SETTING_INCOMPLETE("setting-incomplete", "6.2", Error, Decides::Always)
        => "give a setting its `name`, `kind` and `default`, and a named run config its `name` and \
            `settings`";

    /// An optional member has the wrong type, or a value outside its vocabulary.
    ///
    /// A consumer must read it as not stated, so the operator has not said what they meant to.
    ///
    /// Example: `"interaction": "Service"`
    ///
    /// Use instead: `"interaction": "service"`
    ///
    /// Fix: corrects a word that is one letter off, or a value of the wrong type such as `"true"`.
    pub MEMBER_UNREADABLE("member-unreadable", "6.4", Warning, Decides::Never)
        => "write a value of the member's type and vocabulary, or leave the member out";

    /// A member of edition 0.42 that must be well formed is not.
    ///
    /// It is missing, of the wrong type, or a word outside a closed list. No reader rounds it to a known
    /// word: an unknown `scope` or `focus` makes the offering `open-ended`, one unknown word voids all of
    /// `authority`, and any other is read as not stated.
    ///
    /// Example: `"acts_for": "everyone"`
    ///
    /// Use instead: `"acts_for": "anyone"`
    ///
    /// Fix: corrects a word that is one letter off, or a value of the wrong type such as `"true"`.
    pub MEMBER_INVALID("member-invalid", "6.2 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "write a value of the member's type and vocabulary";

    /// Part of `data_use`, `compliance` or `reporting` is unreadable, so all of it is dropped.
    ///
    /// Half of a privacy claim would mislead more than none.
    ///
    /// Example: `"data_use": {"promises": {"no_training": true, "no_human_reading": false}}`
    ///
    /// Use instead: `"data_use": {"promises": {"no_training": true}}`
    ///
    /// Fix: corrects a word that is one letter off, or a value of the wrong type such as `"true"`. That
    /// is unsafe, because it puts the declaration in force.
    pub DECLARATION_DROPPED("declaration-dropped", "6.9", Warning, Decides::Never)
        => "make each part readable; until then consumers see none of this declaration";

    /// An unknown member is one slip from a known member that is absent.
    ///
    /// Consumers ignore unknown members, so a misspelt one silently states nothing.
    ///
    /// Example: `"hostedIn": ["de"]`
    ///
    /// Use instead: `"hosted_in": ["de"]`
    ///
    /// Fix: renames it. That is unsafe if the name could be another word, or if the member promises or grants
    /// something.
    pub MEMBER_MISSPELT("member-misspelt", "6.2", Warning, Decides::Never)
        => "write the known member's name";

    /// `via` names a grant mechanism that Agent SoW does not define.
    ///
    /// The word is kept, but a caller may not know how to make such a grant.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url", "via": "oauth2"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url", "via": "oauth"}]}]`
    ///
    /// Fix: corrects a word that is one letter off, which is unsafe.
    pub(super) VIA_UNKNOWN("via-unknown", "6.2", Warning, Decides::Never)
        => "use a defined mechanism";
}

/// The typed view, if the document is an object.
pub(crate) fn read(lists_unknown: bool, findings: &mut Findings<'_>) -> Option<Descriptor> {
    let root = findings.root();
    let reading = Descriptor::read_under(findings.edition(), root);
    for problem in &reading.problems {
        report(rule_for(problem, root), problem, findings);
    }
    if reading.has_unknown_members {
        stray::check(lists_unknown, findings);
    }
    reading.value
}

/// The rule for a problem that is a mere warning in a Descriptor and in a projection alike.
pub(crate) fn warning_in_any_format(problem: &Problem) -> Option<&'static Rule> {
    match problem.fault {
        Fault::Misspelt { .. } => Some(&MEMBER_MISSPELT),
        Fault::UnregisteredType { .. } => Some(&MEDIA_TYPE_UNREGISTERED),
        _ => problem.drops.map(|_| &DECLARATION_DROPPED),
    }
}

fn rule_for(problem: &Problem, root: &Node<'_>) -> &'static Rule {
    // A `trial` is dropped whole, and must be well formed too.
    let is_a_dropped_must = problem.rule == BadValue::Must && problem.drops.is_some();
    if let Some(warning) = warning_in_any_format(problem).filter(|_| !is_a_dropped_must) {
        return warning;
    }
    let names_a_format = || root.text("format").is_some_and(|format| !format.trim().is_empty());
    match (problem.rule, &problem.fault) {
        (_, Fault::Unfamiliar { .. }) => &VIA_UNKNOWN,
        (BadValue::Format, Fault::NotARecord { .. }) => &NOT_AN_OBJECT,
        (BadValue::Format, _) if names_a_format() => &FORMAT_UNKNOWN,
        (BadValue::Format | BadValue::Required, _) => &REQUIRED_MEMBER,
        (BadValue::Subject, _) => &SUBJECT_INVALID,
        (BadValue::OfferingName, _) => &OFFERING_UNNAMED,
        (BadValue::InputOutputName, _) => &INPUT_OUTPUT_UNNAMED,
        (BadValue::Kind, _) => &KIND_INVALID,
        (BadValue::Setting, _) => &SETTING_INCOMPLETE,
        (BadValue::Schema, _) => &tools::JSON_SCHEMA_INVALID,
        (BadValue::Must, _) => &MEMBER_INVALID,
        (BadValue::Unreadable, _) => &MEMBER_UNREADABLE,
    }
}

/// Words one of the model's problems as a finding of `rule`.
pub(crate) fn report(rule: &'static Rule, problem: &Problem, findings: &mut Findings<'_>) {
    let Problem { record, member, span, .. } = *problem;
    let source = findings.document().bytes().get(span.range()).unwrap_or_default();
    // Only a string is shown: an object or a list could hold a secret under a secret's name.
    let value = || match source.starts_with(b"\"").then(|| agent_descriptor_json::parse(source)) {
        Some(Ok(node)) => quoted(node.as_str().unwrap_or_default()),
        _ => "the value".to_owned(),
    };
    let choose = |words: &[&str], nearest: Option<&str>| match (words, nearest) {
        ([only], _) => format!("use `{only}`"),
        (_, Some(nearest)) => format!("did you mean `{nearest}`? The values are {}", listed(words)),
        _ => format!("use one of {}", listed(words)),
    };
    let (message, help) = match &problem.fault {
        Fault::Missing { .. } if problem.rule == BadValue::Format => (
            "the document has no `format`".into(),
            Some(if is_like_a_card(findings.root()) {
                "this looks like an A2A card; check it as a card, or import it as a draft".into()
            } else {
                "add `\"format\": \"agent-descriptor-v1\"`".into()
            }),
        ),
        Fault::Missing { .. } if *rule == KIND_INVALID => {
            (format!("the {record} has no `{member}`"), None)
        }
        Fault::Missing { shape } => (
            format!("the {record} has no `{member}`"),
            Some(format!("add `\"{member}\": {shape}`")),
        ),
        Fault::Blank => {
            let is_of_its_own = [&REQUIRED_MEMBER, &SUBJECT_INVALID, &KIND_INVALID].contains(&rule);
            (
                format!("`{member}` is blank"),
                (!is_of_its_own).then(|| "write some text between the quotes".into()),
            )
        }
        Fault::WrongType { expected, found } => (
            format!("`{member}` has {found} where {expected} belongs"),
            Some(format!("write {expected} here")),
        ),
        Fault::NotARecord { record, found } => {
            let is_general =
                [&MEMBER_UNREADABLE, &MEMBER_INVALID, &DECLARATION_DROPPED].contains(&rule);
            (
                format!("the {record} is {found}, not an object"),
                is_general.then(|| "write its members between `{` and `}`".into()),
            )
        }
        Fault::OutsideVocabulary { words, nearest } | Fault::Unfamiliar { words, nearest } => (
            format!("{} is not a known value of `{member}`", value()),
            Some(choose(words, *nearest)),
        ),
        Fault::UnregisteredType { nearest } => (
            format!("{} does not start with a registered type", value()),
            nearest.map(|nearest| format!("did you mean `{nearest}/`?")),
        ),
        Fault::Kind(error) => (
            format!("{} is not valid in `{member}`: {error}", value()),
            error.suggestion().map(|kind| format!("use `{kind}`")),
        ),
        Fault::Invalid { expected } if member.is_empty() => {
            (format!("the document must have {expected}"), None)
        }
        Fault::Invalid { expected } => (
            format!("{} is not valid in `{member}`", value()),
            Some(format!("expected {expected}")),
        ),
        Fault::Misspelt { known } => (
            format!("{} is not a member of the {record}", value()),
            Some(format!("did you mean `{known}`?")),
        ),
        Fault::Unknown { known } => (
            format!("{} is not a member of the {record}", value()),
            Some(format!("its members are {}", listed(*known))),
        ),
        _ => (format!("`{member}` cannot be read"), None),
    };
    let consequence = match problem.drops {
        Some(declaration) => format!(", so all of `{declaration}` is dropped"),
        None if *rule == MEMBER_UNREADABLE => ", so it is read as not stated".into(),
        None if *rule == MEMBER_INVALID && record == "offering" => match member {
            "scope" | "focus" => ", so the offering is read as `open-ended`".into(),
            "authority" => ", so the whole list is read as not stated".into(),
            _ => String::new(),
        },
        None => String::new(),
    };
    let reported = findings.report(rule, span, format_args!("{message}{consequence}"));
    let reported = reported.fix(|document| remedies::for_problem(problem, document));
    if let Some(help) = help {
        reported.help(help);
    }
}

/// A card is often named `agent.json` too.
fn is_like_a_card(root: &Node<'_>) -> bool {
    ["name", "capabilities", "skills"].iter().all(|member| root.get(member).is_some())
}
