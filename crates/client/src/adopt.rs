//! Adopts a running agent: from its card, as an MCP server over HTTP or stdio, or by a file that leads to it.

use std::{process::Command, sync::atomic::AtomicBool};

use agent_descriptor_checker::{
    json::{Node, Object},
    redact,
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::{
    __private::{Leads, Target},
    Adoption, DocumentKind,
    refusal::IMPORT_IMPOSSIBLE,
};
use url::Url;

use crate::{
    Client, Error,
    challenge::Challenges,
    discovery::{Found, Search, names_a_file},
    error::{Choice, public_part},
    http::Chosen,
    mcp::{
        Catalog, FIRST_STATELESS, HANDSHAKE_REVISIONS, Opening, Server, Session, Shortfall, Stdio,
    },
    reply::{Reply, Transport},
    trail::{Contents, Held, Listed, Trail},
};

/// An agent that was adopted, and how it was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adopted {
    /// The draft and the deployment file.
    pub adoption: Adoption,
    /// The identifier of the catalog's entry that led to it. Give it to find the same agent again.
    pub entry: Option<String>,
    /// The name and the bytes of the card that the entry led to.
    pub listed_card: Option<(String, Vec<u8>)>,
}

impl From<Adoption> for Adopted {
    fn from(adoption: Adoption) -> Self {
        Self { adoption, entry: None, listed_card: None }
    }
}

impl Client {
    /// A draft and a deployment file for the agent that `url` leads to. Where [`Self::discover`] finds no
    /// card, `url` is asked as an MCP endpoint, and then for a catalog or a server card. Nothing that is sent
    /// starts a task or calls a tool.
    pub fn adopt(&self, url: &Url) -> Result<Adoption, Error> {
        Ok(self.adopt_url(url, None)?.adoption)
    }

    /// As [`Self::adopt`]. With the identifier of an `entry`, only a catalog is looked for.
    pub fn adopt_url(&self, url: &Url, entry: Option<&str>) -> Result<Adopted, Error> {
        let trail = Trail { policy: &self.policy, named: Some(url) };
        let follow = |found: Found| {
            let mut adopted = self.adopt_held(&trail, &Held::at(found.url, found.bytes), entry)?;
            adopted.adoption.guesses.extend(found.warnings);
            Ok(adopted)
        };
        if entry.is_some() {
            return follow(self.discover(url, &[DocumentKind::Catalog])?);
        }
        let found = self.discover(url, &[DocumentKind::Card]);
        let may_be_mcp = match &found {
            Ok(found) => found.kind.is_none(),
            Err(error) => matches!(error, Error::Status { .. }),
        };
        let mut refusal = None;
        if may_be_mcp && !names_a_file(url) {
            match self.adopt_endpoint(url, Chosen::ByTheUser)? {
                Ok(adoption) => return Ok(adoption.into()),
                Err(reply) => refusal = Some(reply),
            }
            let may_have_a_card = matches!(found, Err(Error::Status { status: 429 | 500.., .. }));
            let sought = [DocumentKind::Catalog, DocumentKind::ServerCard];
            if !may_have_a_card
                && let Ok(other) = Search::new(&mut &*self, Chosen::ByTheUser, &sought).under(url)
            {
                return follow(other);
            }
        }
        follow(match (found, refusal) {
            (_, Some(reply)) if reply.status == 401 => Err(self.sign_in_needed(url, Some(&reply))),
            (Err(Error::Status { status: 401, .. }), _) => Err(self.sign_in_needed(url, None)),
            (Err(error), Some(Reply { status, .. })) => {
                let reason = format!(
                    "it has no A2A card ({error}), opens no MCP session (it answered {status}), and \
                    shows no catalog"
                );
                Err(Error::unreachable(url, reason))
            }
            (found, _) => found,
        }?)
    }

    /// Adopts the agent that a document in hand describes or leads to. `name` is its path. A catalog, a server card
    /// or a `server.json` leads to requests, which get none of the policy's headers.
    pub fn adopt_document(
        &self,
        name: &str,
        bytes: &[u8],
        entry: Option<&str>,
    ) -> Result<Adopted, Error> {
        let held = Held { name: name.into(), url: None, bytes: bytes.into() };
        self.adopt_held(&Trail { policy: &self.policy, named: None }, &held, entry)
    }

    fn adopt_held(
        &self,
        trail: &Trail<'_>,
        held: &Held,
        entry: Option<&str>,
    ) -> Result<Adopted, Error> {
        let entries = match (held.leads(&self.policy)?, entry) {
            (Some(Leads::Entries(entries)), _) => entries,
            (leads, None) => return Ok(self.adopt_one(trail, held, leads)?.into()),
            (_, Some(_)) => {
                return Err(impossible(held, "an entry was named, and this is not a catalog"));
            }
        };
        let contents = trail.list((held, entries), entry, &mut &*self);
        let notes: Vec<_> = contents.notes().collect();
        let listed = choose(held, contents, entry)?;
        let document = trail.open(&listed, &mut &*self)?;
        let leads = document.leads(&self.policy)?;
        let is_a_card = leads.is_none() && listed.entry.kind == Target::Card;
        let mut adoption = self.adopt_one(trail, &document, leads)?;
        adoption.guesses.extend(notes);
        let listed_card = is_a_card.then_some((document.name, document.bytes));
        Ok(Adopted { adoption, entry: Some(listed.entry.identifier), listed_card })
    }

    fn adopt_one(
        &self,
        trail: &Trail<'_>,
        held: &Held,
        leads: Option<Leads>,
    ) -> Result<Adoption, Error> {
        match leads {
            None => Ok(Adoption::from_document(&held.bytes, &self.policy.options)
                .map_err(|report| report.with_path(&held.name))?),
            Some(Leads::Entries(_)) => {
                Err(impossible(held, "this is a catalog, and was listed as an agent"))
            }
            Some(Leads::Package(package)) => Err(Error::OnlyAPackage { package: package.into() }),
            Some(Leads::Endpoint { url, is_sse }) => {
                let chosen = trail.chosen(&url);
                self.adopt_endpoint(&url, chosen)?.map_err(|reply| match (reply.status, chosen) {
                    (401, Chosen::ByAStranger) => Error::SignInElsewhere { url: public_part(&url) },
                    (401, _) => self.sign_in_needed(&url, Some(&reply)),
                    _ if is_sse => Error::unreachable(&url, "it speaks the older transport `sse`, and only streamable HTTP can be adopted"),
                    _ => Error::unreachable(
                        &url,
                        format_args!("it opens no MCP session ({})", said(&reply)),
                    ),
                })
            }
        }
    }

    /// The inner error is the reply of a server that opens no session.
    fn adopt_endpoint(&self, url: &Url, chosen: Chosen) -> Result<Result<Adoption, Reply>, Error> {
        let mut session = Session::new(url.clone(), chosen, &self.policy, FIRST_STATELESS, []);
        let survey = match session.open(&mut &*self)? {
            Opening::Open { server, .. } => {
                self.survey(url, &mut session, &server, &mut &*self).map(Ok)
            }
            Opening::Refused(reply) => Ok(Err(reply)),
        };
        session.close(&mut &*self);
        match survey {
            Ok(Ok(survey)) => {
                self.adopt_survey(url, survey.with("endpoint", url.to_string())).map(Ok)
            }
            Ok(Err(reply)) => Ok(Err(reply)),
            Err(Error::SignInNeeded { url, .. }) if chosen == Chosen::ByAStranger => {
                Err(Error::SignInElsewhere { url })
            }
            Err(error) => Err(error),
        }
    }

    /// Starts `command` as an MCP server that speaks over stdio, and adopts it. No tool is called.
    ///
    /// The server, and on Unix every process in its process group, has ended when this returns. It is in a
    /// group of its own, so Ctrl-C does not reach it: set `is_interrupted` from a signal handler instead.
    pub fn adopt_command(
        &self,
        command: &mut Command,
        is_interrupted: &AtomicBool,
    ) -> Result<Adoption, Error> {
        let program = command.get_program().display().to_string();
        let name = std::path::Path::new(&program).file_name().unwrap_or_default().display();
        let url = Url::parse(&format!("stdio:{name}")).map_err(|error| Error::Unreachable {
            url: quoted(&program),
            reason: error.to_string(),
        })?;
        let mut server = Stdio::start(command, &self.policy, is_interrupted).map_err(|error| {
            Error::unreachable(
                &url,
                format_args!("{} cannot be started: {error}", quoted(&program)),
            )
        })?;
        let survey = self.survey_over_stdio(&url, &mut server);
        let stderr = server.into_stderr();
        let survey = survey.map_err(|cause| Error::Command {
            cause: cause.into(),
            stderr: redact(&stderr).into(),
        })?;
        self.adopt_survey(&url, survey)
    }

    /// The handshake comes first, because some older servers end, or fall silent, on any other first message.
    fn survey_over_stdio(
        &self,
        url: &Url,
        stdio: &mut Stdio<'_>,
    ) -> Result<Object<'static>, Error> {
        let [.., handshake] = HANDSHAKE_REVISIONS;
        let mut session = Session::new(url.clone(), Chosen::ByTheUser, &self.policy, handshake, []);
        let opening = match session.open(stdio)? {
            Opening::Refused(_) => session.open_stateless(stdio)?,
            open @ Opening::Open { .. } => open,
        };
        match opening {
            Opening::Open { server, .. } => self.survey(url, &mut session, &server, stdio),
            Opening::Refused(reply) => Err(Error::unreachable(
                url,
                format_args!("it opens no MCP session ({})", said(&reply)),
            )),
        }
    }

    /// All that a server says of itself and its tools. A list that was cut short is an error, since the
    /// draft would claim to be all.
    fn survey(
        &self,
        url: &Url,
        session: &mut Session,
        server: &Server,
        transport: &mut impl Transport,
    ) -> Result<Object<'static>, Error> {
        let (tools, shortfall) = session.list(transport, Catalog::Tools);
        match shortfall {
            None => {}
            Some(Shortfall::NoSuchList) if server.capability("tools").is_none() => {}
            Some(Shortfall::NoSuchList) => {
                return Err(Error::unreachable(url, "it says that it has tools, and lists none"));
            }
            Some(Shortfall::Refused(reply)) if reply.status == 401 => {
                return Err(self.sign_in_needed(url, Some(&reply)));
            }
            Some(Shortfall::Refused(reply)) => {
                let reason = format!("it did not list all of its tools ({})", said(&reply));
                return Err(Error::unreachable(url, reason));
            }
            Some(Shortfall::NoAnswer(error)) => return Err(error),
        }
        let mut survey = Object::new().with("protocolVersion", session.revision().to_owned());
        let said = ["instructions", "capabilities"].map(|name| (name, server.member(name)));
        for (name, value) in [("serverInfo", server.info())].into_iter().chain(said) {
            if let Some(value) = value {
                survey.insert(name, value.clone());
            }
        }
        Ok(survey.with("tools", tools.into_iter().map(|tool| tool.definition).collect::<Vec<_>>()))
    }

    fn adopt_survey(&self, url: &Url, survey: Object<'_>) -> Result<Adoption, Error> {
        let adoption =
            Adoption::from_tools(Node::from(survey).to_pretty().as_bytes(), &self.policy.options);
        Ok(adoption.map_err(|report| report.with_path(&public_part(url)))?)
    }

    fn sign_in_needed(&self, url: &Url, reply: Option<&Reply>) -> Error {
        let challenges = Challenges::of(reply.and_then(|reply| reply.challenge.as_deref()));
        Error::SignInNeeded {
            url: public_part(url),
            oauth_metadata: challenges.resource_metadata.as_ref().map(public_part),
            sent_headers: !self.policy.headers.is_empty(),
        }
    }
}

fn impossible(held: &Held, message: &str) -> Error {
    Error::refused(&IMPORT_IMPOSSIBLE, Some(&held.name), message)
}

/// The `wanted` entry, or the only one that is an agent.
fn choose(catalog: &Held, contents: Contents, wanted: Option<&str>) -> Result<Listed, Error> {
    let Contents { mut entries, mut gaps } = contents;
    entries.retain(Listed::is_an_agent);
    let position = match wanted {
        Some(wanted) => entries.iter().position(|listed| listed.entry.identifier == wanted),
        None => (entries.len() == 1).then_some(0),
    };
    if let Some(position) = position {
        return Ok(entries.swap_remove(position));
    }
    if entries.is_empty() {
        let nothing = || impossible(catalog, "this catalog lists no A2A card and no MCP server");
        return Err(gaps.drain(..).next().unwrap_or_else(nothing));
    }
    let choice = |Listed { entry, .. }| Choice {
        identifier: entry.identifier,
        name: entry.name,
        kind: entry.kind.into(),
    };
    Err(Error::WhichEntry {
        catalog: catalog.name.clone(),
        missing: wanted.map(quoted),
        unread: gaps.iter().map(ToString::to_string).collect(),
        choices: entries.into_iter().map(choice).collect(),
    })
}

/// A JSON-RPC error's own words, or else the status.
fn said(reply: &Reply) -> String {
    let words = reply.json().get("error").and_then(|error| error.text("message")).map(quoted);
    format!("it answered {}", words.unwrap_or_else(|| reply.status.to_string()))
}
