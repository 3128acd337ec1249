//! Our A2A cards and their signatures, against the official Python and JavaScript SDKs.
//!
//! An SDK accepting a card proves little, since some of their parsers accept `{}`. So each check is
//! repeated on cards that must be rejected.

mod agent;
mod card;
mod sdk;

use std::path::Path;

use anyhow::ensure;
use serde_json::Value;

use self::{
    agent::Agent,
    card::Card,
    sdk::{COMMON, Check, Sdk, Verdict},
};
use super::{binary::Binary, command, folders, npm::Package, tally::Tally, venv::Venv};

const ALGORITHMS: [&str; 3] = ["EdDSA", "ES256", "RS256"];

pub(super) fn run() -> anyhow::Result<()> {
    let binary = Binary::build()?;
    let venv = Venv::install(&folders::source("cards/python"), "cards/python")?;
    let legacy_venv = Venv::install(&folders::source("cards/python-0.3"), "cards/python-0.3")?;
    let package = Package::install(&folders::source("cards/js"), "cards/js")?;
    let dir = folders::scratch("cards/run")?;
    let mut tally = Tally::default();
    let lints = [&venv, &legacy_venv].map(|venv| venv.lint_with(&[folders::source(COMMON)]));
    tally.claim("the scripts pass their linters", lints.into_iter().chain([package.lint()]));

    let agent = Agent::create(&binary, &dir)?;
    let (current, legacy) = (agent.cards("1.0")?, agent.cards("0.3")?);
    let (python, js) = (Sdk::Python(venv), Sdk::JavaScript(package));
    parsing(&python, "1.0", &current.all(), &mut tally)?;
    parsing(&python, "0.3", &legacy.all(), &mut tally)?;
    for (sdk, cards) in
        [(&python, &current), (&js, &current), (&Sdk::LegacyPython(legacy_venv), &legacy)]
    {
        our_signatures(sdk, &cards.signed, agent.jwk(), &mut tally)?;
        for algorithm in ALGORITHMS {
            their_signatures(sdk, algorithm, &cards.bound, &binary, &dir, &mut tally)?;
        }
    }
    tally.finish()
}

fn parsing(sdk: &Sdk, version: &str, cards: &[Card], tally: &mut Tally) -> anyhow::Result<()> {
    let check = Check::Parse { version };
    let claim = format!("{sdk} parses our {version} cards strictly");
    tally.claim(&claim, sdk.expect(Verdict::Accepted, check, cards)?);
    let claim = format!("{sdk} rejects them with a member missing or unknown");
    tally.claim(&claim, sdk.expect(Verdict::Rejected, check, &each(cards, Card::malformed)?)?);
    Ok(())
}

fn our_signatures(sdk: &Sdk, cards: &[Card], jwk: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let check = Check::Verify { jwk };
    let claim = format!("{sdk} verifies our signatures");
    tally.claim(&claim, sdk.expect(Verdict::Accepted, check, cards)?);
    let claim = format!("{sdk} rejects them after tampering");
    tally.claim(&claim, sdk.expect(Verdict::Rejected, check, &each(cards, Card::tampered)?)?);
    Ok(())
}

fn their_signatures(
    sdk: &Sdk,
    algorithm: &str,
    unsigned: &[Card],
    binary: &Binary,
    dir: &Path,
    tally: &mut Tally,
) -> anyhow::Result<()> {
    let (cards, jwk) = sdk.sign(algorithm, unsigned, dir)?;
    let claim = format!("we verify {algorithm} signatures by {sdk}");
    tally.claim(&claim, cards.iter().map(|card| expect_state("verified", binary, card, &jwk)));
    let tampered = each(&cards, Card::tampered)?;
    let cases = tampered.iter().map(|card| expect_state("failed", binary, card, &jwk));
    tally.claim("we reject them after tampering", cases);
    Ok(())
}

fn expect_state(state: &str, binary: &Binary, card: &Card, jwk: &Path) -> anyhow::Result<()> {
    let mut check = binary.command();
    check.args(["check", "--as", "card", "--format", "json", "--jwk"]).arg(jwk).arg(card.path());
    let output = command::output(&mut check)?;
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    ensure!(
        report["signature"] == state && output.status.success() == (state == "verified"),
        "{card}: expected `{state}`, found {report} ({}) {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// The variants of every card.
fn each(
    cards: &[Card],
    variants: fn(&Card) -> anyhow::Result<Vec<Card>>,
) -> anyhow::Result<Vec<Card>> {
    Ok(cards.iter().map(variants).collect::<anyhow::Result<Vec<_>>>()?.concat())
}
