//! The standard's fixtures for edition 0.42: scope, the boundary and trials.

use std::{fs, path::Path};

use agent_descriptor_caller::{Request, Search, preflight_request};
use agent_descriptor_checker::{
    self as checker, Conforming, Edition, Options,
    model::{Descriptor, Offering, Timestamp},
};
use anyhow::Context;
use serde_json::{Value, json};

use crate::corpus_tally::Tally;

fn options() -> Options {
    Options::new().with_edition(Edition::V0_42)
}

fn draft(members: &Value) -> Vec<u8> {
    let mut draft =
        json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Works."});
    for (name, value) in members.as_object().into_iter().flatten() {
        draft[name] = value.clone();
    }
    draft.to_string().into_bytes()
}

/// The fixtures leave out what their case is not about.
fn completed(offering: &Value) -> Value {
    let mut whole = json!({"id": "a", "name": "A", "inputs": [], "outputs": []});
    for (name, value) in offering.as_object().into_iter().flatten() {
        whole[name] = value.clone();
    }
    whole
}

fn read(members: &Value) -> anyhow::Result<Descriptor> {
    checker::read(&draft(members), &options()).1.context("it is not an object")
}

fn cases<'f>(fixture: &'f Value, pointer: &str) -> anyhow::Result<&'f [Value]> {
    let cases = fixture.pointer(pointer).and_then(Value::as_array);
    Ok(cases.with_context(|| format!("there is no list at {pointer}"))?)
}

fn name(case: &Value) -> String {
    case["case"].as_str().map_or_else(|| case.to_string(), str::to_owned)
}

/// Holds each of the `valid` and `invalid` cases under `at` to its verdict. What conforms must also conform
/// under the default edition.
fn verdicts(
    fixture: &Value,
    at: &str,
    members: impl Fn(&Value) -> Value,
    tally: &mut Tally,
) -> anyhow::Result<()> {
    for (list, is_valid) in [("valid", true), ("invalid", false)] {
        for case in cases(fixture, &format!("{at}/{list}"))? {
            let document = draft(&members(case));
            let conforms = checker::check(&document, &options()).conforms();
            let conforms_to_both =
                conforms && checker::check(&document, &Options::new()).conforms();
            tally.compare(&name(case), &(conforms, conforms_to_both), &(is_valid, is_valid));
        }
    }
    Ok(())
}

fn first_offering(descriptor: &Descriptor) -> anyhow::Result<&Offering> {
    descriptor.offerings.readable().next().context("the offering was lost")
}

pub(crate) fn scope(file: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let fixture: Value = serde_json::from_slice(&fs::read(file)?)?;
    let declarations = &fixture["declarations"];
    let agent = |offerings: Vec<Value>| json!({"offerings": offerings, "systems": declarations["systems"], "data_use": declarations["data_use"]});
    let with_its_offering = |case: &Value| agent(vec![completed(&case["offering"])]);
    verdicts(&fixture, "/declarations", with_its_offering, tally)?;
    verdicts(&fixture, "/declarations/descriptor_level", |case| case["descriptor"].clone(), tally)?;
    let valid = cases(&fixture, "/declarations/valid")?;
    for case in valid {
        let scope = first_offering(&read(&with_its_offering(case))?)?.effective_scope();
        tally.compare(&name(case), &json!(scope), &case["read_as"]);
    }
    for case in cases(&fixture, "/unrecognised/cases")? {
        unrecognised(case, tally)?;
    }
    for case in cases(&fixture, "/shape_mapping/cases")? {
        let mut members = case.get("descriptor_also").cloned().unwrap_or_else(|| json!({}));
        members["shape"] = case["shape"].clone();
        let expected = if case["maps_to"].is_object() { &case["maps_to"] } else { &Value::Null };
        let expected: Value = serde_json::from_slice(&draft(expected))?;
        tally.compare(&name(case), &json!(read(&members)?), &expected);
    }

    let offerings = valid.iter().map(|case| case["offering"].clone()).collect();
    let descriptor = Conforming::check(draft(&agent(offerings)), &options())?;
    for case in cases(&fixture, "/boundary/cases")? {
        let request = Request::parse(None, case["request"].to_string().as_bytes(), &options())?;
        let report = json!(preflight_request(&descriptor, &request).report);
        let mut found = report.get("refusal").cloned().unwrap_or_else(|| json!({}));
        found["ok"] = report["ok"].clone();
        // Where a model decides, the checks by rule must admit the request.
        let admitted = json!({"ok": true});
        let expected =
            if case["expect"]["decided_by"] == "model" { &admitted } else { &case["expect"] };
        tally.compare(&name(case), &found, expected);
    }
    for case in cases(&fixture, "/directory/cases")? {
        directory(case, &descriptor, tally)?;
    }
    Ok(())
}

/// The fixture's catalog is three of the agent's offerings. Since all words must match, a whole sentence
/// may find nothing. So each word is also tried alone, and together they must find all that they may.
fn directory(case: &Value, agent: &Conforming, tally: &mut Tally) -> anyhow::Result<()> {
    const CATALOG: [&str; 3] = ["summarize", "change-a-repository", "talk"];
    let find = |name: &str, value: &str| -> anyhow::Result<Vec<&Offering>> {
        let search = Search::default().with(name, value)?;
        let mut found = search.matches(agent, Timestamp::UNIX_EPOCH).unwrap_or_default();
        found.retain(|offering| CATALOG.contains(&offering.id.as_str()));
        Ok(found)
    };
    let (whole, by_word) = if let Some(work) = case["search"]["work"].as_str() {
        let by_word = work.split(' ').map(|word| find("q", word));
        (find("q", work)?, by_word.collect::<anyhow::Result<Vec<_>>>()?.concat())
    } else {
        let found = find("scope", case["search"]["scope"].as_str().context("it has no search")?)?;
        (found.clone(), found)
    };
    let ids = |list: &str| case[list].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_found = |id: &str| by_word.iter().any(|offering| offering.id == id);
    let is_shown_as_asked = |offering: &&Offering| {
        case["show_as"]
            .get(&offering.id)
            .is_none_or(|scope| *scope == json!(offering.effective_scope()))
    };
    let holds = [
        whole.iter().all(|offering| ids("may_return").any(|id| id == offering.id)),
        ids("may_return").all(is_found),
        !ids("must_not_return").any(is_found),
        by_word.iter().all(is_shown_as_asked),
    ];
    tally.compare(&name(case), &holds, &[true; 4]);
    Ok(())
}

fn unrecognised(case: &Value, tally: &mut Tally) -> anyhow::Result<()> {
    let found = if let Some(offering) = case.get("offering") {
        let descriptor = read(&json!({"offerings": [completed(offering)]}))?;
        let offering = first_offering(&descriptor)?;
        let scope = offering.effective_scope();
        json!({"scope": scope, "focus": offering.focus, "authority": offering.authority})
    } else if let Some(limits) = case.get("limits") {
        let descriptor = read(&json!({"limits": limits}))?;
        let ceiling = descriptor.limits.get().and_then(|limits| limits.requests_per_hour.get());
        let ceiling = ceiling.context("the ceiling was lost")?;
        let decided_by = ceiling.decided_by.text().unwrap_or("not_stated");
        json!({"requests_per_hour": {"most": ceiling.most, "decided_by": decided_by}})
    } else if let Some(descriptor) = case.get("descriptor") {
        json!({"acts_for": read(descriptor)?.acts_for})
    } else {
        println!("{}: left out, since it is about an agent's reply and no Descriptor", name(case));
        return Ok(());
    };
    for (member, expected) in case["read_as"].as_object().context("it has no `read_as`")? {
        let found = found.get(member).with_context(|| format!("`{member}` is not read"))?;
        let found = if found.is_null() { &json!("not_stated") } else { found };
        tally.compare(&name(case), found, expected);
    }
    Ok(())
}

pub(crate) fn trials(file: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let fixture: Value = serde_json::from_slice(&fs::read(file)?)?;
    let mut offering = completed(&fixture["offering"]);
    for list in ["inputs", "outputs"] {
        for entry in offering[list].as_array_mut().into_iter().flatten() {
            entry["kind"] = "text".into();
        }
    }
    let with_its_trial = |case: &Value| {
        let mut offering = offering.clone();
        offering["trial"] = case["trial"].clone();
        json!({"offerings": [offering]})
    };
    verdicts(&fixture, "/declarations", with_its_trial, tally)
}

/// Each real Descriptor in the folder conforms under the default edition.
pub(crate) fn descriptors(folder: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let conforms = checker::check(&fs::read(&path)?, &Options::new()).conforms();
        tally.compare(&path.to_string_lossy(), &conforms, &true);
    }
    Ok(())
}
