//! Adopts a running agent: from its card, or as an MCP server over HTTP or stdio.

use std::{process::Command, sync::atomic::AtomicBool};

use agent_descriptor_checker::{
    json::{Node, Object},
    redact,
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::{Adoption, DocumentKind};
use url::Url;

use crate::{
    Client, Error,
    challenge::Challenges,
    discovery::names_a_file,
    error::public_part,
    http::Chosen,
    mcp::{
        Catalog, FIRST_STATELESS, HANDSHAKE_REVISIONS, Opening, Server, Session, Shortfall, Stdio,
    },
    reply::{Reply, Transport},
};

impl Client {
    /// A draft and a deployment file for the agent that `url` leads to. Where [`Self::discover`] finds no
    /// card, `url` is asked as an MCP endpoint. Nothing that is sent starts a task or calls a tool.
    pub fn adopt(&self, url: &Url) -> Result<Adoption, Error> {
        let found = self.discover(url, &[DocumentKind::Card]);
        let may_be_mcp = match &found {
            Ok(found) => found.kind.is_none(),
            Err(error) => matches!(error, Error::Status { .. }),
        };
        let mut refusal = None;
        if may_be_mcp && !names_a_file(url) {
            let mut session = self.session(url, FIRST_STATELESS);
            let survey = match session.open(&mut &*self)? {
                Opening::Open { server, .. } => {
                    self.survey(url, &mut session, &server, &mut &*self).map(Some)
                }
                Opening::Refused(reply) => {
                    refusal = Some(reply);
                    Ok(None)
                }
            };
            session.close(&mut &*self);
            if let Some(survey) = survey? {
                return self.adopt_survey(url, survey.with("endpoint", url.to_string()));
            }
        }
        let found = match (found, refusal) {
            (_, Some(reply)) if reply.status == 401 => Err(self.sign_in_needed(url, Some(&reply))),
            (Err(Error::Status { status: 401, .. }), _) => Err(self.sign_in_needed(url, None)),
            (Err(error), Some(Reply { status, .. })) => {
                let reason = format!(
                    "it has no A2A card ({error}), and opens no MCP session (it answered {status})"
                );
                Err(Error::unreachable(url, reason))
            }
            (found, _) => found,
        }?;
        let mut adoption = Adoption::from_document(&found.bytes, &self.policy.options)
            .map_err(|report| report.with_path(&public_part(&found.url)))?;
        adoption.guesses.extend(found.warnings);
        Ok(adoption)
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
        let mut session = self.session(url, handshake);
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

    fn session(&self, url: &Url, revision: &str) -> Session {
        Session::new(url.clone(), Chosen::ByTheUser, &self.policy, revision, [])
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

/// A JSON-RPC error's own words, or else the status.
fn said(reply: &Reply) -> String {
    let words = reply.json().get("error").and_then(|error| error.text("message")).map(quoted);
    format!("it answered {}", words.unwrap_or_else(|| reply.status.to_string()))
}
