//! What a search is asked, by any route.

use agent_descriptor_caller::Search;
use axum::http::Uri;
use url::form_urlencoded;

use super::position::Position;
use crate::http::{problem::Problem, reads::MAX_PAGE};

#[derive(Default)]
pub(in crate::http) struct Query {
    pub(in crate::http) search: Search,
    /// Further conditions, of each of which a result has one fact.
    pub(super) conditions: Vec<Vec<String>>,
    /// Where the page starts, or where it ends if it is read backwards.
    pub(in crate::http) position: Option<Position>,
    pub(super) is_backwards: bool,
    pub(in crate::http) limit: Option<u64>,
}

pub(in crate::http) fn pairs(uri: &Uri) -> impl Iterator<Item = (String, String)> {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned()
}

impl Query {
    pub(in crate::http) fn read(
        pairs: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, Problem> {
        let mut query = Self::default();
        for (name, value) in pairs {
            let bad =
                |expected| Problem::bad_request(format!("`{name}` must be {expected}, given once"));
            match name.as_str() {
                "after" | "before" => {
                    query.is_backwards = name == "before";
                    let expected = if query.is_backwards {
                        "the `previous` of a later page"
                    } else {
                        "the `next` of an earlier page"
                    };
                    let position = value.parse().ok().filter(|_| query.position.is_none());
                    query.position = Some(position.ok_or_else(|| bad(expected))?);
                }
                "limit" => {
                    let limit = value.parse::<u64>().ok().filter(|_| query.limit.is_none());
                    query.limit = Some(limit.ok_or_else(|| bad("a number"))?.clamp(1, MAX_PAGE));
                }
                _ => {
                    query.search =
                        query.search.with(&name, &value).map_err(Problem::bad_request)?;
                }
            }
        }
        Ok(query)
    }
}
