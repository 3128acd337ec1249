//! `check` and `fix`.

use std::collections::BTreeMap;

use agent_descriptor_checker::{self as checker, Options, Report, Rule, warning::MEMBER_UNKNOWN};
use agent_descriptor_diagnostics::{self as diagnostics, Applicability, Fixed, Levels, quoted};
use agent_descriptor_projections::{DocumentKind, Inspector, Jwks};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    answer::Answer,
    operation::{Operation, checking_request},
    values::{Bytes, parse_optional},
};

/// What is required of a Descriptor on top of its edition.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Profile {
    /// Nothing more.
    Chapter,
    /// The floor that later drafts raised.
    Floor,
}

/// How the findings of a rule are shown.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    /// Not at all.
    Allow,
    /// As warnings.
    Warn,
    /// As errors.
    Deny,
}

/// Declares a request that has all the members of a check, and `checker()`.
macro_rules! request_with_a_check {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        checking_request! {
            $(#[$meta])*
            struct $name {
                /// The document.
                document: Bytes,
                /// Its kind. The default is a Descriptor.
                #[serde(rename = "as")]
                kind: Option<DocumentKind>,
                $($members)*
                /// What is required of a Descriptor on top of its edition.
                profile: Option<Profile>,
                /// The level of some rules, by name. One that decides conformance cannot be lowered.
                #[serde(default)]
                levels: BTreeMap<String, Level>,
                /// Whether each member that a reader will ignore gets a finding.
                #[serde(default)]
                list_unknown_members: bool,
                /// A JWK or a JWK set, against which a card is verified.
                jwk: Option<Bytes>,
                /// Whether a projection may hold a loopback or private address.
                #[serde(default)]
                allow_private: bool,
            }
        }

        impl $name {
            fn checker(&self) -> Result<Checker, Error> {
                let mut options = self.options().with_fixes();
                if matches!(self.profile, Some(Profile::Floor)) {
                    options.profile = checker::Profile::Floor;
                }
                let levels = read_levels(&self.levels, &options)?;
                options.lists_unknown_members =
                    self.list_unknown_members || levels.of(&MEMBER_UNKNOWN).is_some();
                let inspector = inspector(self.jwk.as_ref(), self.allow_private, &options)?;
                let kind = self.kind.unwrap_or(DocumentKind::Descriptor);
                Ok(Checker { kind, levels, inspector })
            }
        }
    };
}

struct Checker {
    kind: DocumentKind,
    levels: Levels,
    inspector: Inspector,
}

impl Checker {
    fn check(&self, bytes: &[u8]) -> Report {
        let mut report = self.inspector.check(self.kind, bytes);
        self.levels.apply(&mut report);
        report
    }
}

pub(super) fn inspector(
    jwk: Option<&Bytes>,
    allow_private: bool,
    options: &Options,
) -> Result<Inspector, Report> {
    let jwks = parse_optional(jwk, "jwk", Jwks::parse, options)?;
    Ok(Inspector::new(options).with_jwks(jwks).allow_private(allow_private))
}

fn read_levels(given: &BTreeMap<String, Level>, options: &Options) -> Result<Levels, Error> {
    let mut levels = Levels::default();
    for (name, level) in given {
        let unknown = || Error::invalid("levels", format!("there is no rule {}", quoted(name)));
        let level = match level {
            Level::Allow => diagnostics::Level::Allow,
            Level::Warn => diagnostics::Level::Warn,
            Level::Deny => diagnostics::Level::Deny,
        };
        levels
            .set(Rule::named(name).ok_or_else(unknown)?, level, options.edition)
            .map_err(|error| Error::invalid("levels", error))?;
    }
    Ok(levels)
}

request_with_a_check! {
    /// Checks a document. A finding carries its fix, if it has one.
    struct CheckRequest {}
}

impl Operation for CheckRequest {
    type Answer = Report;

    fn perform(self) -> Result<Report, Error> {
        Ok(self.checker()?.check(&self.document))
    }
}

request_with_a_check! {
    /// Applies the safe fixes to a document, keeping its layout, and checks what is left.
    struct FixRequest {
        /// Whether to apply the unsafe fixes too. They may change a claim, or take out a signature.
        #[serde(default)]
        unsafe_fixes: bool,
    }
}

/// A document with its fixes applied, and the report on what is left.
#[derive(Serialize, JsonSchema)]
pub(crate) struct FixReport {
    #[serde(flatten)]
    report: Report,
    /// How many fixes were applied.
    fixed: usize,
    /// The document afterwards.
    #[serde(skip)]
    #[schemars(!skip)]
    document: Bytes,
}

impl Answer for FixReport {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        vec![("document", self.document.0)]
    }
}

impl Operation for FixRequest {
    type Answer = FixReport;

    fn perform(self) -> Result<FixReport, Error> {
        let checker = self.checker()?;
        let most = if self.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
        let Fixed { bytes, count, .. } =
            Fixed::new(&self.document, most, |bytes| checker.check(bytes));
        Ok(FixReport { report: checker.check(&bytes), fixed: count, document: Bytes(bytes) })
    }
}
