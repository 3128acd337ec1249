//! Writes an agent into a project file that is already there, and keeps all that its author put in.

use std::path::Path;

use anyhow::anyhow;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::{ProjectFile, read};
use crate::text_file;

/// The keys of an `[[agent]]` that say where its files came from. The others are the author's.
const RENEWED: [&str; 4] = ["deployment", "source", "source_dir", "source_entry"];

/// The text for the project file at `path`, given the text that `init` writes where there is none.
pub(crate) fn renewed(path: &Path, fresh: &str) -> anyhow::Result<String> {
    if !path.exists() {
        return Ok(fresh.into());
    }
    let text = text_file::read(path)?;
    let project = match ProjectFile::parse(path, &text, None) {
        Ok(project) => project,
        Err(_) if !text.contains("subject") => return Ok(fresh.into()),
        Err(error) => {
            return Err(error.context("the project file may pin a key, so mend it or delete it"));
        }
    };
    let wanted = ProjectFile::parse(path, fresh, None)?.agents.pop().map(|agent| agent.descriptor);
    let (mut document, mut fresh): (DocumentMut, DocumentMut) = (text.parse()?, fresh.parse()?);
    let new = tables(fresh.remove("agent")).into_iter().next().unwrap_or_default();
    let mut agents = tables(document.remove("agent"));

    let mut is_listed = false;
    for (table, agent) in agents.iter_mut().zip(&project.agents) {
        if Some(&agent.descriptor) == wanted.as_ref() {
            renew(table, &new);
            is_listed = true;
        }
    }
    if !is_listed {
        let mut last = new;
        last.set_position(None);
        agents.push(last);
    }
    document.extend(fresh.iter().map(|(key, item)| (key, item.clone())));
    document.insert("agent", agents.into());

    let text = document.to_string();
    read::project(path, &text, None).map_err(|fault| {
        anyhow!("cannot add the agent to {}: {}", path.display(), fault.message)
    })?;
    Ok(text)
}

fn tables(item: Option<Item>) -> ArrayOfTables {
    item.and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default()
}

fn renew(table: &mut Table, new: &Table) {
    for key in RENEWED {
        match new.get(key) {
            Some(item) => table[key] = item.clone(),
            None => drop(table.remove(key)),
        }
    }
}
