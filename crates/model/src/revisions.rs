//! Revisions and their prices (6.2, 5.7).

use std::num::NonZeroU64;

use agent_descriptor_json::{Node, Value};

use crate::{
    List, Stated,
    macros::{formatted_text, record, vocabulary},
    reader::{Read, Reader},
};

record! {
    /// What a change to delivered work costs. It has `steps` or `flat`, never both.
    pub struct Revisions as "revisions" {
        optional {
            /// The revisions that cost nothing.
            included: Included { diff: Review, shown: BY_PARENT },
            /// The price of doing each step again.
            steps: List<StepPrice> { diff: Review, shown: BY_PARENT },
            /// One price for any revision.
            flat: Price { diff: Review, shown: BY_PARENT },
        }
    }
}

record! {
    /// An allowance of free revisions.
    pub struct Included as "allowance" {
        required {
            /// How many are free.
            count: u64 { diff: Review, shown: BY_PARENT },
            /// For how many days after the first delivery.
            window_days: u64 { diff: Review, shown: BY_PARENT },
        }
    }
}

record! {
    /// The price of doing one step again.
    pub struct StepPrice as "priced step" {
        required {
            /// The id of one of the offering's own steps.
            id: String { diff: Key, shown: BY_PARENT },
        }
        expected {
            /// What it costs.
            price: Price { diff: Review, shown: BY_PARENT },
        }
    }
}

record! {
    /// A price. Its model decides which other members it has.
    pub struct Price as "price" {
        required {
            /// How the amount is reached.
            model: PriceModel { diff: Review, shown: BY_PARENT },
        }
        optional {
            /// The amount, in millionths of the currency's unit.
            amount_micro: u64 { diff: Review, shown: BY_PARENT },
            /// The currency.
            currency: Currency { diff: Review, shown: BY_PARENT },
            /// What is counted.
            meter: String { diff: Review, shown: JSON_ONLY },
            /// How many units the amount buys, under `per_unit`.
            per: NonZeroU64 { diff: Review, shown: JSON_ONLY },
            /// How many units a package holds.
            size: NonZeroU64 { diff: Review, shown: JSON_ONLY },
            /// The period over which units are counted.
            period: String { diff: Review, shown: JSON_ONLY },
            /// The bands of a tiered price.
            tiers: List<Tier> { diff: Review, shown: JSON_ONLY },
        }
        check { fits_its_model }
    }
}

impl Price {
    fn fits_its_model(&self) -> Result<(), &'static str> {
        let amount = !self.currency.is_silent() && !self.amount_micro.is_silent();
        let counted = !self.meter.is_silent() && !self.period.is_silent();
        let (fits, expected) = match self.model {
            PriceModel::Free => return Ok(()),
            PriceModel::Flat => (amount, "a flat price with `currency` and `amount_micro`"),
            PriceModel::PerUnit => (
                amount && !self.meter.is_silent(),
                "a per-unit price with `currency`, `amount_micro` and `meter`",
            ),
            PriceModel::Package => (
                amount && counted && !self.size.is_silent(),
                "a package price with `currency`, `amount_micro`, `meter`, `size` and `period`",
            ),
            PriceModel::Tiered => (
                !self.currency.is_silent() && counted && self.tiers.complete().is_some(),
                "a tiered price with `currency`, `meter`, `period` and `tiers`",
            ),
        };
        if fits { Ok(()) } else { Err(expected) }
    }
}

record! {
    /// One band of a tiered price.
    pub struct Tier as "tier" {
        required {
            /// The price of a unit in this band, in millionths.
            amount_micro: u64 { diff: Review, shown: JSON_ONLY },
        }
        optional {
            /// The last unit of the band. The final band has none, or `null`.
            up_to: Option<u64> { diff: Review, shown: JSON_ONLY },
        }
    }
}

/// A whole number, or `null` for none.
impl Read for Option<u64> {
    const SHAPE: &str = "NUMBER | null";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        if *node.value() == Value::Null { Some(None) } else { u64::read(node, reader).map(Some) }
    }
}

vocabulary! {
    /// The ways to price work.
    pub enum PriceModel {
        /// No charge.
        Free = "free",
        /// One amount.
        Flat = "flat",
        /// An amount for each unit of a meter.
        PerUnit = "per_unit",
        /// An amount for a package of units in a period.
        Package = "package",
        /// An amount for each unit that depends on how many are used.
        Tiered = "tiered",
    }
}

formatted_text! {
    /// A currency's code.
    pub struct Currency {
        expected: "three capital letters",
        pattern: "^[A-Z]{3}$",
        valid: |text| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase()),
    }
}

impl Currency {
    /// An amount of millionths for people, exactly: `1.50 EUR`, `0.000125 EUR`.
    pub fn amount(&self, micro: u64) -> String {
        const MILLION: u64 = 1_000_000;
        let fraction = format!("{:06}", micro % MILLION);
        format!("{}.{:0<2} {self}", micro / MILLION, fraction.trim_end_matches('0'))
    }
}
