//! The counts of stored bytes. They spare each write a sum, and are checked before they refuse one.

use std::time::{Duration, Instant};

use agent_descriptor_checker::signing::PublicKey;

use super::{
    error::StoreError,
    open::Store,
    statement::{Cell, Statement},
};

/// Summing a whole store reads much of it, so one that is really full is not summed again for this long.
const PAUSE: Duration = Duration::from_mins(1);

/// A query for whether a count is right, and a statement that sets it right.
macro_rules! count {
    ($table:literal, $row:literal, $versions:literal, $notices:literal) => {
        [
            concat!(
                "SELECT count(*) FROM ",
                $table,
                " WHERE ",
                $row,
                " AND bytes <> ",
                count!($versions, $notices)
            ),
            concat!(
                "UPDATE ",
                $table,
                " SET bytes = ",
                count!($versions, $notices),
                " WHERE ",
                $row
            ),
        ]
    };
    ($versions:literal, $notices:literal) => {
        concat!(
            "(SELECT coalesce(sum(length(bytes)), 0) FROM registry_descriptors",
            $versions,
            ") + (SELECT coalesce(sum(length(bytes)), 0) FROM registry_notices",
            $notices,
            ")"
        )
    };
}

const OF_THE_STORE: [&str; 2] = count!("registry_totals", "1 = 1", "", "");

const OF_A_SUBJECT: [&str; 2] = count!(
    "registry_subjects",
    "subject = $1",
    " WHERE digest IN (SELECT digest FROM registry_history WHERE subject = $1)",
    " WHERE subject = $1 AND kind = 'listing'"
);

impl Store {
    pub(super) async fn recount_subject(&self, subject: PublicKey) -> Result<(), StoreError> {
        self.recount(OF_A_SUBJECT, vec![subject.to_string().into()]).await.map(drop)
    }

    pub(super) async fn recount_all(&self) -> Result<(), StoreError> {
        let mut summed = self.summed_in_vain.lock().await;
        if summed.is_none_or(|summed| summed.elapsed() > PAUSE) {
            *summed = Some(Instant::now());
            if self.recount(OF_THE_STORE, Vec::new()).await? {
                *summed = None;
            }
        }
        Ok(())
    }

    /// Says whether the count was wrong. Only then does it hold up other writers.
    async fn recount(
        &self,
        [is_wrong, correct]: [&'static str; 2],
        parameters: Vec<Cell>,
    ) -> Result<bool, StoreError> {
        let row = self.database.query(is_wrong, parameters.clone()).await?.pop();
        if row.and_then(|mut row| row.number()) == Some(0) {
            return Ok(false);
        }
        let lock = Statement::locking("UPDATE registry_totals SET events = events", Vec::new());
        self.database.transact(vec![lock, Statement::new(correct, parameters)]).await.map(drop)?;
        tracing::warn!("corrected a wrong count of stored bytes");
        Ok(true)
    }
}
