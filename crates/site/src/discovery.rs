//! The server card and the catalog. Both lie at paths where a person may have put their own.

use agent_descriptor_checker::{
    Conforming, Finding, Report,
    json::{self, Digest},
};
use agent_descriptor_diagnostics::{Place, declare_rules};
use agent_descriptor_projections::{
    __private::{Catalog, is_derived_server_card},
    DocumentKind, Inspector, Projector, Reach,
};

use crate::{
    derived::{Derived, Inputs, now},
    error::Error,
    layout,
    note::Note,
    release::Release,
    source::{Reader, Site},
};

declare_rules! {
    /// The folder has a server card that no build wrote, at the path where this build would write one.
    ///
    /// It may be the only copy, so it is not replaced.
    ///
    /// Example: your own `.well-known/mcp-server-card.json` in the folder that is built.
    ///
    /// Use instead: the derived card, once you have moved yours away.
    FILE_FOREIGN("site-file-foreign", "agent-descriptor", Error, Decides::Always)
        => "move the file out of the folder, and build again";
}

/// Each path of the catalog, below a site's root.
pub(crate) fn catalog_paths() -> impl Iterator<Item = &'static str> {
    DocumentKind::Catalog.paths().iter().map(|path| path.trim_start_matches('/'))
}

/// What each path is to hold after an `update` of the `earlier` files, which are in the order of the paths.
/// An entry that only one of them has goes into both.
pub(crate) fn merged(
    earlier: &[Option<Catalog>],
    update: impl Fn(&mut Catalog),
) -> impl Iterator<Item = (&'static str, Catalog)> {
    catalog_paths().zip(earlier).map(move |(path, own)| {
        let mut catalog = own.clone().unwrap_or_default();
        earlier.iter().flatten().for_each(|other| catalog.complete_from(other));
        update(&mut catalog);
        (path, catalog)
    })
}

/// The catalogs in `folder` that list an agent, each without that agent's entries. A file that cannot be read as
/// a catalog is passed over.
pub(crate) fn without_agent(
    folder: &Site,
    is_a_version: &dyn Fn(Digest) -> bool,
    reader: &Reader<'_>,
) -> Vec<(&'static str, Vec<u8>)> {
    let without = |path| {
        let mut catalog = reader.catalog(folder, path).ok()??;
        catalog.withdraw(is_a_version).then(|| (path, catalog.to_json().into_bytes()))
    };
    catalog_paths().filter_map(without).collect()
}

/// A warning for the first error in what a person wrote, which is published as it is.
fn fault_in(kept: &Catalog, path: &str, release: &Release<'_>) -> Option<Finding> {
    let policy = &release.policy;
    let inspector = Inspector::new(&policy.options).allow_private(policy.allow_private);
    let report = inspector.check(DocumentKind::Catalog, kept.to_json().as_bytes());
    let error = report.findings.iter().find(|finding| finding.is_error())?;
    let message = format!("{path} has an error in the part that was kept: {}", error.message);
    let finding = Finding::new(error.rule, Place::whole(None), message).into_advice();
    Some(finding.with_help("`agent-descriptor check` on that file shows each error and its place"))
}

impl Derived {
    /// The same files, with the server card and the catalog.
    pub(crate) fn with_discovery(
        mut self,
        inputs: &Inputs<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let release = inputs.release;
        let projector =
            Projector::new(release.deployment, release.policy.options.now.unwrap_or_else(now));
        self.add_server_card(&projector, inputs, notes)?;
        self.add_catalog(&projector, inputs, notes)?;
        Ok(self)
    }

    fn text_of(&self, kind: DocumentKind) -> Option<&str> {
        self.files.iter().find(|(path, _)| Some(*path) == layout::path_of(kind))?.1.as_deref()
    }

    fn add_catalog(
        &mut self,
        projector: &Projector<'_>,
        inputs: &Inputs<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<(), Error> {
        let out = inputs.release.out;
        let is_a_version = |digest: Digest| {
            [inputs.replaced.map(Conforming::digest), Some(inputs.descriptor.digest())]
                .contains(&Some(digest))
                || out.join(layout::version(digest)).is_file()
        };
        let options = &inputs.release.policy.options;
        let lists_the_agent = |bytes: &[u8]| {
            Catalog::parse("", bytes, options)
                .is_ok_and(|it| !it.of_agent(&is_a_version).is_empty())
        };
        let Some(path) = catalog_paths().next() else { return Ok(()) };
        let [card, server_card] =
            [DocumentKind::Card, DocumentKind::ServerCard].map(|kind| self.text_of(kind));
        let projection = projector.catalog(inputs.descriptor, card, server_card);
        let text = self.unless_skipped(path, projection, &lists_the_agent, inputs, notes)?;
        let fresh = match &text {
            Some(text) => {
                Catalog::parse(path, text.as_bytes(), &options.clone().with_max_bytes(usize::MAX))?
            }
            None if inputs.published(path)?.iter().any(|bytes| lists_the_agent(bytes)) => {
                Catalog::default()
            }
            None => return Ok(()),
        };
        let earlier = earlier_catalogs(inputs, notes)?;
        // An entry has no way to say that its agent has retired.
        let (descriptor, today) = (inputs.descriptor.descriptor(), options.now.unwrap_or_else(now));
        let is_retired =
            Reach::of_deployment(descriptor, inputs.release.deployment, today).is_retired();
        notes.extend((is_retired && text.is_some()).then_some(Note::RetiredFromCatalog));
        for (path, catalog) in merged(&earlier, |catalog| catalog.update(&fresh, &is_a_version)) {
            let mut kept = catalog.clone();
            kept.withdraw(&is_a_version);
            self.findings.extend(fault_in(&kept, path, inputs.release));
            let shown = if is_retired { &kept } else { &catalog };
            self.files.push((path, (!catalog.is_empty()).then(|| shown.to_json())));
        }
        Ok(())
    }

    fn add_server_card(
        &mut self,
        projector: &Projector<'_>,
        inputs: &Inputs<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<(), Error> {
        let Some(path) = layout::path_of(DocumentKind::ServerCard) else { return Ok(()) };
        let is_ours =
            |bytes: &[u8]| json::parse(bytes).is_ok_and(|root| is_derived_server_card(&root));
        let deployment = inputs.release.deployment;
        let text =
            if deployment.descriptor_url().is_some() && deployment.facts().mcp.get().is_some() {
                let projection = projector.write(DocumentKind::ServerCard, inputs.descriptor);
                self.unless_skipped(path, projection, &is_ours, inputs, notes)?
            } else {
                if inputs.published(path)?.iter().any(|bytes| is_ours(bytes)) {
                    self.loses(path);
                }
                None
            };
        let out = Site::Folder(inputs.release.out.into());
        if inputs.reader.read(&out, path)?.is_none_or(|bytes| is_ours(&bytes)) {
            self.files.push((path, text));
        } else if text.is_some() {
            let message =
                format!("{} was not written by a build, and would be lost", out.name(path));
            self.findings.push(Finding::new(&FILE_FOREIGN, Place::whole(None), message));
        }
        Ok(())
    }
}

/// The catalogs of the first site that has any. So an entry that was taken out of the folder stays out.
fn earlier_catalogs(
    inputs: &Inputs<'_>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Option<Catalog>>, Error> {
    let mut catalogs = Vec::new();
    for (index, site) in inputs.sites.iter().enumerate() {
        catalogs.clear();
        for path in catalog_paths() {
            let catalog = match inputs.reader.catalog(site, path) {
                // Only the folder's own file would be replaced. A host may answer any path with JSON.
                Err(Error::Refused(report)) if index > 0 => {
                    notes.push(left_out(site, path, &report));
                    None
                }
                catalog => catalog?,
            };
            catalogs.push(catalog);
        }
        if catalogs.iter().any(Option::is_some) {
            break;
        }
    }
    Ok(catalogs)
}

fn left_out(site: &Site, path: &str, report: &Report) -> Note {
    let reason = report.findings.first().map(|finding| finding.message.clone()).unwrap_or_default();
    Note::CatalogUnread { file: site.name(path), reason }
}
