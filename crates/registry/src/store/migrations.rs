//! The store's layout, as the steps that lead to it. A step that has been released never changes.

use super::{
    error::StoreError,
    statement::{Access, Dialect},
};

pub(super) const CREATE_VERSION_TABLE: &str =
    "CREATE TABLE IF NOT EXISTS registry_migrations (version BIGINT PRIMARY KEY)";
pub(super) const CURRENT_VERSION: &str =
    "SELECT coalesce(max(version), 0) FROM registry_migrations";

/// SQLite gives a `BYTEA` column no type of its own, and stores bytes in it as they are.
const LAYOUT_1: &str = "
    CREATE TABLE registry_descriptors (
        digest TEXT PRIMARY KEY,
        bytes BYTEA NOT NULL
    );
    CREATE TABLE registry_history (
        event BIGINT PRIMARY KEY,
        subject TEXT NOT NULL,
        sequence BIGINT NOT NULL,
        digest TEXT NOT NULL REFERENCES registry_descriptors,
        -- The hash of agent_version, which may be long and hold any character.
        version_hash TEXT NOT NULL,
        stored_at TEXT NOT NULL,
        UNIQUE (subject, sequence)
    );
    CREATE INDEX registry_history_by_version ON registry_history (subject, version_hash, sequence);
    CREATE TABLE registry_subjects (
        subject TEXT PRIMARY KEY,
        sequence BIGINT NOT NULL,
        digest TEXT NOT NULL
    );
    -- One row. Every write updates it first, so writers queue on it and events commit in order.
    CREATE TABLE registry_totals (
        events BIGINT NOT NULL,
        bytes BIGINT NOT NULL
    );
    INSERT INTO registry_totals VALUES (0, 0);
";

/// Counts the bytes of each version once, for each subject and in all.
const LAYOUT_2: &str = "
    ALTER TABLE registry_subjects ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0;
    UPDATE registry_subjects SET bytes = (
        SELECT coalesce(sum(length(registry_descriptors.bytes)), 0) FROM registry_descriptors
        WHERE digest IN (SELECT digest FROM registry_history WHERE subject = registry_subjects.subject)
    );
    UPDATE registry_totals SET bytes = (SELECT coalesce(sum(length(bytes)), 0) FROM registry_descriptors);
    -- Filled and emptied to learn whether there is room again after a write has failed.
    ALTER TABLE registry_totals ADD COLUMN probe BYTEA;
";

/// An index for the directory, which a later step removes.
macro_rules! layout_3 {
    ($place:literal, $terms:literal, $by_terms:literal) => {
        concat!(
            "CREATE TABLE registry_index_progress (
                 version BIGINT NOT NULL,
                 event BIGINT NOT NULL,
                 mark TEXT NOT NULL
             );
             INSERT INTO registry_index_progress VALUES (1, 0, '');
             CREATE TABLE registry_index (
                 place ",
            $place,
            " PRIMARY KEY,
                 subject TEXT NOT NULL UNIQUE,
                 digest TEXT NOT NULL,
                 handle TEXT,
                 terms ",
            $terms,
            " NOT NULL,
                 sieve BYTEA NOT NULL
             );
             CREATE INDEX registry_index_by_handle ON registry_index (handle);",
            $by_terms
        )
    };
}

const LAYOUT_3_SQLITE: &str = layout_3!(
    "INTEGER",
    "TEXT",
    "CREATE VIRTUAL TABLE registry_index_terms USING fts5(
         terms, content = registry_index, content_rowid = place, detail = none, columnsize = 0
     );
     CREATE TRIGGER registry_index_inserted AFTER INSERT ON registry_index BEGIN
         INSERT INTO registry_index_terms (rowid, terms) VALUES (new.place, new.terms);
     END;
     CREATE TRIGGER registry_index_deleted AFTER DELETE ON registry_index BEGIN
         INSERT INTO registry_index_terms (registry_index_terms, rowid, terms)
         VALUES ('delete', old.place, old.terms);
     END;
     CREATE TRIGGER registry_index_updated AFTER UPDATE ON registry_index WHEN old.terms <> new.terms BEGIN
         INSERT INTO registry_index_terms (registry_index_terms, rowid, terms)
         VALUES ('delete', old.place, old.terms);
         INSERT INTO registry_index_terms (rowid, terms) VALUES (new.place, new.terms);
     END;"
);

/// Gives the roles that serve or back up the store the same rights on new tables.
macro_rules! same_rights_on {
    ($tables:literal) => {
        concat!(
            "DO $$ DECLARE held RECORD; BEGIN
         FOR held IN
             SELECT privilege_type, grantee FROM pg_class, aclexplode(relacl)
             WHERE oid = 'registry_history'::regclass
         LOOP
             EXECUTE format(
                 'GRANT %s ON ",
            $tables,
            " TO %s',
                 held.privilege_type,
                 CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE held.grantee::regrole::text END
             );
         END LOOP;
     END $$;"
        )
    };
}

/// Every search reads the whole list of pending entries, so it is kept short.
const LAYOUT_3_POSTGRES: &str = concat!(
    layout_3!(
        "BIGINT",
        "TSVECTOR",
        "CREATE INDEX registry_index_terms ON registry_index USING gin (terms)
         WITH (gin_pending_list_limit = 512);"
    ),
    same_rights_on!("registry_index, registry_index_progress")
);

/// Listings, revocations and takedowns. They share the numbers of their events with `registry_history`.
macro_rules! layout_4 {
    () => {
        "CREATE TABLE registry_notices (
             event BIGINT PRIMARY KEY,
             kind TEXT NOT NULL,
             subject TEXT NOT NULL,
             sequence BIGINT NOT NULL,
             digest TEXT NOT NULL,
             stored_at TEXT NOT NULL,
             bytes BYTEA NOT NULL
         );
         CREATE INDEX registry_notices_by_subject ON registry_notices (subject, kind, sequence);
         CREATE INDEX registry_notices_by_kind ON registry_notices (kind, event);"
    };
}

const LAYOUT_4_POSTGRES: &str = concat!(layout_4!(), same_rights_on!("registry_notices"));

/// The first layout that has `registry_notices`.
pub(super) const WITH_NOTICES: u64 = 4;

/// Each replica now keeps the directory's index for itself.
const WITHOUT_INDEX_POSTGRES: &str = "DROP TABLE registry_index, registry_index_progress;";
const WITHOUT_INDEX_SQLITE: &str = "
    DROP TABLE registry_index;
    DROP TABLE registry_index_terms;
    DROP TABLE registry_index_progress;
";

/// An export can read a store at any of them.
fn steps(dialect: Dialect) -> [&'static str; 5] {
    [
        LAYOUT_1,
        LAYOUT_2,
        dialect.either(LAYOUT_3_SQLITE, LAYOUT_3_POSTGRES),
        dialect.either(layout_4!(), LAYOUT_4_POSTGRES),
        dialect.either(WITHOUT_INDEX_SQLITE, WITHOUT_INDEX_POSTGRES),
    ]
}

/// The SQL that a store at `version` needs before it is used, if any. An empty database is at 0.
pub(super) fn pending(
    version: i64,
    access: Access,
    dialect: Dialect,
) -> Result<Option<String>, StoreError> {
    let steps = steps(dialect);
    let found = usize::try_from(version).map_err(|_| StoreError::Damaged)?;
    if found > steps.len() {
        return Err(StoreError::Newer { found, known: steps.len() });
    }
    if found == 0 && access == Access::Read {
        return Err(StoreError::Empty);
    }
    let steps: Vec<_> = (1..)
        .zip(steps)
        .skip(found)
        .map(|(version, step)| {
            format!("{step} INSERT INTO registry_migrations VALUES ({version});")
        })
        .collect();
    Ok((access != Access::Read && !steps.is_empty()).then(|| steps.concat()))
}
