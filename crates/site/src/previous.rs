//! What is already published, where that is not the folder being built.

use std::path::Path;

use agent_descriptor_checker::{Wanted, json::Digest, signing::PublicKey};

use crate::{
    error::Error,
    files::read_if_there,
    history::History,
    layout,
    note::Note,
    release::{Previous, Release},
    revocation::refuse_if_revoked,
    source::{Reader, Site},
};

/// The default is for a build that starts from its own folder alone.
#[derive(Default)]
pub(crate) struct Published {
    pub(crate) site: Option<Site>,
    pub(crate) history: History,
}

impl Published {
    /// Every version that it gives is `subject`'s.
    pub(crate) fn read(
        release: &Release<'_>,
        subject: Option<PublicKey>,
        reader: &Reader<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let live = Site::of_deployment(release.deployment);
        let site = match (&release.previous, live) {
            (Previous::Folder(path), _) if path.is_file() => {
                return Err(Error::NotAFolder { path: path.clone() });
            }
            (Previous::Folder(path), _) => Site::Folder(path.clone()),
            (Previous::Served(url), _) => Site::at(url.clone()),
            (Previous::Live, live) => live.ok_or(Error::SiteUnknown)?,
            (Previous::LiveIfNeeded, Some(live)) if !live.is_an_example() => live,
            (Previous::LiveIfNeeded | Previous::None, _) => return Ok(Self::default()),
        };
        let wanted = Wanted::of(subject).allow_unsigned(release.allow_unsigned);
        // A revoked site may have taken all else down. Any other fault shows when the history is read.
        if let Err(revoked @ Error::Refused(_)) =
            refuse_if_revoked(&site, subject, reader, &release.policy)
        {
            return Err(revoked);
        }
        let mut history = history_at(&site, &wanted, release, reader);
        if release.previous == Previous::LiveIfNeeded {
            history = match history.and_then(|history| require_a_list(&site, history, reader)) {
                Ok(history) if history.latest().is_some() => Ok(history),
                // A folder with a history of its own can be built offline.
                outcome if has_a_history(release.out)? => {
                    let reason = outcome.err().map(|error| error.to_string());
                    notes.extend(reason.map(|reason| Note::LiveSiteUnread { reason }));
                    return Ok(Self::default());
                }
                outcome => outcome
                    .map_err(|cause| Error::LiveSite { site: site.name(""), cause: cause.into() }),
            };
        }
        let history = history?;
        if history.latest().is_none() {
            notes.push(Note::FirstRelease { file: site.name(layout::DESCRIPTOR) });
            return Ok(Self::default());
        }
        notes.push(Note::TookOver {
            versions: history.len(),
            site: site.name(""),
            is_listed: history.is_listed(),
            is_served: !matches!(site, Site::Folder(_)),
        });
        Ok(Self { site: Some(site), history })
    }
}

/// Whether a build has finished in the folder. It writes the current version last, after that version's copy.
fn has_a_history(out: &Path) -> Result<bool, Error> {
    let current = read_if_there(&out.join(layout::DESCRIPTOR))?;
    Ok(current.is_some_and(|bytes| out.join(layout::version(Digest::of(&bytes))).exists()))
}

/// The site's history, which is empty only for a first release.
fn history_at(
    site: &Site,
    wanted: &Wanted,
    release: &Release<'_>,
    reader: &Reader<'_>,
) -> Result<History, Error> {
    let file = site.name(layout::DESCRIPTOR);
    let shows = |path| Ok::<_, Error>(reader.read_if_public(site, path)?.is_some());
    match History::of_previous(site, wanted, reader) {
        Err(error)
            if error.is_403() && !shows(layout::DESCRIPTOR)? && !shows(layout::VERSIONS)? =>
        {
            release.allow_first_release.then(History::default).ok_or(Error::Forbidden { file })
        }
        // A place that the user typed may be mistyped.
        Ok(history)
            if history.latest().is_none()
                && release.previous != Previous::LiveIfNeeded
                && !release.allow_first_release =>
        {
            Err(Error::NothingPublished { file })
        }
        history => history,
    }
}

/// A server cannot be asked for a folder's files, so a site that keeps versions must also list them.
fn require_a_list(site: &Site, history: History, reader: &Reader<'_>) -> Result<History, Error> {
    match &history.current {
        Some(current)
            if !history.is_listed()
                && reader.read(site, &layout::version(current.digest()))?.is_some() =>
        {
            Err(Error::Unlisted { list: site.name(layout::VERSIONS) })
        }
        _ => Ok(history),
    }
}
