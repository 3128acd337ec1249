//! Search on each store: beside `meets` over the same documents, as the store grows, and its cost to writers.

use std::{
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use testkit::{endpoint::Endpoint, http::Message};

use super::{
    documents::{key, signed, small, write_export},
    measure::{alternate, binary, peak_megabytes},
    writes::writes_a_second,
};
use crate::interop::{command, daemon::Daemon, postgres};

const SIZES: [usize; 2] = [10_000, 100_000];

/// So many agents of either store are what the selective queries want.
const WANTED: usize = 10;

/// How many new subjects one round of writing adds.
const NEW_SUBJECTS: usize = 2000;

/// Every agent takes a PDF, half make the promise, and only those that are wanted claim the standard.
fn requirements() -> Value {
    json!({"accepts": ["application/pdf"], "promises": ["no_training"], "compliance": ["fedramp"]})
}

/// The small document, with words of its own from a vocabulary of 20,000.
fn agent(number: usize, mut draft: Value) -> anyhow::Result<String> {
    let is_wanted = number < SIZES[0] && number.is_multiple_of(SIZES[0] / WANTED);
    let words = [7, 131, 1009, 7919].map(|prime| format!("w{}", number * prime % 20_000)).join(" ");
    draft["name"] = format!("{words} {}", if is_wanted { "zeppelin" } else { "agent" }).into();
    draft["compliance"] = json!([{"standard": if is_wanted { "fedramp" } else { "soc2" }}]);
    if number.is_multiple_of(2) {
        draft["data_use"] = json!({"promises": {"no_training": true}});
    }
    Ok(signed(&draft, &key(number)?)?.to_pretty())
}

/// The costliest query: all the words of the small document, joined by `+`.
fn every_shared_word() -> anyhow::Result<String> {
    let text = small()?.to_string();
    let words = text.split(|one: char| !one.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    Ok(words.collect::<Vec<_>>().join("+"))
}

/// Writes the documents to `agents/`, and an export of each size.
fn write_agents(folder: &Path) -> anyhow::Result<()> {
    let draft = small()?;
    fs::create_dir(folder.join("agents"))?;
    for size in SIZES {
        let entry = |number: usize| {
            let text = agent(number, draft.clone())?;
            fs::write(folder.join(format!("agents/{number}.json")), &text)?;
            Ok((key(number)?.public_key(), 1, text))
        };
        write_export(&folder.join(format!("{size}.jsonl")), (0..size).map(entry))?;
    }
    Ok(fs::write(folder.join("requirements.json"), requirements().to_string())?)
}

pub(super) fn until_indexed(registry: &Daemon) -> anyhow::Result<()> {
    let (endpoint, started) = (Endpoint { origin: registry.origin() }, Instant::now());
    let is_whole =
        |answer: Message| answer.target() == "200" && answer.json()["indexing"].is_null();
    while !is_whole(endpoint.get("/v1/search?limit=1")) {
        ensure!(started.elapsed() < Duration::from_mins(30), "the index does not catch up");
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

struct Bench<'a> {
    binary: &'a Path,
    folder: &'a Path,
}

impl Bench<'_> {
    fn command(&self) -> Command {
        let mut command = Command::new(self.binary);
        postgres::without_settings(&mut command).current_dir(self.folder);
        command
    }

    fn serve(&self, store: &str, flags: &[&str]) -> anyhow::Result<Daemon> {
        Daemon::registry(&mut self.command(), &[&["--store", store], flags].concat())
    }

    /// The seconds that the command takes over the larger store's documents.
    fn meets(&self) -> anyhow::Result<f64> {
        let arguments = ["meets", "agents", "--requirements=requirements.json", "--only-met"];
        let started = Instant::now();
        let met = command::run(self.command().args(arguments).arg("--format=json"))?;
        ensure!(met.lines().count() == WANTED, "`meets` found {}", met.lines().count());
        Ok(started.elapsed().as_secs_f64())
    }

    /// A registry of this size, and the seconds that its index took.
    fn filled(&self, store: &str, size: usize, flags: &[&str]) -> anyhow::Result<(Daemon, f64)> {
        command::run(self.command().args(["import", &format!("{size}.jsonl"), "--store", store]))?;
        let (started, registry) = (Instant::now(), self.serve(store, flags)?);
        until_indexed(&registry)?;
        Ok((registry, started.elapsed().as_secs_f64()))
    }

    fn store(
        &self,
        name: &str,
        stores: &[String; 2],
        flags: &[&str],
        meets: f64,
    ) -> anyhow::Result<()> {
        let (small, _) = self.filled(&stores[0], SIZES[0], flags)?;
        let (large, indexing) = self.filled(&stores[1], SIZES[1], flags)?;
        println!("  {name}: {} subjects are indexed in {indexing:.0} s", SIZES[1]);
        let registries = [&small, &large].map(|daemon| Endpoint { origin: daemon.origin() });
        let (requirements, every_word) = (requirements().to_string(), every_shared_word()?);
        for (label, query, body, expected) in [
            ("a selective requirements file", "", Some(&requirements), WANTED),
            ("a rare word", "q=zeppelin&limit=10", None, WANTED),
            ("a word that all share", "q=contract&limit=20", None, 20),
            (
                "the same, with filters",
                "q=contract&accepts=application/pdf&promise=no_training&limit=20",
                None,
                20,
            ),
            ("every word that all share", &format!("q={every_word}&limit=20"), None, 20),
            ("no words", "limit=20", None, 20),
        ] {
            let [few, many] =
                alternate(101, |size| search(&registries[size], query, body, expected))?;
            println!(
                "    {label}: {:.1} ms, {:.2} times that with {} ({:.1} ms), {:.0} times as fast as `meets`",
                many * 1e3,
                many / few,
                SIZES[0],
                few * 1e3,
                meets / many
            );
        }
        println!("    {} MB at most", peak_megabytes(large.id()).context("the peak is unknown")?);
        drop((small, large));
        self.publishing(&stores[1], flags)
    }

    /// With the index, the clock runs until that has caught up.
    fn publishing(&self, store: &str, flags: &[&str]) -> anyhow::Result<()> {
        let mut next = SIZES[1];
        let [with, without] = alternate(3, |subject| {
            let is_indexed = subject == 0;
            let registry = self.serve(store, if is_indexed { flags } else { &["--no-index"] })?;
            let catch_up = || if is_indexed { until_indexed(&registry) } else { Ok(()) };
            catch_up()?;
            next += NEW_SUBJECTS;
            writes_a_second(&registry.origin(), next - NEW_SUBJECTS..next, 1, catch_up)
        })?;
        println!(
            "    publishing: {with:.0} new subjects a second, {:.2} times as slow as with no index ({without:.0})",
            without / with
        );
        Ok(())
    }
}

/// The seconds that one request takes, on a new connection.
fn search(
    registry: &Endpoint,
    query: &str,
    body: Option<&String>,
    expected: usize,
) -> anyhow::Result<f64> {
    let (path, started) = (format!("/v1/search?{query}"), Instant::now());
    let answer =
        body.map_or_else(|| registry.get(&path), |body| registry.post(&path, body.as_bytes()));
    let took = started.elapsed().as_secs_f64();
    let found = answer.json()["results"].as_array().map(Vec::len);
    ensure!(found == Some(expected), "{path} found {found:?}");
    Ok(took)
}

pub(super) fn run(model: Option<&Path>) -> anyhow::Result<()> {
    let (binary, folder) = (binary()?, tempfile::tempdir()?);
    let bench = Bench { binary: &binary, folder: folder.path() };
    write_agents(bench.folder)?;
    let meets = bench.meets()?;
    println!("  `meets` over {} files: {meets:.1} s", SIZES[1]);
    bench.store("SQLite", &SIZES.map(|size| format!("{size}.db")), &[], meets)?;
    if let Some(model) = model {
        let flag = format!("--model={}", fs::canonicalize(model)?.display());
        let stores = SIZES.map(|size| format!("{size}-model.db"));
        bench.store("SQLite, with the model", &stores, &[&flag], meets)?;
    }
    let servers = [postgres::Server::start()?, postgres::Server::start()?];
    let stores = servers.each_ref().map(|it| format!("{}/postgres", it.url()));
    bench.store("PostgreSQL", &stores, &[], meets)
}
