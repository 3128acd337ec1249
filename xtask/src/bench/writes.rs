//! Acknowledged writes a second on each store, beside how often the disk can sync.

use std::{fs::File, io::Write, ops::Range, path::Path, process::Command, thread, time::Instant};

use agent_descriptor_checker::signing::SecretKey;
use anyhow::{anyhow, ensure};
use testkit::endpoint::{proof, put};

use super::{
    documents::{key, signed, small},
    measure::{alternate, binary},
};
use crate::interop::{daemon::Daemon, postgres};

const WRITERS: usize = 8;
const VERSIONS_EACH: u64 = 200;
const ROUNDS: usize = 3;

/// One subject's versions, each with its proof.
struct History {
    key: SecretKey,
    versions: Vec<(Vec<u8>, String)>,
}

impl History {
    fn new(number: usize, length: u64, origin: &str) -> anyhow::Result<Self> {
        let (key, mut draft, mut versions) = (key(number)?, small()?, Vec::new());
        for sequence in 1..=length {
            draft["agent_version"] = sequence.to_string().into();
            let bytes = signed(&draft, &key)?.to_pretty().into_bytes();
            let proof = proof(&key, origin, &bytes, sequence);
            versions.push((bytes, proof));
        }
        Ok(Self { key, versions })
    }

    fn publish(&self, origin: &str) -> anyhow::Result<()> {
        for (sequence, (bytes, proof)) in (1..).zip(&self.versions) {
            let answer = put(origin, &self.key, bytes, sequence, proof)?;
            ensure!(answer.target() == "200", "a write failed: {}", answer.json());
        }
        Ok(())
    }
}

fn per_second(count: u64, since: Instant) -> anyhow::Result<f64> {
    Ok(f64::from(u32::try_from(count)?) / since.elapsed().as_secs_f64())
}

/// The writers share the subjects. Everything is signed before the clock starts, and it stops once
/// `afterwards` has run.
pub(super) fn writes_a_second(
    origin: &str,
    subjects: Range<usize>,
    versions_each: u64,
    afterwards: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<f64> {
    let histories = subjects.map(|number| History::new(number, versions_each, origin));
    let histories = histories.collect::<anyhow::Result<Vec<_>>>()?;
    let publish = |share: &[History]| share.iter().try_for_each(|history| history.publish(origin));
    let started = Instant::now();
    thread::scope(|scope| {
        let shares = histories.chunks(histories.len().div_ceil(WRITERS));
        let writers: Vec<_> = shares.map(|share| scope.spawn(move || publish(share))).collect();
        writers
            .into_iter()
            .try_for_each(|writer| writer.join().map_err(|_| anyhow!("a writer failed"))?)
    })?;
    afterwards()?;
    per_second(histories.len() as u64 * versions_each, started)
}

fn syncs_a_second(folder: &Path) -> anyhow::Result<f64> {
    const SYNCS: u64 = 500;
    let (mut file, started) = (File::create(folder.join("synced"))?, Instant::now());
    for _ in 0..SYNCS {
        file.write_all(&[0; 2048])?;
        file.sync_data()?;
    }
    per_second(SYNCS, started)
}

pub(super) fn run() -> anyhow::Result<()> {
    // A temporary folder, as PostgreSQL's is, so that both are on one disk.
    let (binary, folder, server) = (binary()?, tempfile::tempdir()?, postgres::Server::start()?);
    let serve = |store: &str| {
        let mut command = Command::new(&binary);
        postgres::without_settings(&mut command).current_dir(&folder);
        Daemon::registry(&mut command, &["--store", store])
    };
    let registries = [serve("registry.db")?, serve(&format!("{}/postgres", server.url()))?];
    let mut round = 0;
    let [sqlite, postgres, syncs] = alternate(ROUNDS, |subject| {
        round += 1;
        match registries.get(subject) {
            Some(registry) => {
                let subjects = round * WRITERS..(round + 1) * WRITERS;
                writes_a_second(&registry.origin(), subjects, VERSIONS_EACH, || Ok(()))
            }
            None => syncs_a_second(folder.path()),
        }
    })?;
    println!(
        "  {WRITERS} writers of 2 KB: {sqlite:.0} writes a second on SQLite, {postgres:.0} on PostgreSQL"
    );
    println!("  appending 2 KB to a file and syncing it: {syncs:.0} a second");
    Ok(())
}
