//! One approved version of one agent.

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::{
    Options, Origin, Trusted, Wanted,
    json::{self, Digest, Node, Object, Value},
    signing::PublicKey,
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::Listing;

use crate::source::Source;

const MEMBERS: [&str; 8] =
    ["url", "registry", "subject", "digest", "replaced", "requirements", "listing", "descriptor"];

/// What a caller approved. It holds the signed documents, so a change can be judged without the site's history.
#[derive(Clone, Debug)]
pub struct Pin {
    pub(crate) source: Source,
    pub(crate) subject: PublicKey,
    /// The digest of the bytes as they were served. The lock file lays the Descriptor out anew.
    pub(crate) digest: Digest,
    /// The earlier versions that had the same `agent_version`.
    pub(crate) replaced: Vec<Digest>,
    pub(crate) requirements: Option<Requirements>,
    pub(crate) listing: Option<Listing>,
    pub(crate) descriptor: Trusted,
}

impl Pin {
    /// Where the agent is read.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The agent's key.
    pub fn subject(&self) -> PublicKey {
        self.subject
    }

    /// Verifies both signatures again, because a lock file gets merged and edited.
    pub(crate) fn read(entry: &Node<'_>) -> Result<Self, String> {
        let members = entry.as_object().ok_or("it is not an object")?.members();
        if let Some(unknown) = members.iter().find(|member| !MEMBERS.contains(&member.name())) {
            return Err(format!("it has the unknown member {}", quoted(unknown.name())));
        }
        let wrong = |member: &str| format!("its `{member}` is missing or cannot be read");
        let refused = |member: &'static str| move |why| format!("its `{member}` is refused: {why}");
        let bytes = |member| entry.get(member).map(|document| document.to_pretty().into_bytes());
        let options = Options::new().with_max_bytes(usize::MAX);

        let subject =
            entry.text("subject").and_then(|it| it.parse().ok()).ok_or_else(|| wrong("subject"))?;
        let digest = |node: &Node<'_>| node.as_str()?.parse().ok();
        let replaced: Option<_> = entry.items("replaced").iter().map(digest).collect();
        let descriptor = bytes("descriptor").ok_or_else(|| wrong("descriptor"))?;
        let compact =
            |member| entry.get(member).map(|document| document.to_canonical().into_bytes());
        Ok(Self {
            source: (Source::of(entry.text("url"), entry.text("registry"))
                .map_err(refused("url"))?)
            .ok_or_else(|| wrong("url"))?,
            subject,
            digest: entry.get("digest").and_then(digest).ok_or_else(|| wrong("digest"))?,
            replaced: replaced.ok_or_else(|| wrong("replaced"))?,
            requirements: (bytes("requirements")
                .map(|it| Requirements::parse(None, &it, &options)))
            .transpose()
            .map_err(refused("requirements"))?,
            // Laid out for reading, a listing could pass its size limit.
            listing: (compact("listing")
                .map(|it| Listing::open("the pinned listing", &it, Some(subject), &options)))
            .transpose()
            .map_err(refused("listing"))?,
            descriptor: (Wanted::of(Some(subject)).open(
                Some("the pinned version"),
                descriptor,
                Origin::History,
                &options,
            ))
            .map_err(refused("descriptor"))?,
        })
    }

    pub(crate) fn write(&self) -> Node<'static> {
        let text = |text: &dyn ToString| Node::from(text.to_string());
        let tree = |bytes| json::parse_with_limit(bytes, usize::MAX).ok().map(Node::into_owned);
        let replaced = self.replaced.iter().map(|digest| text(digest)).collect();
        let members = [
            (self.source.member(), Some(text(self.source.url()))),
            ("subject", Some(text(&self.subject))),
            ("digest", Some(text(&self.digest))),
            ("replaced", (!self.replaced.is_empty()).then(|| Value::Array(replaced).into())),
            ("requirements", self.requirements.as_ref().and_then(|it| json::to_node(it).ok())),
            ("listing", self.listing.as_ref().and_then(|listing| tree(listing.bytes()))),
            ("descriptor", tree(self.descriptor.bytes())),
        ];
        let stated = members.into_iter().filter_map(|(name, value)| Some((name, value?)));
        stated.fold(Object::new(), |entry, (name, value)| entry.with(name, value)).into()
    }
}
