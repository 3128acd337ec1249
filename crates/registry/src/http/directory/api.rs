//! `/v1/search`.

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::Options;
use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{StatusCode, Uri},
};
use serde_json::{Value, json};

use super::{
    finder::{Finder, Results},
    query::{Query, pairs},
};
use crate::http::{
    body,
    client::Client,
    limit,
    problem::Problem,
    queue::LIGHT_BYTES,
    reads::{Answer, DEFAULT_PAGE, Shared, list},
    state::Registry,
};

pub(in crate::http) async fn get(State(registry): Shared, uri: Uri) -> Answer {
    let query = Query::read(pairs(&uri))?;
    answer(&registry, Finder::start(&registry).await?, query).await
}

pub(in crate::http) async fn post(
    State(registry): Shared,
    Extension(client): Extension<Client>,
    uri: Uri,
    body: Body,
) -> Answer {
    let bytes =
        body::read(&registry, client, body, (limit::REQUIREMENTS_BYTES, LIGHT_BYTES)).await?;
    let mut query = Query::read(pairs(&uri))?;
    let mut finder = Finder::start(&registry).await?;
    let parsed = finder.run(move || Requirements::parse(None, &bytes, &Options::new())).await?;
    let requirements = parsed.map_err(|report| {
        Problem::of_report(StatusCode::BAD_REQUEST, "the requirements file", report)
    })?;
    query.search = query.search.requiring(requirements);
    answer(&registry, finder, query).await
}

async fn answer(registry: &Registry, mut finder: Finder<'_>, query: Query) -> Answer {
    let limit = query.limit.unwrap_or(DEFAULT_PAGE);
    list(registry, page(&finder.find(query, limit).await?), Vec::new())
}

pub(super) fn page(results: &Results) -> Value {
    let Results { hits, total, previous, next, indexing, damaged, .. } = results;
    let [previous, next] =
        [previous, next].map(|position| position.as_ref().map(ToString::to_string));
    let mut page = json!({
        "results": hits, "total": total, "previous": previous, "next": next, "self_declared": true,
    });
    if *indexing > 0 {
        page["indexing"] = json!(indexing);
    }
    if !damaged.is_empty() {
        page["damaged"] = json!(damaged);
    }
    page
}
