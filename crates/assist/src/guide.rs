//! What a format says about one place in a document.
//!
//! The member table says which members an edition has. The schema, which is made from the same definitions,
//! has their descriptions and values.

use agent_descriptor_checker::model::{
    __private::table::{self, Form},
    Descriptor, Edition,
};
use agent_descriptor_projections::{DocumentKind, schema};
use serde_json::Value;

/// All that is known about one kind of document.
pub(crate) struct Format {
    schema: Value,
    form: Form,
    edition: Edition,
}

impl Format {
    /// A kind whose schema is another standard's has no members here.
    pub(crate) fn of(kind: DocumentKind, edition: Edition) -> Self {
        let (text, form) = match kind {
            DocumentKind::Descriptor => {
                (Descriptor::schema_under(edition), Form::Record(table::of::<Descriptor>()))
            }
            DocumentKind::Deployment => (schema::deployment(), Form::Plain),
            _ => (kind.schema().map(|schema| (schema.text)()).unwrap_or_default(), Form::Plain),
        };
        Self { schema: serde_json::from_str(&text).unwrap_or_default(), form, edition }
    }

    pub(crate) fn root(&self) -> Guide<'_> {
        Guide { format: self, schema: &self.schema, form: self.form, since: Edition::default() }
    }
}

/// What is known about one value.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'f> {
    format: &'f Format,
    schema: &'f Value,
    form: Form,
    /// The edition that brought it.
    since: Edition,
}

/// A value that may be written.
pub(crate) struct Choice<'f> {
    pub(crate) value: &'f Value,
    pub(crate) about: Option<&'f str>,
}

impl<'f> Guide<'f> {
    /// Its own schema, and each that it refers to or may be instead.
    fn schemas(self) -> Vec<&'f Value> {
        let (mut found, mut next) = (vec![self.schema], 0);
        while let Some(&schema) = found.get(next) {
            let target = schema["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
            let lists =
                ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|list| items(schema, list));
            for other in
                target.and_then(|to| self.format.schema.pointer(to)).into_iter().chain(lists)
            {
                if !found.iter().any(|known| std::ptr::eq(*known, other)) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    pub(crate) fn member(self, name: &str) -> Option<Self> {
        let known = self.table().and_then(|table| table.member(name));
        let (name, schemas) = (known.map_or(name, |member| member.name()), self.schemas());
        let listed = schemas.iter().find_map(|schema| schema["properties"].get(name));
        let any = || schemas.iter().find_map(|schema| schema.get("additionalProperties"));
        let form = match (known, self.form) {
            (Some(member), _) => member.form,
            (None, Form::Map(entry)) => *entry,
            _ => Form::Plain,
        };
        let since = known.map_or(self.since, |member| member.decided.since.max(self.since));
        let schema = listed.or_else(any).filter(|schema| schema.is_object())?;
        Some(Self { schema, form, since, ..self })
    }

    pub(crate) fn entry(self) -> Option<Self> {
        let schema = self.schemas().into_iter().find_map(|schema| schema.get("items"))?;
        let form = if let Form::List(entry) = self.form { *entry } else { Form::Plain };
        Some(Self { schema, form, ..self })
    }

    fn table(self) -> Option<&'static table::Table> {
        if let Form::Record(table) = self.form { Some(table) } else { None }
    }

    /// The members that the edition has, each with the other names that it goes by.
    pub(crate) fn members(self) -> Vec<(&'f str, &'static [&'static str], Self)> {
        let names: Vec<(&str, &[&str])> = if let Some(table) = self.table() {
            table.members.iter().map(|member| (member.name(), member.names)).collect()
        } else {
            let objects =
                self.schemas().into_iter().filter_map(|one| one["properties"].as_object());
            objects.flatten().map(|(name, _)| (&**name, &[][..])).collect()
        };
        let edition = self.format.edition.max(self.since);
        let members =
            names.into_iter().filter_map(|(name, all)| Some((name, all, self.member(name)?)));
        members.filter(|(.., member)| edition.at_least(member.since)).collect()
    }

    pub(crate) fn required(self) -> Vec<&'f str> {
        let lists = self.schemas().into_iter().flat_map(|schema| items(schema, "required"));
        lists.filter_map(Value::as_str).collect()
    }

    /// The values of its vocabulary, and some usual ones where that is open.
    pub(crate) fn choices(self) -> Vec<Choice<'f>> {
        let mut choices = Vec::<Choice<'_>>::new();
        for schema in self.schemas() {
            let only = schema.get("const");
            let is_a_flag = only.is_none() && schema["type"] == "boolean";
            let flags: &[_] =
                if is_a_flag { &[Value::Bool(true), Value::Bool(false)] } else { &[] };
            let about = only.and_then(|_| schema["description"].as_str());
            let listed = items(schema, "enum").iter().chain(items(schema, "examples"));
            for value in only.into_iter().chain(listed).chain(flags) {
                if choices.iter().all(|choice| choice.value != value) {
                    choices.push(Choice { value, about });
                }
            }
        }
        choices
    }

    /// The JSON type that is usually written.
    pub(crate) fn json_type(self) -> Option<&'f str> {
        let of = |schema: &'f Value| {
            let is_a_word = items(schema, "enum").first().is_some_and(Value::is_string);
            schema["type"].as_str().or(is_a_word.then_some("string"))
        };
        self.schemas().into_iter().find_map(of)
    }

    pub(crate) fn description(self) -> Option<&'f str> {
        self.schemas().into_iter().find_map(|schema| schema["description"].as_str())
    }

    /// The edition that brought it, if that is later than the one in force.
    pub(crate) fn later_edition(self) -> Option<Edition> {
        Some(self.since).filter(|since| !self.format.edition.at_least(*since))
    }

    /// A value to start from: as empty as it can be, with the members that it must have.
    pub(crate) fn blank(self) -> String {
        match (self.json_type(), &self.choices()[..]) {
            (_, [only]) => only.value.to_string(),
            (Some("string"), _) => "\"\"".into(),
            (Some("array"), _) => "[]".into(),
            (Some("object"), _) => {
                let member = |name| Some(format!("\"{name}\": {}", self.member(name)?.blank()));
                let members: Vec<_> = self.required().into_iter().filter_map(member).collect();
                format!("{{{}}}", members.join(", "))
            }
            // No flag or number is chosen for the author, since it may be a promise.
            _ => String::new(),
        }
    }
}

fn items<'v>(schema: &'v Value, name: &str) -> &'v [Value] {
    schema[name].as_array().map_or(&[], Vec::as_slice)
}
