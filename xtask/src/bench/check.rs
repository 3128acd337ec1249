//! `check` beside the cryptographic floor, and beside Node.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::ensure;
use serde_json::Value;

use super::{
    documents::{key, large, signed, small},
    measure::{alternate, binary, build, peak_megabytes, timed},
};
use crate::{
    interop::{command, folders, npm::Package},
    root,
};

pub(super) fn reference() -> anyhow::Result<impl Fn(&Path) -> Command> {
    let package = Package::install(&root().join("xtask/bench"), "bench/node")?;
    package.lint()?;
    Ok(move |file: &Path| {
        let mut node = package.node();
        node.arg("check.js").arg(root().join("schemas/agent-descriptor-v1.schema.json")).arg(file);
        node
    })
}

pub(super) fn many(draft: &Value, count: usize) -> anyhow::Result<Vec<String>> {
    (0..count).map(|number| Ok(signed(draft, &key(number)?)?.to_pretty())).collect()
}

pub(super) fn documents() -> anyhow::Result<()> {
    let (round, node) =
        (build(&["--package", "agent-descriptor-checker", "--bench", "round"])?, reference()?);
    let file = folders::scratch("bench/check")?.join("documents");
    for (draft, count) in [(small()?, 2000), (large()?, 500)] {
        let documents = many(&draft, count)?;
        fs::write(&file, documents.join("\0"))?;
        let [ours, floor, node] = alternate(21, |subject| {
            let nanoseconds = match ["ours", "floor"].get(subject) {
                Some(name) => command::run(Command::new(&round).arg(name).arg(&file))?,
                None => command::run(node(&file).arg("--warm"))?,
            };
            Ok(nanoseconds.trim().parse::<f64>()? / 1000.0)
        })?;
        let (size, over_floor, under_node) = (documents[0].len(), ours / floor, node / ours);
        println!(
            "  {size} bytes: {ours:.0} µs; {over_floor:.2} times the floor \
                ({floor:.0} µs); {under_node:.2} times as fast as Node ({node:.0} µs)"
        );
    }
    Ok(())
}

pub(super) fn process() -> anyhow::Result<()> {
    let (binary, node, file) =
        (binary()?, reference()?, folders::scratch("bench/process")?.join("one.json"));
    fs::write(&file, &many(&small()?, 1)?[0])?;
    let [node, nothing, ours] = alternate(41, |subject| match subject {
        0 => timed(&mut node(&file), 0),
        1 => timed(&mut Command::new("true"), 0),
        _ => timed(Command::new(&binary).arg("check").arg(&file), 0),
    })?
    .map(|seconds| seconds * 1000.0);
    println!(
        "  one file: {ours:.1} ms, of which any process takes {nothing:.1}; {:.0} times as fast as Node ({node:.0} ms)",
        node / ours
    );
    Ok(())
}

pub(super) fn stream() -> anyhow::Result<()> {
    let (binary, folder, draft) = (binary()?, folders::scratch("bench/stream")?, small()?);
    let lines = (0..100_000)
        .map(|number| Ok(signed(&draft, &key(number)?)?.to_canonical()))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let on_cores = |cores: &str, count: usize| {
        let mut taskset = Command::new("taskset");
        taskset
            .args(["--cpu-list", cores])
            .arg(&binary)
            .args(["check", "--format=json"])
            .arg(folder.join(format!("{count}.jsonl")));
        taskset
    };
    for count in [10_000, 100_000] {
        fs::write(folder.join(format!("{count}.jsonl")), lines[..count].join("\n"))?;
        let (mut child, mut peak) = (on_cores("0,1", count).stdout(Stdio::null()).spawn()?, 0);
        while child.try_wait()?.is_none() {
            peak = peak_megabytes(child.id()).unwrap_or(peak);
            thread::sleep(Duration::from_millis(10));
        }
        ensure!(child.wait()?.success(), "a document did not pass");
        println!("  {count} documents: {peak} MB at most");
    }
    let [one, two] =
        alternate(3, |subject| timed(&mut on_cores(["0", "0,1"][subject], 100_000), 0))?;
    println!(
        "  100000 documents: {two:.2} s on two cores; {:.2} times as fast as on one ({one:.2} s)",
        one / two
    );
    Ok(())
}
