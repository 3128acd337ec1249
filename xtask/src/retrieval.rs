//! How well a search ranks: each tool of a data set is published as an agent, and each request is sent to
//! `/v1/search`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use testkit::{
    documents::{bound, key},
    endpoint::Endpoint,
};
use url::form_urlencoded::byte_serialize;

use crate::interop::{binary::Binary, daemon::Daemon, folders};

/// The least nDCG@5 on the data set, and the least share of it that spam leaves.
const LEAST: f64 = 0.52;
const LEAST_KEPT: f64 = 0.9;

const SPAMMERS: u8 = 30;

/// A tool's name, and a request for it.
type Labelled<'t> = (&'t str, &'t str);

/// The mean over the requests. Each has one right answer, so its gain is 1 / log2(rank + 1).
fn ndcg(registry: &Endpoint, requests: &[Labelled<'_>]) -> anyhow::Result<f64> {
    let mut sum = 0.0;
    for (tool, request) in requests {
        let words: String = byte_serialize(request.as_bytes()).collect();
        let page = registry.get(&format!("/v1/search?q={words}&limit=5")).json();
        let results = page["results"].as_array().with_context(|| format!("{request}: {page}"))?;
        let right = (1..).zip(results).find(|(_, result)| result["name"] == *tool);
        sum += right.map_or(0.0, |(rank, _): (u8, _)| f64::from(rank + 1).log2().recip());
    }
    Ok(sum / f64::from(u32::try_from(requests.len())?))
}

/// Lists every word: in one sentence, or spread over 10 or 100 offerings.
fn spam(number: u8, words: &[&str]) -> Value {
    let mut words = words.to_vec();
    let turn = usize::from(number) * words.len() / usize::from(SPAMMERS);
    words.rotate_left(turn);
    let offerings = [1, 10, 100][usize::from(number % 3)];
    if offerings == 1 {
        return json!({"does": words.join(" ")});
    }
    let offering = |(id, words): (usize, &[&str])| json!({"id": format!("o{id}"), "name": "Work", "does": words.join(" ")});
    let offerings = words.chunks(words.len().div_ceil(offerings)).enumerate().map(offering);
    json!({"does": "Works.", "offerings": offerings.collect::<Value>()})
}

/// Stays under the size at which a Descriptor counts as a pile, and puts its share of the words in names.
fn modest_spam(number: u8, words: &[&str]) -> Value {
    // Every seventh word, so that neighbours in the alphabet, which often share a stem, are kept apart.
    let own: Vec<_> =
        words.iter().copied().cycle().skip(usize::from(number) * 53).step_by(7).take(380).collect();
    let offering =
        |(id, words): (usize, &[&str])| json!({"id": format!("o{id}"), "name": words.join(" ")});
    json!({"does": "Works.", "offerings": own.chunks(13).enumerate().map(offering).collect::<Value>()})
}

fn words_of<'t>(texts: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let words = texts.flat_map(|text| text.split(|one: char| !one.is_alphabetic()));
    words.filter(|word| !word.is_empty()).collect::<BTreeSet<_>>().into_iter().collect()
}

pub(crate) fn run(dir: &Path, model: Option<&Path>) -> anyhow::Result<()> {
    let tools: BTreeMap<String, String> =
        serde_json::from_str(&folders::read(&dir.join("tools.json"))?)?;
    let table = folders::read(&dir.join("queries.tsv"))?;
    let requests: Option<Vec<_>> =
        table.lines().skip(1).map(|line| line.split_once('\t')).collect();
    let requests =
        requests.context("each line of queries.tsv needs a tool, a tab and a request")?;
    let first_spammer =
        u8::try_from(tools.len() + usize::from(SPAMMERS)).context("too many tools")? - SPAMMERS;

    let (binary, folder) = (Binary::build()?, tempfile::tempdir()?);
    let model = model.map(std::fs::canonicalize).transpose()?;
    let flag = model.map(|model| format!("--model={}", model.display()));
    let daemon =
        Daemon::registry(binary.command().current_dir(&folder), flag.as_deref().as_slice())?;
    let registry = Endpoint { origin: daemon.origin() };
    let publish = |number: u8, members: &Value| {
        let (key, bytes) = (key(number), bound(&key(number), members));
        registry.put(&key, &bytes, registry.length(&key) + 1).target() == "200"
    };
    // A description that holds an address is no Descriptor's, and its requests count as missed.
    let published = (0..)
        .zip(&tools)
        .filter(|(number, (name, does))| publish(*number, &json!({"name": name, "does": does})));
    println!(
        "{} of {} tools are published, and there are {} requests",
        published.count(),
        tools.len(),
        requests.len()
    );
    let plain = ndcg(&registry, &requests)?;
    println!("nDCG@5: {plain:.3}");
    ensure!(plain >= LEAST, "that is less than {LEAST}");

    let described = || tools.iter().flat_map(|(name, does)| [name.as_str(), does]);
    let asked = requests.iter().map(|(_, request)| *request);
    let lists = [
        ("the tools", words_of(described()), spam as fn(u8, &[&str]) -> Value),
        ("tools and requests", words_of(described().chain(asked)), spam),
        ("the tools, 380 each", words_of(described()), modest_spam),
    ];
    for (source, words, spam) in lists {
        for number in 0..SPAMMERS {
            let mut members = spam(number, &words);
            members["agent_version"] = source.into();
            ensure!(publish(first_spammer + number, &members), "spam {number} is refused");
        }
        testkit::eventually(|| registry.get("/v1/search?limit=1").json()["indexing"].is_null());
        let spammed = ndcg(&registry, &requests)?;
        println!(
            "with {SPAMMERS} subjects that list the {} words of {source}: {spammed:.3}",
            words.len()
        );
        ensure!(spammed >= LEAST_KEPT * plain, "that is less than {LEAST_KEPT} of it");
    }
    Ok(())
}
