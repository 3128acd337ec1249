//! The deployment file: the connection facts that a Descriptor may not hold. The format is ours.

use agent_descriptor_checker::{
    __private::{check_access, parse_own_format},
    Finding, Options, Report,
    json::{self, Node, Pointer},
    refusal::FILE_INVALID,
};
use agent_descriptor_diagnostics::{Document, Findings, declare_rules, quoted};
use agent_descriptor_model::{
    __private::{formatted_text, record, schema_of, vocabulary},
    Access, Expiry, List, Map, Stated, Timestamp,
};

use crate::{
    address::{UrlUse, exact_web_url},
    protocol::major_minor,
};

declare_rules! {
    /// `access` is in both the Descriptor and the deployment file.
    ///
    /// A fact has one spelling. With OAuth URLs it can only be in the deployment file.
    ///
    /// Example: an `access` block in each.
    ///
    /// Use instead: one of the two.
    pub(crate) ACCESS_TWICE("access-twice", "6.4", Error, Decides::Always)
        => "keep `access` in one of the two files";

    /// The deployment file has facts for an offering that the Descriptor lacks.
    ///
    /// They are left out, which usually means that an id was renamed in one file only.
    ///
    /// Example: `manifest.skills.reviews` for the offering `review`.
    ///
    /// Use instead: the offering's id.
    pub(crate) SKILL_UNKNOWN("deployment-skill-unknown", "agent-descriptor", Warning, Decides::Never)
        => "use the id of an offering";

    /// A `retires_on` in the deployment file has passed.
    ///
    /// The page says that the agent or the offering was retired, but a card has no way to say so.
    ///
    /// Example: `manifest.retires_on` is a day of last year.
    ///
    /// Use instead: a later day, or a Descriptor without the offering.
    RETIRED("deployment-retired", "agent-descriptor", Warning, Decides::Never)
        => "correct the date, or remove what has retired";
}

/// A deployment file that has no error. The default states nothing.
#[derive(Clone, Debug)]
pub struct Deployment {
    name: Option<String>,
    bytes: Vec<u8>,
    pub(crate) facts: Facts,
}

impl Deployment {
    /// A deployment that is built in code. It is held to all that a file is held to.
    pub fn new(facts: &Facts) -> Result<Self, Report> {
        // Findings about a deployment are placed in its text, so it needs one.
        let text = json::to_node(facts).map(|tree| tree.to_pretty()).unwrap_or_default();
        Self::parse(None, text.as_bytes(), &Options::new().with_max_bytes(usize::MAX))
    }

    /// Reads a deployment file. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let facts = parse_own_format(name, bytes, options, |findings| {
            if let Some(access) = findings.root().get("access") {
                check_access(access, findings);
            }
            check_addresses(findings);
            check_retirement(findings);
        })?;
        Ok(Self { name: name.map(str::to_owned), bytes: bytes.into(), facts })
    }

    /// The file that states it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All that it states.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Where the Descriptor is served.
    pub fn descriptor_url(&self) -> Option<&str> {
        self.facts.descriptor_url.text()
    }

    /// The URL at which the agent's site is served, with its last slash, if the file gives it away.
    pub fn site_url(&self) -> Option<&str> {
        let card_url = self.facts.a2a.get().and_then(|a2a| a2a.card_url.text());
        [(self.descriptor_url(), "agent-descriptor.json"), (card_url, "agent-card.json")]
            .into_iter()
            .filter_map(|(url, file)| url?.strip_suffix(file)?.strip_suffix(".well-known/"))
            .find(|base| base.ends_with('/') && !base.contains(['?', '#']))
    }

    /// A warning for each last day under `manifest` that has passed.
    pub(crate) fn retirements(&self, now: Timestamp) -> Vec<Finding> {
        let Some(manifest) = self.facts.manifest.get() else { return Vec::new() };
        let document = self.document();
        let mut findings = Findings::new(&document);
        let section = Pointer::root().child("manifest");
        let skills = manifest.skills.get().into_iter().flat_map(Map::entries).map(|(id, skill)| {
            let at = section.clone().child("skills").child(id);
            (format!("the offering {}", quoted(id)), at, &skill.retires_on)
        });
        let agent = ("the agent".to_owned(), section.clone(), &manifest.retires_on);
        for (what, at, day) in [agent].into_iter().chain(skills) {
            if let Some(day) = day.get().filter(|day| day.has_passed(now)) {
                let message = format!("{what} was retired on {}", day.as_str());
                findings.report(&RETIRED, &at.child("retires_on"), message);
            }
        }
        findings.finish()
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document::reparse(Some(self.name.as_deref().unwrap_or("the deployment file")), &self.bytes)
    }
}

/// The form of an interface's address depends on its binding.
fn check_addresses(findings: &mut Findings<'_>) {
    for interface in findings.root().get("a2a").into_iter().flat_map(|a2a| a2a.items("interfaces"))
    {
        let usage = UrlUse::of_binding(interface.text("binding"));
        if let (Some(node), Some(url)) = (interface.get("url"), interface.text("url"))
            && !url.trim().is_empty()
            && usage.read(url).is_none()
        {
            let message = format!("{} is not {}", quoted(url), usage.expected());
            findings.report(&FILE_INVALID, node, message);
        }
    }
}

/// The agent's end may be stated at the top or under `manifest`, and is one fact.
fn check_retirement(findings: &mut Findings<'_>) {
    let root = findings.root();
    for member in ["retires_on", "replaced_by"] {
        let inner = root.get("manifest").and_then(|manifest| manifest.get(member));
        if let Some((outer, inner)) = root.get(member).zip(inner)
            && outer != inner
        {
            let message = format!("`manifest.{member}` differs from the `{member}` at the top");
            findings.report(&FILE_INVALID, inner, message).help("keep the one at the top");
        }
    }
}

impl Facts {
    /// The agent's last day, wherever it is stated.
    pub(crate) fn last_day(&self) -> Option<Expiry> {
        let under_manifest = || self.manifest.get()?.retires_on.get()?.expiry();
        self.retires_on.get().cloned().or_else(under_manifest)
    }

    /// What takes the agent's place, wherever it is stated.
    pub(crate) fn successor(&self) -> Option<&str> {
        self.replaced_by.text().or_else(|| self.manifest.get()?.replaced_by.text())
    }

    /// The card's version, if it is stated and is older than 1.0.
    pub(crate) fn legacy_card_version(&self) -> Option<&str> {
        self.a2a.get()?.card_version.text().filter(|version| version.starts_with("0."))
    }
}

impl Default for Deployment {
    fn default() -> Self {
        Self { name: None, bytes: b"{}".into(), facts: Facts::new() }
    }
}

pub(crate) fn schema() -> String {
    schema_of::<Facts>()
}

record! {
    /// How one agent is reached. It holds no secret and restates nothing that the Descriptor says.
    #[schemars(title = "agent-descriptor deployment file", deny_unknown_fields)]
    #[schemars(extend("patternProperties" = {"^\\$schema$": {}}))]
    pub struct Facts as "deployment file" {
        optional {
            /// The agent's name on cards and manifests.
            name: String,
            /// Who answers for the agent.
            operator: Operator,
            /// Where the current Descriptor is served.
            descriptor_url: WebUrl,
            /// For how long a fetched capability manifest stays fresh.
            cache_seconds: u64,
            /// How callers identify themselves and who is admitted, unless the Descriptor declares it.
            access: Access,
            /// The agent's A2A service.
            a2a: A2a,
            /// The agent's MCP service.
            mcp: Mcp,
            /// Present when the agent is on a mesh.
            mesh: Mesh,
            /// What only the capability manifest says.
            manifest: ManifestFacts,
            /// The agent's last day. After it, readers of the listing take the agent as retired.
            retires_on: Expiry,
            /// The agent or endpoint that takes its place.
            replaced_by: String,
        }
        also { "$schema" }
    }
}

record! {
    /// Who answers for the agent.
    #[schemars(deny_unknown_fields)]
    pub struct Operator as "operator" {
        optional {
            /// The organization's or person's name.
            name: String,
            /// Their site.
            url: WebUrl,
            /// Where to escalate a problem.
            contact: String,
        }
    }
}

record! {
    /// An A2A service.
    #[schemars(deny_unknown_fields)]
    pub struct A2a as "A2A service" {
        optional {
            /// Where the card is served.
            card_url: WebUrl,
            /// Whether the service streams updates.
            streaming: bool,
            /// Whether the service sends push notifications.
            push_notifications: bool,
            /// Where people read about the agent.
            documentation_url: WebUrl,
            /// The agent's icon.
            icon_url: WebUrl,
            /// The endpoints, the preferred one first.
            interfaces: List<Interface>,
            /// The version of A2A that the card is written for. Below `1.0`, it has the layout of 0.3.
            card_version: ProtocolVersion,
            /// Whether a caller with credentials can ask for a fuller card.
            extended_card: bool,
            /// The extensions that the service supports.
            extensions: List<Extension>,
            /// What a caller must present: all of any one entry. Without it, any one scheme of `access`.
            security: List<List<Demand>>,
            /// What only the card says of some offerings, by id.
            skills: Map<CardSkill>,
        }
    }
}

record! {
    /// An extension of A2A.
    #[schemars(deny_unknown_fields)]
    pub struct Extension as "extension" {
        required {
            /// What identifies it.
            uri: String,
        }
        optional {
            /// How the agent uses it.
            description: String,
            /// Whether a caller must support it.
            required: bool,
            /// Its settings, which are copied as they are.
            #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
            params: Node<'static>,
        }
        check { has_usable_params }
    }
}

impl Extension {
    fn has_usable_params(&self) -> Result<(), &'static str> {
        let is_usable = self.params.get().is_none_or(|params| params.as_object().is_some());
        is_usable.then_some(()).ok_or("an extension whose `params` is an object")
    }
}

record! {
    /// One scheme that a caller must satisfy.
    #[schemars(deny_unknown_fields)]
    pub struct Demand as "demand" {
        required {
            /// The id of an `http` scheme in `access`.
            scheme: String,
        }
        optional {
            /// The scopes that the caller needs under it.
            scopes: List<String>,
        }
    }
}

record! {
    /// What only the card says of one offering.
    #[schemars(deny_unknown_fields)]
    pub struct CardSkill as "skill" {
        optional {
            /// More examples: those that hold an address, which a Descriptor may not.
            examples: List<CardExample>,
            /// What a caller must present for this skill: all of any one entry.
            security: List<List<Demand>>,
        }
    }
}

record! {
    /// A request in words.
    #[schemars(deny_unknown_fields)]
    pub struct CardExample as "example" {
        required {
            /// The request.
            text: String,
        }
        optional {
            /// How many of the skill's examples come before it. Without it, it comes last.
            position: u64,
        }
    }
}

record! {
    /// One A2A endpoint.
    #[schemars(deny_unknown_fields)]
    pub struct Interface as "interface" {
        required {
            /// Where requests go: an `http` or `https` URL, `host:port` for gRPC, any URL for a custom binding.
            url: String,
            /// How they are framed: `JSONRPC`, `GRPC`, `HTTP+JSON`, or a custom binding, best named by a URI.
            binding: String,
            /// The version of A2A that is spoken there.
            version: ProtocolVersion,
        }
        optional {
            /// The tenant that every request must name.
            tenant: String,
        }
    }
}

formatted_text! {
    /// A version of A2A.
    pub struct ProtocolVersion {
        expected: "a version such as `1.0`",
        pattern: "^[0-9]+\\.[0-9]+",
        valid: |text| major_minor(text).is_some(),
    }
}

record! {
    /// An MCP service over streamable HTTP.
    #[schemars(deny_unknown_fields)]
    pub struct Mcp as "MCP service" {
        optional {
            /// Where requests go.
            endpoint: WebUrl,
            /// The protocol revision, such as `2026-07-28`.
            version: String,
            /// The ids of the extensions that the server offers.
            extensions: List<String>,
        }
    }
}

record! {
    /// What a registration manifest needs from the mesh. Each member is copied as it is.
    #[schemars(deny_unknown_fields)]
    pub struct Mesh as "mesh section" {
        optional {
            /// The version of Agent Messaging.
            protocol_version: String,
            /// What the agent's node issued.
            #[schemars(with = "serde_json::Value")]
            node: Node<'static>,
            /// The agent's capabilities on the mesh.
            #[schemars(with = "Vec<serde_json::Value>")]
            capabilities: List<Node<'static>>,
            /// Who may find the agent. Without it, a first registration is private.
            visibility: Visibility,
        }
    }
}

vocabulary! {
    /// Who may find an agent in a mesh's registry.
    pub enum Visibility {
        /// Anyone.
        Public = "public",
        /// Its owner's organization.
        Organization = "organization",
        /// Whoever already has its id.
        Unlisted = "unlisted",
        /// Only its owner.
        Private = "private",
    }
}

record! {
    /// What only the capability manifest says.
    #[schemars(deny_unknown_fields)]
    pub struct ManifestFacts as "manifest section" {
        optional {
            /// The manifest's own version. Without it, `1.0.0`.
            version: String,
            /// The prefix of each skill's id, such as `example.clauses`.
            namespace: String,
            /// The sorts of request that are taken, such as `delegated-task` and `query`.
            accepts: List<String>,
            /// The scopes that every caller needs.
            caller_scopes: List<String>,
            /// The classes of data that the agent takes.
            data_classes: List<String>,
            /// More facts for some offerings, by id.
            skills: Map<SkillFacts>,
            /// Where authored records are kept.
            evidence: EvidenceFacts,
            /// A notice that the whole agent is going away.
            deprecation: String,
            /// The agent's last day.
            retires_on: LastDay,
            /// The agent or endpoint that takes its place.
            replaced_by: String,
        }
    }
}

record! {
    /// What the capability manifest says of one offering.
    #[schemars(deny_unknown_fields)]
    pub struct SkillFacts as "skill" {
        optional {
            /// How long a caller should wait.
            timeout_seconds: u64,
            /// Where the request's schema is.
            input_schema: WebUrl,
            /// Where the result's schema is.
            output_schema: WebUrl,
            /// The scopes that this skill needs.
            caller_scopes: List<String>,
            /// A notice that the skill is going away.
            deprecation: String,
            /// The skill's last day.
            retires_on: LastDay,
            /// The offering, skill or endpoint that takes its place.
            replaced_by: String,
        }
    }
}

record! {
    /// Pointers to authored records. None is proof of work.
    #[schemars(deny_unknown_fields)]
    pub struct EvidenceFacts as "evidence section" {
        optional {
            /// The board, by id or URL.
            board: String,
            /// The topics, by id or URL.
            topics: List<String>,
        }
    }
}

formatted_text! {
    /// An absolute `http` or `https` URL.
    pub struct WebUrl {
        expected: "an absolute `http` or `https` URL",
        pattern: "^[Hh][Tt][Tt][Pp][Ss]?://.",
        valid: |text| exact_web_url(text).is_some(),
    }
}

formatted_text! {
    /// The day or the time at which something retires.
    pub struct LastDay {
        expected: "a date such as `2030-06-30`, or an RFC 3339 time",
        pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}",
        // A file for release 0.1.0 must open, and that read anything after these two days.
        valid: |text| {
            text.starts_with("9999-12-30") || text.starts_with("9999-12-31") || in_rfc_3339(text).is_some()
        },
    }
}

impl LastDay {
    /// The same moment in RFC 3339, if it is one.
    pub(crate) fn expiry(&self) -> Option<Expiry> {
        in_rfc_3339(self.as_str())
    }

    pub(crate) fn has_passed(&self, now: Timestamp) -> bool {
        self.expiry().is_some_and(|expiry| expiry.has_passed(now))
    }
}

/// Release 0.1.0 also read other forms of ISO 8601, such as a time without seconds.
fn in_rfc_3339(text: &str) -> Option<Expiry> {
    Expiry::new(text).or_else(|| {
        let time = text.parse::<Timestamp>().ok().filter(|_| text.get(4..5) == Some("-"))?;
        Expiry::new(&time.to_string())
    })
}
