//! What a revision costs (6.2, 5.7).

use std::{collections::BTreeSet, time::Duration};

use agent_descriptor_checker::{Conforming, Trust, json::Number};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{Currency, Price, PriceModel, Revisions, Timestamp};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::{
    Decision, bearing,
    decision::{decide, find_offering, if_trusted},
};

declare_rules! {
    /// The offering makes no such revision.
    ///
    /// It has no `revisions`, or the included ones are used up and nothing else has a price.
    ///
    /// Example: a second revision where one is included and none is priced.
    ///
    /// Use instead: a new task.
    pub REVISION_REFUSED("revision-refused", "6.2", Error, Decides::Always)
        => "order a new task instead";

    /// A revision cannot be priced as it was asked for.
    ///
    /// A step is unknown or has no flat price, no step was named, the steps are in two currencies, or the
    /// delivery is in the future.
    ///
    /// Example: `--step translate` for an offering without that step.
    ///
    /// Use instead: the steps that the finding lists.
    pub REVISION_UNPRICED("revision-unpriced", "6.2", Error, Decides::Always)
        => "name steps that have a flat price in one currency";
}

/// A revision that a caller is thinking of asking for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revision<'a> {
    /// The offering's id.
    pub offering: &'a str,
    /// When the work was first delivered.
    pub delivered: Timestamp,
    /// How many revisions were made before this one.
    pub used: u64,
    /// The steps to do again. One that is named twice counts once.
    pub steps: BTreeSet<&'a str>,
}

impl<'a> Revision<'a> {
    /// A revision of some steps, or with none of the work as a whole.
    pub fn new(
        offering: &'a str,
        delivered: Timestamp,
        used: u64,
        steps: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { offering, delivered, used, steps: steps.into_iter().collect() }
    }
}

/// The declared price of a revision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Quote {
    /// The cost, in millionths of the currency's unit.
    pub amount_micro: u64,
    /// The currency, unless the cost is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<Currency>,
    /// How many included revisions can still be used, this one among them.
    pub included_left: u64,
    /// The first moment at which none is included any more.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_text")]
    #[schemars(with = "Option<String>")]
    pub window_ends: Option<Timestamp>,
}

#[expect(clippy::ref_option, reason = "the signature that serde asks for")]
fn as_text<S: Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(|time| time.to_string()).serialize(serializer)
}

/// What `revision` costs if it is asked for at `now`.
pub fn quote(descriptor: &impl Trust, revision: &Revision<'_>, now: Timestamp) -> Decision<Quote> {
    if_trusted(descriptor, |descriptor| price_of(descriptor, revision, now))
}

fn price_of(descriptor: &Conforming, revision: &Revision<'_>, now: Timestamp) -> Decision<Quote> {
    const DAY_SECONDS: u64 = 24 * 60 * 60;
    decide(descriptor, |findings| {
        let (offering_at, offering) =
            find_offering(descriptor.descriptor(), revision.offering, findings)?;
        let at = format!("{offering_at}/revisions");
        bearing::recall(descriptor, &[&at], findings);
        let Some(revisions) = offering.revisions.get() else {
            findings.report(
                &REVISION_REFUSED,
                &at,
                format_args!("{} does not offer revisions", quoted(&offering.id)),
            );
            return None;
        };
        let ids = || offering.steps.readable().map(|step| step.id.as_str());
        for unknown in revision.steps.iter().filter(|step| ids().all(|id| id != **step)) {
            findings
                .report(
                    &REVISION_UNPRICED,
                    &format!("{offering_at}/steps"),
                    format_args!("the offering has no step {}", quoted(unknown)),
                )
                .help(format_args!("its steps are: {}", listed(ids())));
        }
        // A clock may count whole seconds, and a delivery of this very moment is not in the future.
        if revision.delivered.as_second() > now.as_second() {
            let message =
                format!("the delivery at {} is later than now, {now}", revision.delivered);
            findings
                .report(&REVISION_UNPRICED, &at, message)
                .help("give the time of the first delivery");
        }
        if findings.is_decided() {
            return None;
        }

        let included = revisions.included.get();
        // A window beyond the calendar never ends.
        let window_ends = included.and_then(|included| {
            revision
                .delivered
                .checked_add(Duration::from_secs(included.window_days.checked_mul(DAY_SECONDS)?))
                .ok()
        });
        let included_left = included
            .filter(|_| window_ends.is_none_or(|end| now < end))
            .map_or(0, |included| included.count.saturating_sub(revision.used));
        let (amount_micro, currency) = if included_left > 0 {
            (0, None)
        } else {
            total(&prices(revisions, revision, &at, findings)?, &at, findings)?
        };
        Some(Quote { amount_micro, currency, included_left, window_ends })
    })
}

fn prices<'r>(
    revisions: &'r Revisions,
    revision: &Revision<'_>,
    at: &str,
    findings: &mut Findings<'_>,
) -> Option<Vec<&'r Price>> {
    if let Some(flat) = revisions.flat.get() {
        return Some(vec![flat]);
    }
    let priced = || {
        revisions.steps.readable().filter_map(|step| Some((step.id.as_str(), step.price.get()?)))
    };
    if priced().next().is_none() {
        findings.report(
            &REVISION_REFUSED,
            at,
            "no included revision is left, and no further one has a price",
        );
        return None;
    }
    let mut refuse = |message: String| {
        findings
            .report(&REVISION_UNPRICED, at, message)
            .help(format_args!("the priced steps are: {}", listed(priced().map(|(id, _)| id))));
    };
    if revision.steps.is_empty() {
        refuse("this revision is priced by step, and none was named".into());
        return None;
    }
    let price = |step: &&str| match priced().filter(|(id, _)| id == step).collect::<Vec<_>>()[..] {
        [(_, price)] => Some(price),
        ref all => {
            refuse(format!(
                "the step {} has {} price",
                quoted(step),
                if all.is_empty() { "no" } else { "more than one" }
            ));
            None
        }
    };
    revision.steps.iter().map(price).collect::<Vec<_>>().into_iter().collect()
}

fn total(
    prices: &[&Price],
    at: &str,
    findings: &mut Findings<'_>,
) -> Option<(u64, Option<Currency>)> {
    let add = |(sum, so_far): (u64, Option<Currency>), price: &&Price| match (
        price.model,
        price.amount_micro.get(),
        price.currency.get(),
    ) {
        (PriceModel::Free, ..) | (PriceModel::Flat, Some(0), _) => Ok((sum, so_far)),
        (PriceModel::Flat, Some(amount), Some(currency)) => {
            match so_far.filter(|so_far| so_far != currency) {
                Some(other) => Err(format!(
                    "the steps are priced in {other} and {currency}, which cannot be added"
                )),
                None => match sum.checked_add(*amount).filter(|sum| *sum <= Number::MAX_SAFE) {
                    Some(sum) => Ok((sum, Some(currency.clone()))),
                    None => Err("the sum is too large for JSON to hold exactly".into()),
                },
            }
        }
        (model, ..) => Err(format!("a `{model}` price is metered, and cannot be quoted")),
    };
    let total = prices.iter().try_fold((0, None), add);
    if let Err(message) = &total {
        findings.report(&REVISION_UNPRICED, at, message);
    }
    total.ok()
}
