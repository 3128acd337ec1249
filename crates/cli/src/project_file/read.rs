//! Turns a project file's text into its values.

use std::{
    collections::HashSet,
    path::{Component, Path, PathBuf},
};

use agent_descriptor_checker::{
    Edition,
    diagnostics::{Levels, Waiver},
    json::Pointer,
    model::ActsFor,
    signing::PublicKey,
};
use toml::de::DeTable;

use super::{
    Agent, FILE_NAME, ListedWaiver, ProjectFile, Source, keys, position,
    table::{Fault, Table, Text},
};
use crate::{
    input::{as_url, refuse_special},
    text_file, values,
};

impl ProjectFile {
    /// `edition` is that of the flag, which wins over the file's.
    pub(crate) fn read(path: &Path, edition: Option<Edition>) -> anyhow::Result<Self> {
        if path.ends_with(FILE_NAME) {
            refuse_special(path)?;
        }
        Self::parse(path, &text_file::read(path)?, edition)
    }

    pub(super) fn parse(path: &Path, text: &str, edition: Option<Edition>) -> anyhow::Result<Self> {
        project(path, text, edition).map_err(|fault| {
            let (line, column) = position(text, fault.span.start);
            anyhow::anyhow!("{}:{line}:{column}: {}", path.display(), fault.message)
        })
    }
}

pub(super) fn project(
    path: &Path,
    text: &str,
    flag: Option<Edition>,
) -> Result<ProjectFile, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        Fault::new(
            error.span().unwrap_or_default(),
            format!("this is not TOML: {}", error.message()),
        )
    })?;
    let top = Table::new(root.get_ref(), root.span(), "a project file".into(), keys::TOP)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let stated = top.text("edition")?.as_ref().map(edition).transpose()?;
    let edition = flag.or(stated).unwrap_or_default();
    let waivers = top.tables("waiver", keys::WAIVER)?;
    Ok(ProjectFile {
        path: path.into(),
        text: text.into(),
        edition,
        levels: levels(&top, edition)?,
        waivers: waivers.iter().map(|table| waiver(table, folder)).collect::<Result<_, _>>()?,
        agents: agents(&top, folder)?,
    })
}

fn edition(word: &Text<'_>) -> Result<Edition, Fault> {
    let latest = (word.value == "latest").then_some(Edition::LATEST);
    Edition::from_word(word.value)
        .or(latest)
        .ok_or_else(|| word.is_not("an edition", &keys::editions()))
}

fn levels(top: &Table<'_>, edition: Edition) -> Result<Levels, Fault> {
    let mut levels = Levels::default();
    let Some(rules) = top.get("rules") else { return Ok(levels) };
    let misshapen = || Fault::new(rules.span(), "start the levels with `[rules]`");
    for (name, word) in rules.get_ref().as_table().ok_or_else(misshapen)? {
        let rule = values::rule(name.get_ref()).map_err(|error| Fault::new(name.span(), error))?;
        let word = Text::of(rule.name, word)?;
        let Some((_, level)) = keys::LEVELS.iter().find(|(known, _)| *known == word.value) else {
            return Err(word.is_not("a level", &keys::LEVELS.map(|(known, _)| known)));
        };
        levels.set(rule, *level, edition).map_err(|error| Fault::new(name.span(), error))?;
    }
    Ok(levels)
}

fn waiver(table: &Table<'_>, folder: &Path) -> Result<ListedWaiver, Fault> {
    let name = table.required("rule")?;
    let rule = values::rule(name.value).map_err(|error| name.fault(error))?;
    table.required("reason")?;
    // A finding about a whole document shows the empty pointer, which may be copied from it.
    let is_root = table.get("pointer").is_some_and(|value| value.get_ref().as_str() == Some(""));
    let pointer = match if is_root { None } else { table.text("pointer")? } {
        Some(text) => text.value.parse().map_err(|error| text.fault(error))?,
        None => Pointer::root(),
    };
    let file = table.text("file")?.map(|text| path(&text, folder));
    Ok(ListedWaiver { waiver: Waiver::new(rule, pointer), file, span: name.span })
}

/// One draft may serve several agents, but a site belongs to one.
fn agents(top: &Table<'_>, folder: &Path) -> Result<Vec<Agent>, Fault> {
    let (mut agents, mut sites) = (Vec::new(), HashSet::new());
    for table in top.tables("agent", keys::AGENT)? {
        if let Some(out) = table.text("out")?.filter(|out| !sites.insert(path(out, folder))) {
            return Err(out.fault("an earlier agent has the same `out`; give each its own folder"));
        }
        agents.push(agent(&table, folder)?);
    }
    Ok(agents)
}

fn agent(table: &Table<'_>, folder: &Path) -> Result<Agent, Fault> {
    let subject = |text: Text<'_>| {
        let key = text.value.parse::<PublicKey>();
        key.map_err(|error| text.fault(format!("`subject` is not a public key: {error}")))
    };
    let acts_for = |word: Text<'_>| {
        ActsFor::from_word(word.value)
            .ok_or_else(|| word.is_not("a word of `acts_for`", ActsFor::WORDS))
    };
    Ok(Agent {
        descriptor: path(&table.required("descriptor")?, folder),
        deployment: table.text("deployment")?.map(|text| path(&text, folder)),
        out: table.text("out")?.map(|text| path(&text, folder)),
        source: source(table, folder)?,
        source_entry: table.text("source_entry")?.map(|text| text.value.into()),
        subject: table.text("subject")?.map(subject).transpose()?,
        handle: table.text("handle")?.map(|text| text.value.into()),
        acts_for: table.text("acts_for")?.map(acts_for).transpose()?,
        organization_name: table.text("organization_name")?.map(|text| text.value.into()),
    })
}

fn source(table: &Table<'_>, folder: &Path) -> Result<Option<Source>, Fault> {
    let working_folder = table.text("source_dir")?;
    if let Some(value) = table.get("source")
        && let Some(words) = value.get_ref().as_array()
    {
        let words: Option<Vec<_>> =
            words.iter().map(|word| word.get_ref().as_str().map(str::to_owned)).collect();
        let words = words.filter(|words| !words.is_empty()).ok_or_else(|| {
            Fault::new(
                value.span(),
                "a command is a list of words in quotes, such as `[\"python3\", \"server.py\"]`",
            )
        })?;
        let here = Text { value: ".", span: value.span() };
        return Ok(Some(Source::Command {
            words,
            folder: path(&working_folder.unwrap_or(here), folder),
        }));
    }
    if let Some(text) = working_folder {
        return Err(text.fault("`source_dir` is only for a `source` that is a command"));
    }
    let Some(text) = table.text("source")? else { return Ok(None) };
    let url = as_url(Path::new(text.value))
        .map_err(|_| text.fault("`source` starts like a URL and is not one"))?;
    Ok(Some(url.map_or_else(|| Source::File(path(&text, folder)), Source::Url)))
}

/// Always a file's path: joining by components leaves nothing that starts like a URL.
fn path(text: &Text<'_>, folder: &Path) -> PathBuf {
    let joined = folder.join(text.value);
    let path: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
    // Alone, `-` would mean stdin.
    if path.as_os_str().is_empty() || path.as_os_str() == "-" {
        Path::new(".").join(path)
    } else {
        path
    }
}
