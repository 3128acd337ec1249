//! Benchmarks of the release build. Each reports ratios from one run, and none fails on a time.

mod check;
mod documents;
mod guard;
mod measure;
mod node;
mod overload;
mod pins;
mod python;
mod registry;
mod scaling;
mod search;
mod tools;
mod writes;

use clap::builder::PossibleValuesParser;

type Benchmark = fn() -> anyhow::Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("check", check::documents),
    ("process", check::process),
    ("stream", check::stream),
    ("node", node::run),
    ("python", python::run),
    ("guard", guard::run),
    ("pins", pins::run),
    ("scaling", scaling::run),
    ("tools", tools::run),
    ("registry", registry::run),
    ("writes", writes::run),
    ("search", search::run),
    ("overload", overload::run),
];

pub(crate) fn names() -> PossibleValuesParser {
    BENCHMARKS.iter().map(|(name, _)| *name).into()
}

pub(crate) fn run(chosen: &[String]) -> anyhow::Result<()> {
    for (name, benchmark) in BENCHMARKS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|choice| choice == name))
    {
        println!("bench: {name}");
        benchmark()?;
    }
    Ok(())
}
