//! Reads by digest under wrk: beside nginx serving the same bytes, and as the store grows.

use std::{fs, path::Path, process::Command};

use agent_descriptor_checker::json::Digest;
use anyhow::{Context, ensure};

use super::{
    documents::{key, signed, small, write_export},
    measure::{alternate, binary, peak_megabytes},
    search::until_indexed,
};
use crate::interop::{
    command,
    daemon::{Daemon, free_address},
    folders, nginx,
};

/// Asks for a random stored digest each time.
const RANDOM_READS: &str = r#"
local paths = {}
function init(args) for line in io.lines(args[1]) do paths[#paths + 1] = line end end
function request() return wrk.format("GET", paths[math.random(#paths)]) end
"#;

/// A registry that holds `count` versions. Their paths are written to `<count>.paths`.
fn registry(binary: &Path, folder: &Path, count: usize) -> anyhow::Result<Daemon> {
    const VERSIONS_EACH: usize = 10;
    let (mut paths, mut draft) = (String::new(), small()?);
    let entry = |number: usize| {
        let (key, sequence) = (key(number / VERSIONS_EACH)?, number % VERSIONS_EACH + 1);
        draft["agent_version"] = sequence.to_string().into();
        let text = signed(&draft, &key)?.to_pretty();
        paths.extend(["/v1/descriptors/", &Digest::of(text.as_bytes()).to_hex(), "\n"]);
        Ok((key.public_key(), sequence, text))
    };
    write_export(&folder.join("export"), (0..count).map(entry))?;
    fs::write(folder.join(format!("{count}.paths")), paths)?;

    let store = format!("--store={count}.db");
    command::run(Command::new(binary).current_dir(folder).args(["import", "export", &store]))?;
    let registry = Daemon::registry(Command::new(binary).current_dir(folder), &[&store])?;
    until_indexed(&registry)?;
    Ok(registry)
}

fn static_file(path: &str, bytes: &str) -> anyhow::Result<Daemon> {
    // Outside the checkout, where nginx's own user can read it.
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(path.trim_start_matches('/'));
    fs::create_dir_all(file.with_file_name(""))?;
    fs::write(file, bytes)?;
    let server = "keepalive_requests 100000000; open_file_cache max=8; root .;";
    nginx::start(folder, free_address()?, server)
}

/// The number after `label` in wrk's report, with any unit of time turned into microseconds.
pub(super) fn wrk(folder: &Path, arguments: &[&str], label: &str) -> anyhow::Result<f64> {
    let report = command::run(
        Command::new("wrk")
            .current_dir(folder)
            .args(["--threads=1", "--connections=32", "--duration=3s", "--latency"])
            .args(arguments),
    )?;
    ensure!(
        !report.contains("Non-2xx") && !report.contains("Socket errors"),
        "some requests failed:\n{report}"
    );
    let figure = report
        .lines()
        .find_map(|line| line.trim().strip_prefix(label))
        .context("wrk's report has changed")?
        .trim();
    let number = figure.trim_end_matches(char::is_alphabetic);
    let scale = match &figure[number.len()..] {
        "s" => 1e6,
        "ms" => 1e3,
        _ => 1.0,
    };
    Ok(number.parse::<f64>()? * scale)
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, folder) = (binary()?, folders::scratch("bench/registry")?);
    fs::write(folder.join("random.lua"), RANDOM_READS)?;
    let registries = [registry(&binary, &folder, 10_000)?, registry(&binary, &folder, 100_000)?];

    let mut first = small()?;
    first["agent_version"] = "1".into();
    let first = signed(&first, &key(0)?)?.to_pretty();
    let path = format!("/v1/descriptors/{}", Digest::of(first.as_bytes()).to_hex());
    let nginx = static_file(&path, &first)?;
    let urls = [&registries[1], &nginx].map(|server| format!("{}{path}", server.origin()));
    let [ours, theirs] = alternate(3, |subject| wrk(&folder, &[&urls[subject]], "Requests/sec:"))?;
    println!("  one digest: {ours:.0} reads a second; {:.2} of nginx ({theirs:.0})", ours / theirs);

    for (reads, lists) in [
        ("among the same 10000", ["10000.paths"; 2]),
        ("among all", ["10000.paths", "100000.paths"]),
    ] {
        let [small, large] = alternate(3, |size| {
            wrk(
                &folder,
                &["--script=random.lua", &registries[size].origin(), "--", lists[size]],
                "50%",
            )
        })?;
        println!(
            "  random digests {reads}: a median of {large:.0} µs with 100000 \
                stored; {:.2} times that with 10000 ({small:.0} µs)",
            large / small
        );
    }
    println!(
        "  100000 stored: {} MB at most",
        peak_megabytes(registries[1].id()).context("the peak is unknown")?
    );
    Ok(())
}
