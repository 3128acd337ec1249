//! Drives an SDK through its script, which prints one line of JSON for each card that it is given.
//!
//! | Arguments | Each line |
//! |---|---|
//! | `parse VERSION CARD…` (the current Python SDK only) | `null`, or why the card is rejected |
//! | `verify JWK CARD…` | The same |
//! | `sign ALGORITHM JWK CARD…` | The card signed with a new key, whose public half is written to `JWK` |

use std::{
    fmt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{bail, ensure};
use serde::de::DeserializeOwned;

use super::card::Card;
use crate::interop::{command, folders, npm::Package, venv::Venv};

/// What the two Python scripts share.
pub(super) const COMMON: &str = "cards/common";

pub(super) enum Sdk {
    Python(Venv),
    /// The Python SDK for A2A 0.3.
    LegacyPython(Venv),
    JavaScript(Package),
}

#[derive(Clone, Copy)]
pub(super) enum Check<'a> {
    Parse { version: &'a str },
    Verify { jwk: &'a Path },
}

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Accepted,
    Rejected,
}

impl Sdk {
    /// For each card, whether it got the verdict. A script that crashes has rejected nothing.
    pub(super) fn expect(
        &self,
        verdict: Verdict,
        check: Check<'_>,
        cards: &[Card],
    ) -> anyhow::Result<Vec<anyhow::Result<()>>> {
        let mut script = self.script();
        match check {
            Check::Parse { version } => script.args(["parse", version]),
            Check::Verify { jwk } => script.arg("verify").arg(jwk),
        };
        let compare = |(card, rejection): (&Card, Option<String>)| match (verdict, rejection) {
            (Verdict::Accepted, Some(reason)) => bail!("{card} was rejected: {reason}"),
            (Verdict::Rejected, None) => bail!("{card} was accepted"),
            _ => Ok(()),
        };
        Ok(cards.iter().zip(answers(&mut script, cards)?).map(compare).collect())
    }

    /// Signed copies of the cards, and the file in `dir` that holds the public key.
    pub(super) fn sign(
        &self,
        algorithm: &str,
        cards: &[Card],
        dir: &Path,
    ) -> anyhow::Result<(Vec<Card>, PathBuf)> {
        let label = format!("{self}-{algorithm}");
        let jwk = dir.join(format!("{label}.jwk"));
        let signed = answers(self.script().args(["sign", algorithm]).arg(&jwk), cards)?;
        let copies = cards.iter().zip(&signed).map(|(card, signed)| card.copy(&label, signed));
        Ok((copies.collect::<anyhow::Result<_>>()?, jwk))
    }

    fn script(&self) -> Command {
        let (mut command, script) = match self {
            Self::Python(venv) | Self::LegacyPython(venv) => (venv.python(), "cards.py"),
            Self::JavaScript(package) => (package.node(), "cards.js"),
        };
        command.arg(script).env("PYTHONPATH", folders::source(COMMON));
        command
    }
}

fn answers<T: DeserializeOwned>(script: &mut Command, cards: &[Card]) -> anyhow::Result<Vec<T>> {
    let stdout = command::run(script.args(cards.iter().map(Card::path)))?;
    let answers: Vec<T> = stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    ensure!(answers.len() == cards.len(), "{} answers for {} cards", answers.len(), cards.len());
    Ok(answers)
}

impl fmt::Display for Sdk {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Python(_) => "Python",
            Self::LegacyPython(_) => "Python-0.3",
            Self::JavaScript(_) => "JavaScript",
        })
    }
}
