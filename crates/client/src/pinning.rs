//! Reads what pinned agents publish, and has it judged.

use std::{sync::Mutex, thread};

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::{model::Timestamp, signing::PublicKey};
use agent_descriptor_pins::{Agent, Expectation, Judgement, Served, Source};
use agent_descriptor_projections::{Unchecked, refusal::KEY_REVOKED};

use crate::{
    error::{Error, public_part},
    home::Home,
    http::{Chosen, Client},
    lock_file::LockFile,
};

/// How many agents are asked at once.
const AT_ONCE: usize = 32;

impl Client {
    /// The agent that is pinned as `name`, as it is now. If a person must look, it is [`Error::Refused`].
    pub fn resolve(&self, file: &LockFile, name: &str) -> Result<Agent, Error> {
        Ok(self.judge_pin(&file.read()?.get(name)?.into())?.into_agent()?)
    }

    /// Judges an agent, and records it as `name` unless a person must look. A name that is there already is
    /// judged against its pin.
    pub fn pin(
        &self,
        file: &LockFile,
        name: &str,
        source: Source,
        subject: Option<PublicKey>,
        requirements: Option<Requirements>,
    ) -> Result<Judgement, Error> {
        let lock = file.read_or_start()?;
        let judgement =
            self.judge_pin(&lock.expect(name, Some(source), subject, requirements)?)?;
        if let Some(pin) = judgement.pin(false) {
            file.record(&lock, [(name, pin)])?;
        }
        Ok(judgement)
    }

    /// Judges what an agent publishes now. It fails if any of that cannot be read.
    pub fn judge_pin(&self, expected: &Expectation) -> Result<Judgement, Error> {
        let addresses = expected.addresses()?;
        let chosen = if addresses.is_a_registry { Chosen::AsRegistry } else { Chosen::ByTheUser };
        let (url, options) = (&addresses.descriptor, &self.policy.options);
        let (bytes, gone) = match self.download(url, chosen) {
            Ok((bytes, _)) => (bytes, None),
            Err(gone @ Error::Status { status: 404 | 410, .. }) => (Vec::new(), Some(gone)),
            Err(error) => return Err(error),
        };
        let beside = self.beside(&Home::beside(url, chosen))?;
        let served = Served { descriptor: Unchecked { name: public_part(url), bytes }, beside };
        let now = options.now.unwrap_or_else(Timestamp::now);
        let judgement = expected.judge(&served, self.policy.allow_private, now, options);
        gone.filter(|_| judgement.report.find(&KEY_REVOKED).is_none()).map_or(Ok(judgement), Err)
    }

    /// As [`Self::judge_pin`], for many agents side by side. The answers are in the same order.
    pub fn judge_pins(&self, all: &[Expectation]) -> Vec<Result<Judgement, Error>> {
        let mut answers: Vec<_> = all.iter().map(|_| None).collect();
        let waiting = Mutex::new(all.iter().zip(&mut answers));
        let work = || {
            while let Some((expected, answer)) =
                waiting.lock().ok().and_then(|mut rest| rest.next())
            {
                *answer = Some(self.judge_pin(expected));
            }
        };
        thread::scope(|scope| {
            for _ in 1..all.len().min(AT_ONCE) {
                // Without this thread, the others do its share.
                drop(thread::Builder::new().spawn_scoped(scope, work));
            }
            work();
        });
        answers.into_iter().flatten().collect()
    }
}
