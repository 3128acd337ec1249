//! Other searches to try. Each is tried first, so no link leads to an empty page.

use agent_descriptor_checker::model::Scope;
use agent_descriptor_diagnostics::render::count;
use maud::{Markup, html};

use super::form::{Form, describe};
use crate::http::{
    directory::{Finder, Query},
    problem::Problem,
};

/// How many of the filters are tried.
const MOST_TRIED: usize = 8;

async fn finds_any(finder: &mut Finder<'_>, form: &Form) -> Result<bool, Problem> {
    let Ok(query) = Query::read(form.0.iter().cloned()) else { return Ok(false) };
    Ok(!finder.find(query, 1).await?.hits.is_empty())
}

/// Offers to drop one filter, or else to keep just one, or else to see everyone.
pub(super) async fn what_to_drop(
    finder: &mut Finder<'_>,
    filters: &Form,
) -> Result<Markup, Problem> {
    let narrows = |(_, (name, _)): &(usize, &(String, String))| name != "retired";
    let tried: Vec<_> = filters.0.iter().enumerate().filter(narrows).take(MOST_TRIED).collect();
    let ways = [
        (false, "There are results if you drop one filter:", "Drop "),
        (true, "There are results if you keep just one filter:", "Keep only "),
    ];
    for (keeps_it, sentence, verb) in ways.into_iter().filter(|_| tried.len() > 1) {
        let mut links = Vec::new();
        for (index, (name, value)) in &tried {
            let stays = |one: &(usize, &_)| (one.0 == *index) == keeps_it || !narrows(one);
            let form = Form(
                filters.0.iter().enumerate().filter(stays).map(|(_, it)| it.clone()).collect(),
            );
            if finds_any(finder, &form).await? {
                links.push(
                    html! { a href=(form.link()) { (verb) strong { (describe(name, value)) } } },
                );
            }
        }
        if !links.is_empty() {
            return Ok(html! { p { (sentence) } ul { @for link in links { li { (link) } } } });
        }
    }
    let has_anyone = finds_any(finder, &Form(Vec::new())).await?;
    Ok(
        html! { @if has_anyone { p { "Try other words or filters, or " a href="./" { "see every agent" } "." } } },
    )
}

/// Says that open-ended offerings of so many agents were left out.
pub(super) async fn open_ended(
    finder: &mut Finder<'_>,
    filters: &Form,
    hidden: usize,
) -> Result<Markup, Problem> {
    let form = filters.clone().with("scope", Scope::OpenEnded.as_str());
    let has_any = hidden > 0 && finds_any(finder, &form).await?;
    Ok(html! {
        @if has_any {
            p.notice {
                "Open-ended offerings of " (count(hidden, "agent")) " are hidden, because they take on any work. "
                a href=(form.link()) { "Show those that match" }
            }
        }
    })
}
