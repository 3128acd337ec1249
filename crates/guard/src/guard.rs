//! Judges whole HTTP requests.

use agent_descriptor_caller::Gate;
use agent_descriptor_checker::{
    Finding, Place, Report,
    json::{self, Node},
    model::{Offering, Timestamp},
    refusal::FILE_INVALID,
};
use agent_descriptor_projections::{Reach, web_url};
use serde_json::Value;

use crate::{
    body::{decoded, refuse_a_crowd},
    call::{Call, Method, Objection},
    refusal::{Code, Excess, Fault, Refusal},
    routes::{Framing, Routes},
    site::Site,
};

/// The largest body, before the sizes that the Descriptor declares are added, and after.
const BASE_BODY_BYTES: u64 = 4 << 20;
const MOST_BODY_BYTES: u64 = 64 << 20;

/// The most calls in one batch.
const MOST_CALLS: usize = 64;

/// What a site does not say. The default suits an agent that is served at the paths of its endpoints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The paths at which the app takes calls, in place of the endpoints' own. `*` is every path.
    pub paths: Option<Vec<String>>,
    /// The size of the largest body, before and after decompression.
    pub max_body_bytes: Option<usize>,
}

/// A POST. A header that it lacks is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The path, without the query.
    pub path: &'a str,
    /// Every `Content-Type` header, joined by commas.
    pub content_type: &'a str,
    /// Every `Content-Encoding` header, joined by commas.
    pub content_encoding: &'a str,
    /// The body, which may be cut anywhere past [`Guard::max_body_bytes`].
    pub body: &'a [u8],
}

/// What is to become of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It goes to the agent, and counts as so many calls. One that starts no work counts as none.
    Pass(u32),
    /// It gets this answer.
    Refuse(Refusal),
}

/// Holds requests to the Descriptor of one built site.
#[derive(Debug)]
pub struct Guard {
    gate: Gate,
    reach: Reach,
    is_revoked: bool,
    routes: Routes,
    max_body_bytes: usize,
}

impl Guard {
    /// Verifies a site at `now`. `files` are those that [`is_read_at_the_start`](crate::is_read_at_the_start)
    /// names, each under its path.
    pub fn new(
        files: &[(String, Vec<u8>)],
        settings: &Settings,
        now: Timestamp,
    ) -> Result<Self, Report> {
        let Site { descriptor, reach, is_revoked } = Site::open(files, now)?;
        let routes = settings
            .paths
            .as_deref()
            .map_or_else(|| Routes::of_endpoints(&reach.endpoints), Routes::of_paths);
        if routes.is_empty() {
            let message =
                "the site names no A2A or MCP endpoint over HTTP, so nothing would be guarded";
            let finding = Finding::new(&FILE_INVALID, Place::whole(None), message);
            return Err(vec![
                finding.with_help("state the endpoint in the deployment file, or give `paths`"),
            ]
            .into());
        }
        let declared = |offering: &Offering| {
            offering
                .inputs
                .readable()
                .filter_map(|input| input.max_bytes.get())
                .fold(0, |sum: u64, it| sum.saturating_add(*it))
        };
        // Twice the size leaves room for Base64 and for escapes.
        let room = descriptor
            .descriptor()
            .offerings
            .readable()
            .map(declared)
            .max()
            .unwrap_or(0)
            .saturating_mul(2);
        let usual = usize::try_from(room.saturating_add(BASE_BODY_BYTES).min(MOST_BODY_BYTES))
            .unwrap_or(usize::MAX);
        let max_body_bytes = settings.max_body_bytes.unwrap_or(usual);
        Ok(Self { gate: Gate::new(descriptor), reach, is_revoked, routes, max_body_bytes })
    }

    /// The size of the largest body.
    pub fn max_body_bytes(&self) -> usize {
        self.max_body_bytes
    }

    /// How many calls the Descriptor allows each caller in an hour.
    pub fn requests_per_hour(&self) -> Option<f64> {
        Some(
            self.gate
                .descriptor()
                .descriptor()
                .limits
                .get()?
                .requests_per_hour
                .get()?
                .most
                .as_f64()
                .floor(),
        )
    }

    /// The path that the site's files are served under, with no slash at its end.
    pub fn site_path(&self) -> String {
        let site = self.reach.site.as_deref().and_then(|site| web_url(site).ok());
        site.map(|site| site.path().trim_end_matches('/').into()).unwrap_or_default()
    }

    /// Whether a POST to this path is to be judged.
    pub fn watches(&self, path: &str) -> bool {
        self.routes.find(path).is_some()
    }

    /// Judges a request at `now`. With an `excess`, it gives the refusal for that limit.
    pub fn judge(&self, request: &Request<'_>, excess: Option<Excess>, now: Timestamp) -> Verdict {
        let Some(framing) = self.routes.find(request.path) else { return Verdict::Pass(0) };
        let judged = decoded(request, self.max_body_bytes).and_then(|body| {
            refuse_a_crowd(&body, self.max_body_bytes)?;
            let root = json::parse_with_limit(&body, usize::MAX).map_err(|error| {
                Fault::new(
                    Code::Unreadable,
                    format_args!("the body cannot be read: {}", error.cause()),
                )
            })?;
            let barred = self.end(now).or_else(|| excess.map(Fault::from));
            self.judge_calls(&root, framing, barred.as_ref())
        });
        judged.unwrap_or_else(|fault| self.refuse(framing, Method::Other, None, &fault.into()))
    }

    fn end(&self, now: Timestamp) -> Option<Fault> {
        let has_retired = self.reach.is_retired()
            || self.reach.retires_on.as_ref().is_some_and(|day| day.has_passed(now));
        let why =
            if self.is_revoked { "the agent's key is revoked" } else { "the agent has retired" };
        (self.is_revoked || has_retired).then(|| Fault::new(Code::Gone, why))
    }

    /// `barred` is a fault of every call that starts work.
    fn judge_calls(
        &self,
        root: &Node<'_>,
        framing: Framing,
        barred: Option<&Fault>,
    ) -> Result<Verdict, Fault> {
        let objection = |call: &Call<'_>| match barred {
            Some(fault) if call.method != Method::Other => Some(fault.clone().into()),
            _ => call.objection(&self.gate),
        };
        let Some(batch) = root.as_array().filter(|_| framing == Framing::JsonRpc) else {
            let call = if framing == Framing::Rest {
                Call::of_rest(root)
            } else {
                Call::of_json_rpc(root)
            };
            let passed = Verdict::Pass((call.method != Method::Other).into());
            return Ok(objection(&call)
                .map_or(passed, |it| self.refuse(framing, call.method, call.id, &it)));
        };
        if batch.len() > MOST_CALLS {
            return Err(Fault::new(
                Code::BodyTooLarge,
                format_args!("the batch has more than {MOST_CALLS} calls"),
            ));
        }
        let calls: Vec<_> =
            batch.iter().map(Call::of_json_rpc).map(|call| (objection(&call), call)).collect();
        let Some(first) = calls.iter().find_map(|(objection, _)| objection.as_ref()) else {
            return Ok(Verdict::Pass(
                calls.iter().map(|(_, call)| u32::from(call.method != Method::Other)).sum(),
            ));
        };
        let not_run =
            Fault::new(Code::NotRun, "another call of this batch is refused, so none was run")
                .into();
        let answers =
            calls.iter().filter(|(objection, call)| objection.is_some() || call.id.is_some());
        let descriptor = self.gate.descriptor().descriptor();
        let answers = answers.map(|(it, call)| {
            it.as_ref().unwrap_or(&not_run).as_json_rpc(call.method, call.id, descriptor)
        });
        let body = answers.collect::<Value>().to_string();
        Ok(Verdict::Refuse(Refusal {
            status: first.json_rpc_status(true),
            body,
            reason: first.words(),
        }))
    }

    fn refuse(
        &self,
        framing: Framing,
        method: Method,
        id: Option<&Node<'_>>,
        objection: &Objection<'_>,
    ) -> Verdict {
        let descriptor = self.gate.descriptor().descriptor();
        let (status, body) = match framing {
            Framing::JsonRpc => (
                objection.json_rpc_status(id.is_some()),
                objection.as_json_rpc(method, id, descriptor),
            ),
            Framing::Rest => objection.as_rest(descriptor),
        };
        Verdict::Refuse(Refusal { status, body: body.to_string(), reason: objection.words() })
    }
}
