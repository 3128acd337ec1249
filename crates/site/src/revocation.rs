//! A site whose key is revoked. No build follows that.

use std::path::Path;

use agent_descriptor_checker::{Finding, Wanted, signing::PublicKey};
use agent_descriptor_client::Policy;
use agent_descriptor_projections::{DocumentKind, Revocation, Unchecked};

use crate::{
    changes::Changes,
    discovery::{catalog_paths, without_agent},
    error::Error,
    hosting, layout,
    lock::Lock,
    note::Note,
    release::Observer,
    shared::has_version,
    source::{Reader, Site},
};

/// Adds a revocation to the built site in `out`, which must be that key's. Every version stays, the
/// page is replaced by a notice, and the agent leaves the folder's catalog.
pub fn revoke(
    out: &Path,
    revocation: &Revocation,
    policy: &Policy,
    observer: &dyn Observer,
) -> Result<Vec<Note>, Error> {
    let (site, reader, mut notes) =
        (Site::Folder(out.into()), Reader::new(policy, observer), Vec::new());
    let lock = Lock::take(out, policy.timeout, observer, &mut notes)?;
    let file = site.name(layout::DESCRIPTOR);
    let Some(current) = reader.read(&site, layout::DESCRIPTOR)? else {
        return Err(Error::NothingPublished { file });
    };
    reader.open(&file, &current, &Wanted::of(Some(revocation.subject())).allow_unsigned(true))?;

    let mut changes = Changes::under(&lock);
    changes.set(layout::REVOCATION, Some(revocation.bytes().into()));
    changes.set(layout::PAGE, Some(page(revocation.subject()).into()));
    for (path, bytes) in without_agent(&site, &|digest| has_version(out, digest), &reader) {
        changes.set(path, Some(bytes));
    }
    let derived =
        DocumentKind::projections().filter_map(layout::path_of).chain(catalog_paths().skip(1));
    let others = [layout::VERSIONS, layout::JWKS, layout::SECOND_JWKS];
    let present = others.into_iter().chain(derived).filter(|path| out.join(path).exists());
    for (path, text) in hosting::files(out, present.chain([layout::REVOCATION]), &mut notes)? {
        changes.set(path, text.map(String::into_bytes));
    }
    changes.commit()?;
    Ok(notes)
}

fn page(subject: PublicKey) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>Revoked</title>\n\
        <h1>This agent's key is revoked</h1>\n\
        <p style=\"overflow-wrap: anywhere\">Trust nothing that the key <code>{subject}</code> has signed.</p>\n\
        </html>\n"
    )
}

/// Refuses a site that has the revocation of `subject`. Any other gets a warning.
pub(crate) fn refuse_if_revoked(
    site: &Site,
    subject: Option<PublicKey>,
    reader: &Reader<'_>,
    policy: &Policy,
) -> Result<Option<Finding>, Error> {
    let found = reader.read_statement(site, DocumentKind::Revocation)?;
    let Some((bytes, subject)) = found.zip(subject) else { return Ok(None) };
    let revocation = Unchecked { name: site.name(layout::REVOCATION), bytes };
    Ok(Some(revocation.refuse_if_it_revokes(subject, &policy.options)?))
}
