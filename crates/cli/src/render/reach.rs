//! Where an agent is called, for a person.

use agent_descriptor_projections::Reach;

/// A label and a value for each thing that a listing states. The values are a stranger's text.
pub(crate) fn rows(reach: &Reach) -> Vec<(&'static str, String)> {
    let endpoints = reach.endpoints.iter().map(|endpoint| {
        let details = [&endpoint.version, &endpoint.binding].map(|detail| detail.text());
        let words: Vec<_> =
            [&*endpoint.protocol].into_iter().chain(details.into_iter().flatten()).collect();
        ("endpoint", format!("{} ({})", endpoint.url, words.join(" ")))
    });
    let operator = reach.operator.as_ref();
    let status = if reach.is_retired() {
        Some("retired".to_owned())
    } else {
        reach.retires_on.as_ref().map(|day| format!("retires after {day}"))
    };
    let others = [
        ("sign-in", reach.sign_in_words()),
        ("operator", operator.and_then(|operator| operator.name.get().cloned())),
        ("contact", operator.and_then(|operator| operator.contact.get().cloned())),
        ("status", status),
        ("successor", reach.replaced_by.clone()),
        ("listing", reach.listing_out_of_date.then(|| "out of date".into())),
    ];
    endpoints.chain(others.into_iter().filter_map(|(label, value)| Some((label, value?)))).collect()
}
