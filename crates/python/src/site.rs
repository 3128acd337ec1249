//! Building a site.

use std::path::PathBuf;

use agent_descriptor_client::checker::{Succession, model::ActsFor, signing::SecretKey};
use agent_descriptor_projections::{CardVersion, Deployment};
use agent_descriptor_site::{Input, Previous, Release};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes};

use crate::{
    errors,
    network::{Client, invalid, parsed, url_argument},
};

/// The arguments of Python's `build`, as a `dict`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
#[expect(clippy::struct_excessive_bools, reason = "each is a keyword argument")]
pub(crate) struct Arguments {
    descriptor: PyBackedBytes,
    deployment: PyBackedBytes,
    out: PathBuf,
    seed: Option<String>,
    subject: Option<String>,
    handle: Option<String>,
    acts_for: Option<String>,
    organization_name: Option<String>,
    previous_folder: Option<PathBuf>,
    previous_url: Option<String>,
    previous_live: bool,
    no_previous: bool,
    allow_first_release: bool,
    allow_unsigned: bool,
    allow_rollback: bool,
    allow_handle_change: bool,
    deny_breaking: bool,
    allow_major: bool,
    deny_warnings: bool,
    a2a_version: Option<String>,
    sources: Vec<PyBackedBytes>,
    now: Option<String>,
}

/// The members of Python's `Built`. Each report is JSON.
#[derive(IntoPyObject)]
pub(crate) struct Built {
    descriptor: Vec<u8>,
    digest: String,
    subject: String,
    report: String,
    differences: Vec<String>,
    notes: Vec<String>,
}

impl Arguments {
    fn previous(&self) -> PyResult<Previous> {
        let url =
            self.previous_url.as_deref().map(|url| url_argument("previous", url)).transpose()?;
        let choices = [
            url.map(Previous::Served),
            self.previous_folder.clone().map(Previous::Folder),
            self.previous_live.then_some(Previous::Live),
            self.no_previous.then_some(Previous::None),
        ];
        let mut chosen = choices.into_iter().flatten();
        match (chosen.next(), chosen.next()) {
            (only, None) => Ok(only.unwrap_or_default()),
            _ => Err(PyValueError::new_err(
                "give only one of `previous`, `previous_live` and `no_previous`",
            )),
        }
    }

    fn apply<'a>(&'a self, release: &mut Release<'a>) -> PyResult<()> {
        let acts_for = |word| {
            let expected =
                || invalid("acts_for", format!("expected {}", ActsFor::WORDS.join(", ")));
            ActsFor::from_word(word).ok_or_else(expected)
        };
        release.subject = parsed("subject", self.subject.as_deref())?;
        release.binding.handle = self.handle.as_deref();
        release.binding.acts_for = self.acts_for.as_deref().map(acts_for).transpose()?;
        release.binding.organization_name = self.organization_name.as_deref();
        release.previous = self.previous()?;
        release.allow_first_release = self.allow_first_release;
        release.allow_unsigned = self.allow_unsigned;
        release.deny_warnings = self.deny_warnings;
        release.changes.succession =
            Succession::new().allow_handle_change(self.allow_handle_change);
        release.changes.deny_breaking = self.deny_breaking;
        release.changes.allow_major = self.allow_major;
        release.card_version = match self.a2a_version.as_deref() {
            None => None,
            Some("1.0") => Some(CardVersion::V1),
            Some("0.3") => Some(CardVersion::V0_3),
            Some(_) => return Err(invalid("a2a_version", "expected 1.0 or 0.3")),
        };
        release.policy.allow_rollback = self.allow_rollback;
        release.policy.options.now =
            parsed("now", self.now.as_deref())?.or(release.policy.options.now);
        Ok(())
    }
}

/// Builds a site, with `client`'s policy.
#[pyfunction]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 converts an argument by value")]
pub(crate) fn build(py: Python<'_>, client: &Client, arguments: Arguments) -> PyResult<Built> {
    let policy = client.0.policy();
    let key = arguments.seed.as_deref().map(SecretKey::from_seed).transpose();
    let key = key.map_err(|error| invalid("seed", error))?;
    let deployment = Deployment::parse(Some("deployment"), &arguments.deployment, &policy.options)
        .map_err(|report| errors::of_a_refusal(&report))?;
    let named = |name, bytes: &[u8]| Input { name, ..Input::new(bytes) };
    let descriptor = named("descriptor".into(), &arguments.descriptor);
    let sources = arguments.sources.iter().enumerate();
    let sources: Vec<_> =
        sources.map(|(at, bytes)| named(format!("sources[{at}]"), bytes)).collect();

    let mut release = Release::new(&descriptor, &deployment, &arguments.out);
    (release.key, release.policy) = (key.as_ref(), policy.clone());
    release.sources = &sources;
    arguments.apply(&mut release)?;
    let built = py.detach(|| release.build(&())).map_err(errors::of_a_build)?;
    Ok(Built {
        descriptor: built.descriptor.bytes().into(),
        digest: built.descriptor.digest().to_string(),
        subject: built.descriptor.subject().id.clone(),
        report: errors::as_json(&built.report),
        differences: built.differences.iter().map(|one| errors::as_json(&one.report)).collect(),
        notes: built.notes.iter().map(ToString::to_string).collect(),
    })
}
