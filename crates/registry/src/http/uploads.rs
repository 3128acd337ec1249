//! The memory for requests' bodies. When it runs short, the bodies that are furthest behind give theirs up.

use std::{
    collections::HashMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use axum::body::Bytes;

use super::{
    client::Client,
    limit,
    memory::{Budget, Buffer},
    pace,
    problem::Problem,
    shares::{Held, Shares},
};

pub(super) struct Uploads {
    budget: Budget,
    shares: Shares,
    unfinished: Mutex<HashMap<u64, Unfinished>>,
    next_id: AtomicU64,
}

struct Unfinished {
    buffer: Buffer,
    held: Held,
    kept_pace_until: Instant,
}

/// One body on its way in.
pub(super) struct Upload<'a> {
    uploads: &'a Uploads,
    id: u64,
}

impl Uploads {
    pub(super) fn new(most: usize) -> Self {
        Self {
            budget: Budget::new(limit::UPLOAD_BYTES, most),
            shares: Shares::of(most),
            unfinished: Mutex::default(),
            next_id: AtomicU64::default(),
        }
    }

    pub(super) fn begin(&self, client: Client) -> Upload<'_> {
        let (id, buffer, held) = (
            self.next_id.fetch_add(1, Relaxed),
            self.budget.buffer(),
            self.shares.nothing_for(client),
        );
        self.unfinished().insert(id, Unfinished { buffer, held, kept_pace_until: Instant::now() });
        Upload { uploads: self, id }
    }

    fn unfinished(&self) -> MutexGuard<'_, HashMap<u64, Unfinished>> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn refusal(why: &str) -> Problem {
    Problem::over_limit(limit::UPLOAD_BYTES, format!("{why}; try again"))
}

fn gave_up_its_place() -> Problem {
    refusal("the body came too slowly while memory was short")
}

impl Upload<'_> {
    pub(super) fn and(self, data: &[u8]) -> Result<Self, Problem> {
        let mut unfinished = self.uploads.unfinished();
        let mut own = unfinished.remove(&self.id).ok_or_else(gave_up_its_place)?;
        own.kept_pace_until = if own.buffer.as_ref().is_empty() {
            Instant::now()
        } else {
            pace::kept_until(own.kept_pace_until, data.len())
        };
        let (client, own_pace) = (own.held.client(), own.kept_pace_until);
        let mut drop_a_slower_one = |of: Option<Client>| {
            let slower = unfinished.iter().filter(|(_, other)| {
                other.kept_pace_until <= own_pace
                    && !other.buffer.as_ref().is_empty()
                    && of.is_none_or(|client| client == other.held.client())
            });
            let slowest = slower.min_by_key(|(_, other)| other.kept_pace_until).map(|(id, _)| *id);
            slowest.and_then(|id| unfinished.remove(&id)).map(drop)
        };
        while !own.held.grow(data.len()) {
            drop_a_slower_one(Some(client)).ok_or_else(|| {
                refusal("your other requests hold your share of the memory for bodies")
            })?;
        }
        own.buffer.extend(data);
        while let Err(full) = own.buffer.fits() {
            drop_a_slower_one(None).ok_or(full)?;
        }
        unfinished.insert(self.id, own);
        drop(unfinished);
        Ok(self)
    }

    /// The whole body. It counts until the last of its readers is done.
    pub(super) fn finish(self) -> Result<Bytes, Problem> {
        let own = self.uploads.unfinished().remove(&self.id).ok_or_else(gave_up_its_place)?;
        Ok(own.held.along_with(own.buffer.into()))
    }
}

impl Drop for Upload<'_> {
    fn drop(&mut self) {
        self.uploads.unfinished().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::{Client, Uploads};

    const BODY: &[u8] = &[0; 100_000];

    fn client(number: u8) -> Client {
        Client::At([192, 0, 2, number].into())
    }

    #[test]
    fn a_client_past_its_share_loses_only_its_own_stalled_bodies() {
        let uploads = Uploads::new(1_000_000);
        let other = uploads.begin(client(1)).and(BODY).unwrap();
        let flood: Vec<_> = (0..200).map(|_| uploads.begin(client(2)).and(BODY).unwrap()).collect();
        let kept: Vec<_> = flood.into_iter().filter_map(|upload| upload.finish().ok()).collect();
        assert_eq!(kept.len(), 3);

        // Whole bodies are being worked on, and keep their place.
        assert!(uploads.begin(client(2)).and(b"{}").is_err());
        assert_eq!(other.and(BODY).unwrap().finish().unwrap().len(), 2 * BODY.len());
        drop(kept);
        assert!(uploads.begin(client(2)).and(BODY).is_ok());
    }

    #[test]
    fn stalled_bodies_of_many_clients_make_room_for_one_that_moves() {
        let uploads = Uploads::new(1_000_000);
        let flood: Vec<_> =
            (0..200).map(|number| uploads.begin(client(number)).and(BODY).unwrap()).collect();
        let moving = (0..9).try_fold(uploads.begin(client(200)), |upload, _| upload.and(BODY));
        assert_eq!(moving.unwrap().finish().unwrap().len(), 9 * BODY.len());
        assert!(flood.into_iter().filter_map(|upload| upload.finish().ok()).count() <= 8);
    }
}
