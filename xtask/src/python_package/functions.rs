//! `_operations.py`: a function for each operation.

use std::{collections::BTreeSet, fmt::Write};

use serde_json::Value;

use super::notation::{
    BYTES, Direction, Member, Module, annotation, description, docstring, import, members,
    optional, reference, wrapped,
};

const OPENING: &str = r#""""A function for each pure operation."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from ._call import ANY, Document, JsonFile, Unpinned, as_file, as_inputs, call, each, pin
"#;

/// The operations whose function returns one member of the answer: its attribute and its type.
const ONE_MEMBER: [(&str, &str, &str); 11] = [
    ("canonical", "document", "bytes"),
    ("digest", "digest", "str"),
    ("explain", "text", "str"),
    ("fits-schema", "valid", "bool"),
    ("preview-page", "document.decode()", "str"),
    ("read", "document", "dict[str, Any] | None"),
    ("recognize", "kind", "str | None"),
    ("revoke", "document", "bytes"),
    ("show", "document.decode()", "str"),
    ("sign", "document", "bytes"),
    ("signature", "sig", "str"),
];

/// The documents that nobody signs or digests, which may therefore be given as objects.
const FILES: [&str; 6] = ["deployment", "handling", "jwk", "layers", "request", "requirements"];

/// The arguments that may be left out, and may not be `None`.
const PINS: [&str; 2] = ["digest", "subject"];

/// The optional arguments that may be given by position, as all required ones may.
const BY_POSITION: [&str; 3] = ["deployment", "inputs", "offering"];

pub(super) fn module(schema: &Value, types: &BTreeSet<String>) -> Module {
    let (mut source, mut names) = (String::new(), BTreeSet::new());
    // `keygen` is written by hand, since it supplies the randomness.
    for operation in members(schema).filter(|operation| operation.name != "keygen") {
        let function = Function::of(&operation, &schema["$defs"]);
        let name = match operation.name {
            "key" | "kind" => format!("parse_{}", operation.name),
            name => name.replace('-', "_"),
        };
        let one_member = ONE_MEMBER.iter().find(|(name, ..)| *name == operation.name);
        source += &function.write(&name, "", one_member.map(|(_, member, of)| (*member, *of)));
        if name == "sign" {
            let remark = " Unlike `sign`, it also returns the warnings.";
            source += &function.write("sign_with_report", remark, None);
            names.insert("sign_with_report".into());
        }
        names.insert(name);
    }
    let code = source.split("\"\"\"").step_by(2);
    let words: BTreeSet<_> =
        code.flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric())).collect();
    let used = types.iter().map(String::as_str).filter(|name| words.contains(name));
    Module { source: [OPENING, &import("_types", used), &source].concat(), names }
}

struct Function<'s> {
    operation: &'s str,
    about: &'s str,
    answer: &'s str,
    may_be_refused: bool,
    parameters: Vec<Parameter<'s>>,
}

impl<'s> Function<'s> {
    fn of(operation: &Member<'s>, definitions: &'s Value) -> Self {
        let parts = &operation.schema["properties"];
        let request = &definitions[reference(&parts["request"]).unwrap_or_default()];
        let mut parameters: Vec<_> = members(request).map(Parameter).collect();
        parameters.sort_by_key(|parameter| (!parameter.0.is_required, !parameter.is_positional()));
        Self {
            operation: operation.name,
            about: description(operation.schema),
            answer: reference(&parts["answer"]).unwrap_or_default(),
            may_be_refused: parts.get("refusal").is_some(),
            parameters,
        }
    }

    fn write(&self, name: &str, remark: &str, one_member: Option<(&str, &str)>) -> String {
        let Self { operation, answer, .. } = self;
        let (mut signature, mut documents, mut arguments) = <(String, String, String)>::default();
        let mut sections = "    Args:\n".to_owned();
        let first_keyword = self.parameters.iter().position(|one| !one.is_positional());
        for (index, parameter) in self.parameters.iter().enumerate() {
            if Some(index) == first_keyword {
                signature += "    *,\n";
            }
            let _ = writeln!(signature, "    {},", parameter.declaration());
            let about = format!("{}: {}", parameter.name(), description(parameter.0.schema));
            sections += &wrapped(&about, "        ", "            ");
            let _ = match parameter.as_a_document() {
                Some(document) => writeln!(documents, "            {document},"),
                None => writeln!(arguments, "            {},", parameter.as_an_argument()),
            };
        }
        // `fix` returns what it could not mend as findings.
        if self.may_be_refused && *operation != "fix" {
            sections += "\n    Raises:\n        RefusedError: The input was refused. Its `report` says why.\n";
        }
        let enclosed = |open, entries: String, close| match &*entries {
            "" => format!("{open}{close}"),
            entries => format!("{open}\n{entries}        {close}"),
        };
        let (documents, arguments) = (enclosed('[', documents, ']'), enclosed('{', arguments, '}'));
        let (attribute, returned) = match one_member {
            Some((member, annotation)) => (format!(".{member}"), annotation),
            None => (String::new(), *answer),
        };
        let about = docstring(&[self.about, remark].concat(), &sections, "    ");
        format!(
            "\n\ndef {name}(\n{signature}) -> {returned}:\n{about}    \
            answer = call(\n        \"{operation}\",\n        {documents},\n        {arguments},\n    )\n    \
            return {answer}(answer){attribute}\n"
        )
    }
}

struct Parameter<'s>(Member<'s>);

impl Parameter<'_> {
    /// `as` is a keyword.
    fn name(&self) -> &str {
        if self.0.name == "as" { "kind" } else { self.0.name }
    }

    fn is_positional(&self) -> bool {
        self.0.is_required || BY_POSITION.contains(&self.0.name)
    }

    fn is_a_flag(&self) -> bool {
        self.0.schema["type"] == "boolean"
    }

    fn declaration(&self) -> String {
        let annotation = match self.0.name {
            "edition" => "Edition".into(),
            "now" | "delivered" => "datetime | str".into(),
            "seed" => "str | bytes".into(),
            "inputs" => "Mapping[str, Input | bytes]".into(),
            name if FILES.contains(&name) => "JsonFile".into(),
            _ => annotation(self.0.schema, Direction::In),
        };
        let name = self.name();
        match () {
            () if self.0.is_required => format!("{name}: {annotation}"),
            () if PINS.contains(&name) => format!("{name}: {annotation} | Unpinned = ANY"),
            () if self.is_a_flag() => format!("{name}: bool = False"),
            () => format!("{name}: {} = None", optional(annotation)),
        }
    }

    /// Its entry among the documents, if it travels as bytes. A seed does, as it may be read from a file.
    fn as_a_document(&self) -> Option<String> {
        let Member { name, schema, .. } = self.0;
        if FILES.contains(&name) {
            Some(format!("(\"{name}\", as_file({name}))"))
        } else if reference(schema) == Some(BYTES) || name == "seed" {
            Some(format!("(\"{name}\", {name})"))
        } else {
            (reference(&schema["items"]) == Some(BYTES))
                .then(|| format!("*each(\"{name}\", {name})"))
        }
    }

    fn as_an_argument(&self) -> String {
        let value = match self.name() {
            "inputs" => "as_inputs(inputs)".into(),
            name if PINS.contains(&name) => format!("pin(\"{name}\", {name})"),
            // A call with no arguments at all need not write any JSON.
            name if self.is_a_flag() => format!("{name} or None"),
            name => name.into(),
        };
        format!("\"{}\": {value}", self.0.name)
    }
}
