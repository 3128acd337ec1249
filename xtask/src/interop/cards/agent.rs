//! The example agent, deployed once for each case in `deployments.json`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use data_encoding::{BASE32_NOPAD, BASE64URL_NOPAD};
use serde_json::{Map, Value, json};

use super::card::Card;
use crate::interop::{binary::Binary, command, folders};

pub(super) struct Agent<'a> {
    binary: &'a Binary,
    dir: &'a Path,
    draft: PathBuf,
    bound: PathBuf,
    seed: PathBuf,
    jwk: PathBuf,
    deployments: Vec<PathBuf>,
}

/// The cards of one A2A version. Each list has one for every deployment.
pub(super) struct Cards {
    /// From the draft.
    pub(super) draft: Vec<Card>,
    /// From the bound Descriptor, with no signature on the card.
    pub(super) bound: Vec<Card>,
    /// From the bound Descriptor, signed with its key.
    pub(super) signed: Vec<Card>,
}

impl Cards {
    pub(super) fn all(&self) -> Vec<Card> {
        [&self.draft[..], &self.bound, &self.signed].concat()
    }
}

impl<'a> Agent<'a> {
    /// Binds the example draft to a new key, keeping every file in `dir`.
    pub(super) fn create(binary: &'a Binary, dir: &'a Path) -> anyhow::Result<Self> {
        let draft = crate::root().join("docs/examples/clause-reviewer.json");
        let [bound, seed, jwk] = ["bound.json", "seed", "ours.jwk"].map(|name| dir.join(name));
        let nkey = command::run(binary.command().args(["keygen", "--output"]).arg(&seed))?;
        fs::write(&jwk, public_jwk(nkey.trim())?.to_string())?;
        let mut sign = binary.command();
        sign.arg("sign").arg(&draft).args(["--handle", "clause-reviewer", "--key"]).arg(&seed);
        command::run(sign.arg("--output").arg(&bound))?;
        Ok(Self { binary, dir, draft, bound, seed, jwk, deployments: write_deployments(dir)? })
    }

    /// The file that holds the agent's public key.
    pub(super) fn jwk(&self) -> &Path {
        &self.jwk
    }

    pub(super) fn cards(&self, version: &str) -> anyhow::Result<Cards> {
        let project = |label: &str, descriptor: &Path, seed: Option<&Path>| {
            let for_deployment = |deployment: &PathBuf| {
                let case = deployment.file_prefix().unwrap_or_default().display();
                let card = self.dir.join(format!("{case}.{version}.{label}.json"));
                let mut project = self.binary.command();
                project.args(["project", "a2a", "--a2a-version", version]).arg(descriptor);
                project.arg("--deployment").arg(deployment).arg("--output").arg(&card);
                if let Some(seed) = seed {
                    project.arg("--key").arg(seed);
                }
                command::run(&mut project).map(|_| Card::at(card))
            };
            self.deployments.iter().map(for_deployment).collect::<anyhow::Result<_>>()
        };
        Ok(Cards {
            draft: project("draft", &self.draft, None)?,
            bound: project("bound", &self.bound, None)?,
            signed: project("signed", &self.bound, Some(&self.seed))?,
        })
    }
}

/// Each case is the example deployment file with some top-level members replaced. `null` removes one.
fn write_deployments(dir: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let read = |file: PathBuf| -> anyhow::Result<Map<String, Value>> {
        Ok(serde_json::from_str(&folders::read(&file)?)?)
    };
    let example = read(crate::root().join("docs/examples/deployment.json"))?;
    let mut files = Vec::new();
    for (case, changes) in read(folders::source("cards/deployments.json"))? {
        let mut deployment = example.clone();
        deployment.extend(serde_json::from_value::<Map<_, _>>(changes)?);
        deployment.retain(|_, member| !member.is_null());
        let file = dir.join(format!("{case}.deployment.json"));
        fs::write(&file, serde_json::to_string_pretty(&deployment)?)?;
        files.push(file);
    }
    Ok(files)
}

/// Decodes the nkey as a stranger would, without the code under test: a prefix byte, the key, a CRC.
fn public_jwk(nkey: &str) -> anyhow::Result<Value> {
    let bytes = BASE32_NOPAD.decode(nkey.as_bytes())?;
    let key = bytes.get(1..33).context("the public key is too short")?;
    Ok(json!({"kty": "OKP", "crv": "Ed25519", "kid": nkey, "x": BASE64URL_NOPAD.encode(key)}))
}
