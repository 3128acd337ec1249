use agent_descriptor_checker::json::Node;

/// The kinds of projection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProjectionKind {
    /// An A2A card of any version.
    Card,
    /// A registration manifest.
    Registration,
    /// A capability manifest.
    Manifest,
    /// A SoW proposal, or a reference alone.
    Sow,
    /// An AgentDoc.
    AgentDoc,
}

impl ProjectionKind {
    /// The word by which a report names it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Registration => "registration",
            Self::Manifest => "manifest",
            Self::Sow => "sow",
            Self::AgentDoc => "agentdoc",
        }
    }

    /// Recognises a projection by the members that only its kind has.
    pub fn of(root: &Node<'_>) -> Option<Self> {
        let any = |names: &[&str]| names.iter().any(|name| root.get(name).is_some());
        let is_on_a_mesh =
            root.text("endpoint").is_some_and(|endpoint| endpoint.starts_with("mesh."));
        Some(match () {
            () if any(&["format", "agent_version"]) => return None,
            () if any(&["agentdoc"]) => Self::AgentDoc,
            () if any(&["sow"]) || any(&["members"]) && any(&["digest"]) => Self::Sow,
            () if any(&["manifestVersion", "agentId"]) => Self::Manifest,
            () if any(&["supportedInterfaces", "defaultInputModes", "protocolVersion"]) => {
                Self::Card
            }
            () if is_on_a_mesh
                || any(&["protocol_version", "node", "offerings", "descriptor", "trust"]) =>
            {
                Self::Registration
            }
            () if any(&["skills", "capabilities", "url"]) && any(&["name", "description"]) => {
                Self::Card
            }
            () => return None,
        })
    }
}
