//! A search's query string.

use agent_descriptor_caller::Search;
use axum::http::Uri;
use url::form_urlencoded;

use crate::http::{problem::Problem, reads::MAX_PAGE};

pub(in crate::http) struct Query {
    pub(in crate::http) search: Search,
    /// The place of the last subject that an earlier page looked at.
    pub(in crate::http) after: Option<u64>,
    pub(in crate::http) limit: Option<u64>,
}

pub(in crate::http) fn pairs(uri: &Uri) -> impl Iterator<Item = (String, String)> {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned()
}

impl Query {
    pub(in crate::http) fn read(
        pairs: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, Problem> {
        let (mut search, mut after, mut limit) = (Search::default(), None, None);
        for (name, value) in pairs {
            let (number, expected) = match name.as_str() {
                "after" => (&mut after, "the `next` of an earlier page"),
                "limit" => (&mut limit, "a number"),
                _ => {
                    search = search.with(&name, &value).map_err(Problem::bad_request)?;
                    continue;
                }
            };
            let bad = || Problem::bad_request(format!("`{name}` must be {expected}, given once"));
            *number = Some(value.parse().ok().filter(|_| number.is_none()).ok_or_else(bad)?);
        }
        Ok(Self { search, after, limit: limit.map(|limit: u64| limit.clamp(1, MAX_PAGE)) })
    }
}
