//! `POST /ard/search`: the directory, as Agentic Resource Discovery asks and answers.

use std::collections::BTreeMap;

use agent_descriptor_checker::diagnostics::{listed, quoted, shortened};
use axum::{
    Extension,
    body::Body,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use url::{Host, Url};

use super::{finder::Finder, hit::Hit, query::Query};
use crate::http::{
    body,
    client::Client,
    limit,
    problem::Problem,
    queue::LIGHT_BYTES,
    reads::{Answer, Shared, list},
    state::Registry,
};
use crate::index::{Card, SPEAKS_A2A, SPEAKS_MCP};

const DEFAULT_PAGE: u64 = 10;
const MAX_PAGE: u64 = 100;

/// The filters, and the most values that one may have.
const FILTERS: [&str; 3] = ["type", "publisher", "capabilities"];
const MAX_VALUES: usize = 32;

/// The types that an agent is given as, the most useful first, each with the fact of an agent that has it.
/// Every agent has a Descriptor, for which ARD has no type.
const TYPES: [(&str, Option<&str>); 3] =
    [(A2A_CARD, Some(SPEAKS_A2A)), (SERVER_CARD, Some(SPEAKS_MCP)), (DESCRIPTOR, None)];
const A2A_CARD: &str = "application/a2a-agent-card+json";
const SERVER_CARD: &str = "application/mcp-server-card+json";
const DESCRIPTOR: &str = "application/json";

/// The most characters of a server card's title and description.
const LONGEST_ON_A_CARD: usize = 100;

/// An identifier needs a domain, and a registry that is reached by an address has none.
const NO_DOMAIN: &str = "registry.localhost";

/// The score that is shown as 50 of 100.
const HALF_SCORE: f64 = 8.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    query: Wanted,
    /// This registry knows no other, so all three give the same.
    #[expect(dead_code, reason = "it is only checked")]
    federation: Option<Federation>,
    page_size: Option<u64>,
    page_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Federation {
    Auto,
    Referrals,
    None,
}

#[derive(Deserialize)]
struct Wanted {
    text: String,
    filter: Option<BTreeMap<String, Value>>,
}

pub(in crate::http) async fn search(
    State(registry): Shared,
    Extension(client): Extension<Client>,
    body: Body,
) -> Response {
    answer(&registry, client, body).await.unwrap_or_else(refusal)
}

/// ARD's optional routes.
pub(in crate::http) async fn not_implemented() -> Response {
    refusal(Problem::new(StatusCode::NOT_IMPLEMENTED, "this registry has only ARD's `search`"))
}

pub(in crate::http) fn refusal(problem: Problem) -> Response {
    let code = match problem.status() {
        StatusCode::BAD_REQUEST | StatusCode::CONFLICT => "INVALID_ARGUMENT",
        StatusCode::TOO_MANY_REQUESTS => "RATE_LIMIT_EXCEEDED",
        StatusCode::NOT_IMPLEMENTED => "NOT_IMPLEMENTED",
        _ => "INTERNAL_ERROR",
    };
    let body = json!({"errorCode": code, "message": problem.message()}).to_string();
    problem.into_response().map(|_| body.into())
}

fn values(key: &str, value: Value) -> Result<Vec<String>, Problem> {
    if !FILTERS.contains(&key) {
        let error = format!("{} is no filter here; they are {}", quoted(key), listed(FILTERS));
        return Err(Problem::bad_request(error));
    }
    let list = if value.is_string() { json!([value]) } else { value };
    let values = serde_json::from_value::<Vec<String>>(list).ok();
    values.filter(|values| values.len() <= MAX_VALUES).ok_or_else(|| {
        let expected = format!("a string, or a list of at most {MAX_VALUES}");
        Problem::bad_request(format!("`query.filter.{key}` must be {expected}"))
    })
}

fn publisher(registry: &Registry) -> String {
    match Url::parse(&registry.origin).ok().as_ref().and_then(Url::host) {
        Some(Host::Domain(name)) if name.trim_end_matches('.').contains('.') => {
            name.trim_end_matches('.').into()
        }
        _ => NO_DOMAIN.into(),
    }
}

async fn answer(registry: &Registry, client: Client, body: Body) -> Answer {
    let bytes = body::read(registry, client, body, (limit::SEARCH_BYTES, LIGHT_BYTES)).await?;
    let Request { query: Wanted { text, filter }, page_size, page_token, .. } =
        body::parse(&bytes, "an ARD search")?;
    if text.trim().is_empty() {
        return Err(Problem::bad_request("`query.text` is empty"));
    }
    let mut query = Query::read([("q".into(), text)].into_iter())?;
    if let Some(token) = page_token.filter(|token| !token.is_empty()) {
        let bad = |()| Problem::bad_request("`pageToken` must be that of an earlier answer");
        query.position = Some(token.parse().map_err(bad)?);
    }
    let (publisher, mut types) = (publisher(registry), TYPES.to_vec());
    for (key, values) in filter.unwrap_or_default() {
        let values = self::values(&key, values)?;
        let is_among = |own: &str| values.iter().any(|value| value.eq_ignore_ascii_case(own));
        query.conditions.extend(match key.as_str() {
            "type" => {
                types.retain(|(media_type, _)| is_among(media_type));
                types.iter().map(|(_, fact)| fact.map(String::from)).collect()
            }
            "publisher" => (!is_among(&publisher)).then(Vec::new),
            _ => Some(values.iter().map(|id| format!("offering={id}")).collect()),
        });
    }
    let limit = page_size.filter(|size| *size > 0).map_or(DEFAULT_PAGE, |size| size.min(MAX_PAGE));
    let results = Finder::start(registry).await?.find(query, limit).await?;
    let entries = results.hits.iter().filter_map(|hit| {
        types
            .iter()
            .find_map(|(media_type, _)| entry((registry.base_url(), &publisher), hit, media_type))
    });
    let mut page = json!({"results": entries.collect::<Value>()});
    if let Some(next) = results.next {
        page["pageToken"] = next.to_string().into();
    }
    list(registry, page, Vec::new())
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it is from 0 to 100")]
fn out_of_100(score: f64) -> u8 {
    (100.0 * score / (score + HALF_SCORE)).round() as u8
}

/// An MCP Server Card, named within the registry's own domain.
fn server_card(publisher: &str, card: &Card) -> Option<Value> {
    let remote = |url| json!({"type": "streamable-http", "url": url});
    let remotes: Vec<_> = card.mcp_endpoints().map(remote).collect();
    let namespace = publisher.rsplit('.').collect::<Vec<_>>().join(".");
    (!remotes.is_empty()).then(|| {
        json!({
            "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
            "name": format!("{namespace}/{}", card.subject),
            "title": shortened(card.title(), LONGEST_ON_A_CARD - 1),
            "description": shortened(&card.does, LONGEST_ON_A_CARD - 1),
            "version": shortened(&card.agent_version, LONGEST_ON_A_CARD - 1),
            "remotes": remotes,
        })
    })
}

/// The agent as an entry of this type, if it has one.
fn entry((base, publisher): (&str, &str), hit: &Hit, media_type: &str) -> Option<Value> {
    let card = &hit.card;
    let descriptor = format!("{base}/v1/descriptors/{}", card.digest);
    let (kind, member, artifact) = match media_type {
        A2A_CARD => ("a2a", "url", json!(card.a2a_card()?)),
        SERVER_CARD => ("mcp", "data", server_card(publisher, card)?),
        _ => ("descriptor", "url", json!(descriptor)),
    };
    Some(json!({
        "identifier": format!("urn:air:{publisher}:{}:{kind}", card.subject),
        "displayName": card.title(),
        "type": media_type,
        member: artifact,
        "description": card.does,
        "version": card.agent_version,
        "capabilities": hit.offerings.iter().map(|offering| &offering.id).collect::<Vec<_>>(),
        "metadata": {
            "selfDeclared": true,
            "subject": card.subject,
            "signed": card.is_signed(),
            "handle": card.handle,
            "handleShared": hit.handle_shared,
            "descriptor": descriptor,
            "page": format!("{base}/v1/agents/{}/agentdoc.html", card.subject),
        },
        "score": out_of_100(hit.score.unwrap_or_default()),
        "source": format!("{base}/ard"),
    }))
}
