//! Holds the checker against documents that other people wrote.
//!
//! The folder's `expected.json` maps each Descriptor's path to its result. Files under `wire/` that
//! pin a format are checked too, where the folder has them.

use std::{collections::BTreeMap, fs, path::Path};

use agent_descriptor_checker::{
    Options, Profile, SignatureState,
    json::{self, Node, Number},
};
use anyhow::{Context, ensure};
use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
struct Expected {
    ok: bool,
    signature: Option<String>,
    meets_floor: Option<bool>,
}

/// Counts one kind of case, and prints each mismatch.
#[derive(Default)]
struct Tally {
    cases: usize,
    mismatches: usize,
}

impl Tally {
    fn compare<T: PartialEq + std::fmt::Debug>(&mut self, name: &str, found: &T, expected: &T) {
        self.cases += 1;
        if found != expected {
            self.mismatches += 1;
            println!("{name}: expected {expected:?}, found {found:?}");
        }
    }
}

type Group = fn(&Path, &mut Tally) -> anyhow::Result<()>;

/// Each group, under the file that it needs. Only the first must be there.
const GROUPS: &[(&str, Group)] =
    &[("expected.json", descriptors), ("wire/canonical-json.json", canonical_forms)];

pub(crate) fn check(dir: &Path) -> anyhow::Result<()> {
    let mut mismatches = 0;
    for (index, (file, group)) in GROUPS.iter().enumerate() {
        let (path, mut tally) = (dir.join(file), Tally::default());
        if index > 0 && !path.exists() {
            println!("{file}: not in this corpus");
            continue;
        }
        group(&path, &mut tally).with_context(|| format!("cannot check {}", path.display()))?;
        ensure!(tally.cases > 0, "{file} has no cases");
        println!("{file}: {} of {} match", tally.cases - tally.mismatches, tally.cases);
        mismatches += tally.mismatches;
    }
    ensure!(mismatches == 0, "{mismatches} result(s) differ from the corpus");
    Ok(())
}

fn descriptors(index: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for (name, expected) in serde_json::from_slice::<BTreeMap<String, Expected>>(&fs::read(index)?)?
    {
        let bytes =
            fs::read(index.with_file_name(&name)).with_context(|| format!("cannot read {name}"))?;
        let under = |profile| {
            agent_descriptor_checker::check(&bytes, &Options::new().with_profile(profile))
        };
        let report = under(Profile::Chapter);
        let found = Expected {
            ok: report.ok(),
            signature: report.signature.map(SignatureState::as_str).map(str::to_owned),
            meets_floor: expected.meets_floor.map(|_| under(Profile::Floor).ok()),
        };
        tally.compare(&name, &found, &expected);
    }
    Ok(())
}

fn canonical_forms(file: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let bytes = fs::read(file)?;
    let root = json::parse(&bytes)?;
    for vector in root.items("vectors") {
        let input = vector.text("input_json").context("a vector has no input")?;
        let found = json::parse(input.as_bytes()).ok().map(|node| node.to_canonical());
        tally.compare(
            vector.text("name").unwrap_or(input),
            &found.as_deref(),
            &vector.text("canonical"),
        );
    }
    for vector in root.items("number_bits") {
        let hex = vector.text("ieee754_hex").context("a number has no bits")?;
        let found = Number::from_f64(f64::from_bits(u64::from_str_radix(hex, 16)?))
            .map(|number| Node::from(number).to_canonical());
        tally.compare(hex, &found.as_deref(), &vector.text("canonical"));
    }
    Ok(())
}
