//! The layers file. The format is ours.

use agent_descriptor_checker::{Options, Report};
use agent_descriptor_model::{List, Map, SettingValue, Stated};

use crate::{
    Layer,
    formats::{parse_own_format, record, schema_of},
};

/// What each layer closer than the author says. The default says nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers(File);

impl Layers {
    /// Reads a layers file, in which an unknown member is an error. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        parse_own_format(name, bytes, options, |_| {}).map(Self)
    }

    /// The file's JSON Schema (2020-12), as indented JSON.
    pub fn schema() -> String {
        schema_of::<File>()
    }

    /// Sets what one layer says, in place of what it said before.
    pub fn set(&mut self, layer: Layer, statement: Statement) -> Result<(), LayerError> {
        let may_lock = matches!(layer, Layer::Organization | Layer::Team);
        if !may_lock && statement.locks.readable().next().is_some() {
            return Err(LayerError::MayNotLock(layer));
        }
        let file = &mut self.0;
        let slot = match layer {
            Layer::Author => return Err(LayerError::Author),
            Layer::SolutionAuthor => &mut file.solution_author,
            Layer::Organization => &mut file.organization,
            Layer::Team => &mut file.team,
            Layer::Person => &mut file.person,
            Layer::Run => &mut file.run,
        };
        *slot = statement.into();
        Ok(())
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (Layer, &Statement)> {
        let File { solution_author, organization, team, person, run } = &self.0;
        [
            (Layer::SolutionAuthor, solution_author),
            (Layer::Organization, organization),
            (Layer::Team, team),
            (Layer::Person, person),
            (Layer::Run, run),
        ]
        .into_iter()
        .filter_map(|(layer, statement)| Some((layer, statement.get()?)))
    }
}

/// Why a layer cannot say something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayerError {
    /// Only the Descriptor speaks for the author.
    #[error("the author's layer is the Descriptor itself")]
    Author,
    /// Only an organization or a team may lock.
    #[error("the `{0}` layer may not lock a setting")]
    MayNotLock(Layer),
}

impl Default for Layers {
    fn default() -> Self {
        Self(File::new())
    }
}

record! {
    /// What each layer says about an agent's settings. The author's layer is the Descriptor.
    #[schemars(title = "agent-descriptor layers file", deny_unknown_fields)]
    #[schemars(extend("patternProperties" = {"^\\$schema$": {}}))]
    struct File as "layers file" {
        optional {
            /// Whoever built the agent into a solution.
            solution_author: Statement,
            /// The owning organization.
            organization: Statement,
            /// A team in it.
            team: Statement,
            /// The person who sends the job.
            person: Statement,
            /// This one run.
            run: Statement,
        }
        also { "$schema" }
        check { locks_only_where_allowed }
    }
}

impl File {
    fn locks_only_where_allowed(&self) -> Result<(), &'static str> {
        let locks = [&self.solution_author, &self.person, &self.run]
            .into_iter()
            .filter_map(Stated::get)
            .any(|layer| layer.locks.readable().next().is_some());
        if locks { Err("`locks` only under `organization` and `team`") } else { Ok(()) }
    }
}

record! {
    /// What one layer says.
    #[schemars(deny_unknown_fields)]
    pub struct Statement as "layer" {
        optional {
            /// A value for each of some settings.
            values: Map<SettingValue>,
            /// A list for each of some settings, which narrows the list in force.
            allowed: Map<List<SettingValue>>,
            /// The settings that no closer layer may change. Only an organization or a team may lock.
            locks: List<String>,
        }
    }
}
