//! Sends what a Descriptor rules out, and sees whether the agent refuses it.
//!
//! An agent that does not refuse does the work. So an offering is called only if it is read-only, or is named.

use agent_descriptor_caller::Gate;
use agent_descriptor_checker::{Severity, Wanted, json::Node, model::Offering};
use agent_descriptor_diagnostics::{Findings, listed, quoted};
use agent_descriptor_projections::{__private::Interface, Endpoint, web_url};
use serde_json::json;
use url::Url;

use super::{
    Audit, a2a_endpoint,
    log::Log,
    recorder::Recorder,
    ruled_out::{RuledOut, UNDECLARED, for_an_offering},
    rules::NOT_REFUSED,
};
use crate::{
    error::Error,
    http::{Chosen, Client},
    mcp::{FIRST_STATELESS, Opening, Session},
    reply::{Reply, Transport},
};

/// One request, with the offering that it names and the pointer to that.
struct Probe<'d> {
    offering: &'d str,
    at: String,
    request: RuledOut,
}

impl Client {
    /// Probes the endpoints that the listing of the agent at `url` gives. `named` are the offerings that may be
    /// called although they are not marked read-only. The policy's headers go to endpoints of the same origin.
    pub fn probe(&self, url: &Url, named: &[String]) -> Result<Audit, Error> {
        let fetched = self.fetch(url, &Wanted::default())?;
        let gate = Gate::new(fetched.descriptor.clone());
        let (model, document) = (fetched.descriptor(), fetched.document());
        if let Some(unknown) = named.iter().find(|id| model.offering(id).is_none()) {
            return Err(fetched.report_with(gate.faults(unknown, [])).into());
        }
        let mut log = Log::new(Recorder::new(self), Findings::new(&document));
        let may_be_called = |(_, offering): &(usize, &Offering)| {
            named.contains(&offering.id)
                || offering.effects.get().is_some_and(|it| it.read_only.is_true())
        };
        let (called, spared): (Vec<_>, Vec<_>) = model.offerings.indexed().partition(may_be_called);
        if !spared.is_empty() {
            let ids = listed(spared.iter().map(|(_, offering)| &offering.id));
            log.not_checked(
                "probe",
                "/offerings",
                format_args!("not called, since they are neither read-only nor named: {ids}"),
            );
        }
        let mut probes = Vec::new();
        for &(index, offering) in &called {
            let probe = |request| Probe {
                offering: &offering.id,
                at: format!("/offerings/{index}"),
                request,
            };
            let (requests, is_complete) = for_an_offering(&gate, (index, offering));
            probes.extend(requests.into_iter().map(probe));
            if !is_complete {
                let id = quoted(&offering.id);
                let why = format_args!(
                    "no request that fits {id} can be made up, so single faults were not tried"
                );
                log.not_checked("probe", &format!("/offerings/{index}"), why);
            }
        }
        let request = RuledOut { what: "a name that is not declared".into(), inputs: json!({}) };
        let unknown = Some(Probe { offering: UNDECLARED, at: "/offerings".into(), request });
        let unknown = unknown.filter(|_| !gate.faults(UNDECLARED, []).is_empty());

        let endpoints = &fetched.standing.reach.endpoints;
        if endpoints.is_empty() {
            log.inconclusive(
                "probe",
                Severity::Error,
                "",
                "no listing gives an endpoint that may be reached",
            );
        }
        for endpoint in endpoints {
            let Ok(address) = web_url(&endpoint.url) else {
                log.not_checked(
                    "probe",
                    "",
                    format_args!("{} is no HTTP URL", quoted(&endpoint.url)),
                );
                continue;
            };
            let chosen = if address.origin() == url.origin() {
                Chosen::ByTheUser
            } else {
                Chosen::ByAStranger
            };
            if endpoint.is_mcp() {
                probe_mcp(&mut log, address, chosen, probes.iter().chain(&unknown));
            } else if endpoint.is_a2a() {
                // An agent that ignores the name would run any one of its offerings.
                let is_safe = |probe: &&Probe<'_>| {
                    spared.iter().all(|(_, other)| !probe.request.fits(&gate, other))
                };
                let unknown = unknown.iter().filter(|_| spared.is_empty());
                probe_a2a(&mut log, endpoint, chosen, probes.iter().filter(is_safe).chain(unknown));
            }
        }
        log.require_an_answer();
        Ok(Audit::of(log, fetched.report().path.as_deref().unwrap_or_default()))
    }
}

fn probe_mcp<'p>(
    log: &mut Log<'_>,
    url: Url,
    chosen: Chosen,
    probes: impl Iterator<Item = &'p Probe<'p>>,
) {
    const CHECK: &str = "probe.mcp";
    let mut session = Session::new(url, chosen, log.policy(), FIRST_STATELESS, []);
    match session.open(log) {
        Ok(Opening::Open { .. }) => {}
        Ok(Opening::Refused(reply)) => {
            let detail =
                format_args!("the server opened no session, and answered {}", reply.status);
            return log.inconclusive(CHECK, Severity::Warning, "", detail);
        }
        Err(error) => return log.no_answer(CHECK, "", &error),
    }
    for probe in probes {
        let reply = session.call(
            log,
            "tools/call",
            json!({"name": probe.offering, "arguments": probe.request.inputs}),
        );
        judge(log, CHECK, probe, &reply);
    }
    session.close(log);
}

fn probe_a2a<'p>(
    log: &mut Log<'_>,
    endpoint: &Endpoint,
    chosen: Chosen,
    probes: impl Iterator<Item = &'p Probe<'p>>,
) {
    const CHECK: &str = "probe.a2a";
    let (binding, version, tenant) =
        (endpoint.binding.text(), endpoint.version.text(), endpoint.tenant.text());
    let Some(door) =
        a2a_endpoint::Endpoint::of(&Interface { url: &endpoint.url, binding, version, tenant })
    else {
        return log.not_checked(CHECK, "", "only JSON-RPC and HTTP+JSON interfaces are probed");
    };
    for probe in probes {
        let mut request = door.send(probe.offering, &probe.request.inputs);
        request.chosen = chosen;
        let reply = log.ask(request);
        judge(log, CHECK, probe, &reply);
    }
}

fn judge(log: &mut Log<'_>, check: &'static str, probe: &Probe<'_>, reply: &Result<Reply, Error>) {
    let says =
        |outcome: &str| format!("{} with {} {outcome}", quoted(probe.offering), probe.request.what);
    match reply.as_ref().map(is_a_refusal) {
        Ok(Some(true)) => log.passed(check, says("was refused")),
        Ok(Some(false)) => log.failed(check, &NOT_REFUSED, &probe.at, says("was taken")),
        Ok(None) => log.inconclusive(
            check,
            Severity::Warning,
            &probe.at,
            says("was neither refused as invalid nor taken"),
        ),
        Err(error) => log.no_answer(check, &probe.at, error),
    }
}

/// `None` for an answer such as a 401, a 429 or a crash, which says nothing about the request.
fn is_a_refusal(reply: &Reply) -> Option<bool> {
    let root = reply.json();
    match (reply.status, reply.error_code()) {
        (_, Some(-32602 | -32005 | 400 | 413 | 415 | 422)) | (413, _) => return Some(true),
        (200, None) => {}
        _ => return None,
    }
    let result = root.get("result").unwrap_or(&root);
    result.as_object()?;
    let state =
        result.get("task").unwrap_or(result).get("status").and_then(|status| status.text("state"));
    match &*state.unwrap_or_default().to_lowercase().replace("task_state_", "").replace('_', "-") {
        "rejected" | "input-required" => Some(true),
        "failed" | "auth-required" => None,
        _ => Some(result.get("isError").and_then(Node::as_bool) == Some(true)),
    }
}
