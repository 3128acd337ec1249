//! Holds the checker against documents that other people wrote.
//!
//! The folder's `expected.json` maps each Descriptor's path to its result. Files under `wire/` that
//! pin a format, and the cards under `cards/`, are checked too where the folder has them.

use std::{collections::BTreeMap, fs, path::Path};

use agent_descriptor_checker::{
    Conforming, Options, Profile, SignatureState,
    json::{self, Node, Number},
};
use agent_descriptor_projections::{Inspector, draft_from_card};
use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::{
    corpus_adoption, corpus_agentdoc, corpus_discovery, corpus_edition, corpus_tally::Tally,
    corpus_tools,
};

#[derive(Debug, PartialEq, Deserialize)]
struct Expected {
    ok: bool,
    signature: Option<String>,
    meets_floor: Option<bool>,
}

type Group = fn(&Path, &mut Tally) -> anyhow::Result<()>;

/// Each group, under the file that it needs. Only the first must be there.
const GROUPS: &[(&str, Group)] = &[
    ("expected.json", descriptors),
    ("wire/canonical-json.json", canonical_forms),
    ("wire/manifest-key-claim.json", key_claims),
    ("wire/sow-signed.json", proposal),
    ("cards/VERDICTS.tsv", cards),
    ("cards", corpus_adoption::round_trips),
    ("more-cards", corpus_adoption::round_trips),
    ("mcp-tools", corpus_tools::adoptions),
    ("discovery", corpus_discovery::real_files),
    ("discovery/schemas", corpus_discovery::what_we_write),
    ("edition/offering-scope.json", corpus_edition::scope),
    ("edition/trial-declarations.json", corpus_edition::trials),
    ("edition/descriptors", corpus_edition::descriptors),
    ("edition/agentdoc", corpus_agentdoc::cases),
];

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

fn key_claims(file: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let bytes = fs::read(file)?;
    for claim in json::parse(&bytes)?.as_object().context("it is not an object")?.members() {
        let text = |member| claim.value().text(member);
        let manifest = json!({
            "id": text("id"),
            "encryption_key": text("encryption_key"),
            "trust": {"issued_at": text("issued_at"), "signature": text("signature")},
        });
        let report = Inspector::new(&Options::new()).registration(manifest.to_string().as_bytes());
        tally.compare(claim.name(), &report.signature, &Some(SignatureState::Verified));
    }
    Ok(())
}

/// A proposal's signatures are checked whichever Descriptor it is compared with.
fn proposal(file: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let any = Conforming::check(
        fs::read(crate::root().join("docs/examples/clause-reviewer.json"))?,
        &Options::new(),
    )?;
    let report = Inspector::new(&Options::new()).drift(&any, &fs::read(file)?);
    tally.compare("the signatures", &report.signature, &Some(SignatureState::Verified));
    Ok(())
}

/// We accept no card that both strict official parsers refuse, unless it is only for members that
/// they do not know. Every card with a description gives a draft.
fn cards(verdicts: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for line in fs::read_to_string(verdicts)?.lines().skip(1) {
        let [name, strict_v1, _, strict_v03, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        let bytes = fs::read(verdicts.with_file_name(name))?;
        let report = Inspector::new(&Options::new()).card(&bytes);
        let is_flagged = !report.ok()
            || report.findings.iter().any(|finding| finding.rule.name == "card-nonstandard");
        tally.compare(name, &(is_flagged || strict_v1 == "y" || strict_v03 == "y"), &true);
        tally.compare(name, &draft_from_card(&bytes, &Options::new()).is_ok(), &true);
    }
    Ok(())
}
