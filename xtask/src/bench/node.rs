//! The npm package beside what a user of Node would write in its place.

use std::fs;

use super::{
    check::{many, reference},
    documents::{large, small},
    measure::alternate,
};
use crate::interop::{command, folders, javascript};

pub(super) fn run() -> anyhow::Result<()> {
    let ((built, scripts), rival) = (javascript::prepare()?, reference()?);
    let file = folders::scratch("bench/package")?.join("documents");
    for (draft, count) in [(small()?, 2000), (large()?, 500)] {
        let documents = many(&draft, count)?;
        fs::write(&file, documents.join("\0"))?;
        let [ours, theirs] = alternate(11, |subject| {
            let nanoseconds = match subject {
                0 => command::run(scripts.node().arg("out/bench.js").arg(&file))?,
                _ => command::run(rival(&file).arg("--warm"))?,
            };
            Ok(nanoseconds.trim().parse::<f64>()? / 1000.0)
        })?;
        println!(
            "  {} bytes: {ours:.0} µs; {:.2} times as fast as ajv, canonicalize and node:crypto ({theirs:.0} µs)",
            documents[0].len(),
            theirs / ours
        );
    }
    built.print_weights();
    Ok(())
}
