//! The order of two limits.

use std::cmp::Ordering;

use agent_descriptor_json::Node;

use crate::Expiry;

/// Orders two limits as the model writes them: numbers, ceilings, amounts of money or times. Silence is no
/// limit, and so above them all. Amounts in two currencies have no order.
pub fn compare_limits(a: Option<&Node<'_>>, b: Option<&Node<'_>>) -> Option<Ordering> {
    let (Some(a), Some(b)) = (a, b) else { return Some(a.is_none().cmp(&b.is_none())) };
    if let Some((a, b)) = a.as_str().zip(b.as_str()) {
        return Some(Expiry::new(a)?.last_moment().cmp(&Expiry::new(b)?.last_moment()));
    }
    let [(a, currency), (b, other_currency)] = [amount(a)?, amount(b)?];
    a.partial_cmp(&b).filter(|_| currency == other_currency)
}

/// The figure of a plain number or a ceiling, and its currency if it is money.
fn amount<'n>(limit: &'n Node<'_>) -> Option<(f64, Option<&'n str>)> {
    let most = limit.get("most").unwrap_or(limit);
    let figure = most.get("amount_micro").unwrap_or(most);
    Some((figure.as_number()?.as_f64(), most.text("currency")))
}
