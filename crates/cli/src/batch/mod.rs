//! Works through many documents on every core, with output in input order and bounded memory.

mod folder;
mod items;
mod listing;
mod search;
mod totals;

use std::time::{Duration, Instant};

pub(crate) use folder::json_files;
use indicatif::{ProgressBar, ProgressStyle};
pub(crate) use items::{Item, Items};
pub(crate) use listing::Listing;
use rayon::prelude::*;
pub(crate) use totals::{Checked, Totals};

/// A batch ends at this many documents, or once its lines hold this many bytes. At most three are
/// alive at a time: one being read, one worked on and one written.
const BATCH_DOCUMENTS: usize = 1024;
const BATCH_BYTES: usize = 4 << 20;

/// A shorter run shows no progress bar.
const PROGRESS_AFTER: Duration = Duration::from_millis(500);

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a run that was cut short must not report success"]
pub(crate) enum Ending {
    Whole,
    /// Nobody was reading any more, so the rest was not judged.
    CutShort,
}

/// Calls `work` on each item, and `emit` on the results in order until it returns false.
pub(crate) fn run<R: Send>(
    mut items: Items,
    work: impl Fn(Item) -> R + Sync,
    mut emit: impl FnMut(Vec<R>) -> anyhow::Result<bool> + Send,
) -> anyhow::Result<Ending> {
    let mut batch = next_batch(&mut items);
    // A commit hook checks one file in a process, and should not wait for threads to start.
    let pool = if batch.len() > 1 { rayon::ThreadPoolBuilder::new().build().ok() } else { None };
    let Some(pool) = pool else {
        while !batch.is_empty() {
            if !emit(batch.into_iter().map(&work).collect())? {
                return Ok(Ending::CutShort);
            }
            batch = next_batch(&mut items);
        }
        return Ok(Ending::Whole);
    };

    let mut progress =
        Progress { started: Instant::now(), total: items.total(), done: 0, bar: None };
    let mut finished = Vec::new();
    while !batch.is_empty() || !finished.is_empty() {
        let (next, results) = pool.join(
            || {
                anyhow::Ok(
                    progress
                        .advance(finished.len(), || emit(finished))?
                        .then(|| next_batch(&mut items)),
                )
            },
            || batch.into_par_iter().with_max_len(8).map(&work).collect(),
        );
        let Some(next) = next? else { return Ok(Ending::CutShort) };
        (batch, finished) = (next, results);
    }
    Ok(Ending::Whole)
}

fn next_batch(items: &mut Items) -> Vec<Item> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while batch.len() < BATCH_DOCUMENTS && bytes < BATCH_BYTES {
        let Some(item) = items.next() else { break };
        if let Item::Line { bytes: line, .. } = &item {
            bytes += line.len();
        }
        batch.push(item);
    }
    batch
}

/// A bar on stderr, which indicatif draws only on a terminal.
struct Progress {
    started: Instant,
    total: Option<u64>,
    done: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// Counts `done` more documents, with the bar out of the way while `print` runs.
    fn advance<T>(&mut self, done: usize, print: impl FnOnce() -> T) -> T {
        self.done += done as u64;
        if self.started.elapsed() < PROGRESS_AFTER {
            return print();
        }
        let bar = self.bar.get_or_insert_with(|| {
            let (bar, template) = match self.total {
                Some(total) => {
                    (ProgressBar::new(total), "{bar:40} {human_pos}/{human_len} documents")
                }
                None => (ProgressBar::no_length(), "{spinner} {human_pos} documents"),
            };
            bar.with_style(
                ProgressStyle::with_template(template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar()),
            )
        });
        bar.set_position(self.done);
        bar.suspend(print)
    }
}
