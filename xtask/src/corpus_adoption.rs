//! Adopts other people's cards, builds each again, and compares the two without the product's help.

use std::{fs, path::Path};

use agent_descriptor_checker::{Binding, Finding, Options, signing::SecretKey};
use agent_descriptor_projections::{Adoption, Inspector, Projector};
use serde_json::Value;

use crate::corpus_tally::Tally;

/// The members that the claim is about, besides the skills'.
const OF_A_CARD: [&str; 9] = [
    "url",
    "protocolVersion",
    "supportedInterfaces",
    "additionalInterfaces",
    "securitySchemes",
    "security",
    "securityRequirements",
    "provider",
    "capabilities/extensions/0",
];
const OF_A_SKILL: [&str; 7] =
    ["id", "name", "description", "tags", "examples", "security", "securityRequirements"];

/// Each card that passes its check is built with the same skills, examples, endpoints and security, or
/// each difference is listed.
pub(crate) fn round_trips(folder: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let (options, key) = (Options::new(), SecretKey::from_bytes(&[7; 32]));
    let mut unchanged = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let bytes = fs::read(&path)?;
        if !Inspector::new(&options).card(&bytes).ok() {
            continue;
        }
        let adoption = Adoption::from_card(&bytes, &options)?;
        let signed = Binding::new(None).sign(adoption.draft.bytes(), &key, &options)?;
        let projector = Projector::new(&adoption.deployment, "2030-01-01T00:00:00Z".parse()?);
        let built = projector.with_key(Some(&key)).card(&signed, projector.card_version())?;
        let name = path.display().to_string();
        tally.compare(&name, &Inspector::new(&options).card(built.text().as_bytes()).ok(), &true);

        let mut changed =
            changed(&serde_json::from_slice(&bytes)?, &serde_json::from_str(built.text())?);
        unchanged += usize::from(changed.is_empty());
        changed.retain(|pointer| !is_listed(pointer, &adoption.differences));
        tally.compare(&name, &changed, &Vec::new());
    }
    println!("{unchanged} card(s) keep their skills, examples, endpoints and security exactly");
    Ok(())
}

/// The pointers at which the two cards differ, and whether the source has anything there.
fn changed(source: &Value, built: &Value) -> Vec<(String, bool)> {
    let count = |card: &Value| card["skills"].as_array().map_or(0, Vec::len);
    let of_skills = (0..count(source).max(count(built)))
        .flat_map(|index| OF_A_SKILL.map(|member| format!("/skills/{index}/{member}")));
    let stated = |card: &Value, pointer: &str| {
        let is_empty =
            |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        let is_ours = |value: &Value| value["uri"] == "urn:agent-descriptor:pointer:v1";
        card.pointer(pointer).filter(|value| !is_empty(value) && !is_ours(value)).cloned()
    };
    let pointers = OF_A_CARD.map(|member| format!("/{member}")).into_iter().chain(of_skills);
    let differing = pointers.filter(|pointer| stated(source, pointer) != stated(built, pointer));
    differing.map(|pointer| (pointer.clone(), stated(source, &pointer).is_some())).collect()
}

/// What the source has is listed at its own place or inside it. What it lacks is named at its owner's.
fn is_listed((pointer, is_in_the_source): &(String, bool), differences: &[Finding]) -> bool {
    let (owner, member) = pointer.rsplit_once('/').unwrap_or_default();
    differences.iter().any(|difference| {
        let at = difference.place.pointer.as_str();
        if *is_in_the_source {
            at == pointer || at.starts_with(&format!("{pointer}/"))
        } else {
            at == owner && difference.message.contains(member)
        }
    })
}
