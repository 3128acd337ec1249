//! Adopts the agent at a URL, from its card or else as an MCP server.

use agent_descriptor_checker::json::{Node, Object};
use agent_descriptor_projections::Adoption;
use url::Url;

use crate::{
    Client, DocumentKind, Error, adopt_mcp,
    discovery::names_a_file,
    error::public_part,
    http::Chosen,
    mcp::{Catalog, FIRST_STATELESS, Opening, Session, Shortfall},
};

impl Client {
    /// A draft and a deployment file for the agent that `url` leads to. Where [`Self::discover`] finds no
    /// card, `url` is asked as an MCP endpoint. Nothing that is sent starts a task or calls a tool.
    pub fn adopt(&self, url: &Url) -> Result<Adoption, Error> {
        let options = &self.policy.options;
        let found = self.discover(url, &[DocumentKind::Card]);
        let may_be_mcp = match &found {
            Ok(found) => found.kind.is_none(),
            Err(error) => matches!(error, Error::Status { .. }),
        };
        let mut mcp_status = None;
        if may_be_mcp && !names_a_file(url) {
            let timeout = self.policy.timeout;
            let mut session =
                Session::new(url.clone(), Chosen::ByTheUser, timeout, FIRST_STATELESS, []);
            let survey = self.survey(url, &mut session);
            session.close(&mut &*self);
            match survey? {
                Survey::Whole(survey) => {
                    let adoption = adopt_mcp(survey.to_pretty().as_bytes(), options);
                    return Ok(adoption.map_err(|report| report.with_path(&public_part(url)))?);
                }
                Survey::Refused(status) => mcp_status = Some(status),
            }
        }
        let found = found.map_err(|error| match mcp_status {
            Some(status) => {
                let reason = format!(
                    "it has no A2A card ({error}), and opens no MCP session (it answered {status})"
                );
                Error::unreachable(url, reason)
            }
            None => error,
        })?;
        let mut adoption = Adoption::from_card(&found.bytes, options)
            .map_err(|report| report.with_path(&public_part(&found.url)))?;
        adoption.guesses.extend(found.warnings);
        Ok(adoption)
    }

    /// A list of tools that was cut short is an error, since the draft would claim to be all.
    fn survey(&self, url: &Url, session: &mut Session) -> Result<Survey, Error> {
        let server = match session.open(&mut &*self)? {
            Opening::Open { server, .. } => server,
            Opening::Refused(reply) => return Ok(Survey::Refused(reply.status)),
        };
        let (tools, shortfall) = session.list(&mut &*self, Catalog::Tools);
        match shortfall {
            None => {}
            Some(Shortfall::NoSuchList) if server.capability("tools").is_none() => {}
            Some(Shortfall::NoSuchList) => {
                return Err(Error::unreachable(url, "it says that it has tools, and lists none"));
            }
            Some(Shortfall::Refused(status)) => {
                let reason = format!("it answered {status}, and did not list all of its tools");
                return Err(Error::unreachable(url, reason));
            }
            Some(Shortfall::NoAnswer(error)) => return Err(error),
        }
        let mut survey = Object::new()
            .with("endpoint", url.to_string())
            .with("protocolVersion", session.revision().to_owned());
        let said = ["instructions", "capabilities"].map(|name| (name, server.member(name)));
        for (name, value) in [("serverInfo", server.info())].into_iter().chain(said) {
            if let Some(value) = value {
                survey.insert(name, value.clone());
            }
        }
        let tools: Vec<_> = tools.into_iter().map(|tool| tool.definition).collect();
        Ok(Survey::Whole(survey.with("tools", tools).into()))
    }
}

/// What came of asking an endpoint as an MCP server.
enum Survey {
    /// All that it says of itself and its tools.
    Whole(Node<'static>),
    /// No session opened, and this was the status.
    Refused(u16),
}
