//! Benchmarks of the release build. Each reports ratios from one run, and none fails on a time.

mod check;
mod documents;
mod editor;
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

use std::path::Path;

use clap::builder::PossibleValuesParser;

/// It is given the folder of a model, if there is one.
type Benchmark = fn(Option<&Path>) -> anyhow::Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("check", |_| check::documents()),
    ("process", |_| check::process()),
    ("stream", |_| check::stream()),
    ("node", |_| node::run()),
    ("python", |_| python::run()),
    ("editor", |_| editor::run()),
    ("guard", |_| guard::run()),
    ("pins", |_| pins::run()),
    ("scaling", |_| scaling::run()),
    ("tools", |_| tools::run()),
    ("registry", |_| registry::run()),
    ("writes", |_| writes::run()),
    ("search", search::run),
    ("overload", |_| overload::run()),
];

pub(crate) fn names() -> PossibleValuesParser {
    BENCHMARKS.iter().map(|(name, _)| *name).into()
}

pub(crate) fn run(chosen: &[String], model: Option<&Path>) -> anyhow::Result<()> {
    for (name, benchmark) in BENCHMARKS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|choice| choice == name))
    {
        println!("bench: {name}");
        benchmark(model)?;
    }
    Ok(())
}
