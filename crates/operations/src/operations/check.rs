//! `check` and `fix`.

use std::collections::BTreeMap;

use agent_descriptor_checker::{self as checker, Options, Report, Rule, warning::MEMBER_UNKNOWN};
use agent_descriptor_diagnostics::{self as diagnostics, Applicability, Fixed, Levels, quoted};
use agent_descriptor_projections::{DocumentKind, Inspector, Jwks};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    answer::Plain,
    error::Error,
    input::{Input, parse_optional},
    operation::Operation,
    values::Bytes,
};

/// What is required of a Descriptor on top of its edition.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Nothing more.
    Chapter,
    /// The floor that later drafts raised.
    Floor,
}

/// How the findings of a rule are shown.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Not at all.
    Allow,
    /// As warnings.
    Warn,
    /// As errors.
    Deny,
}

/// Declares a request that has all the members of a check, and `checker()`.
///
/// serde's `flatten` would do, but it hides the names of the members from `Arguments`.
macro_rules! request_with_a_check {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The document.
            pub document: Input,
            /// Its kind. The default is a Descriptor.
            #[serde(rename = "as")]
            pub kind: Option<DocumentKind>,
            $($members)*
            /// What is required of a Descriptor on top of its edition.
            pub profile: Option<Profile>,
            /// The level of some rules, by name. One that decides conformance cannot be lowered.
            #[serde(default)]
            pub levels: BTreeMap<String, Level>,
            /// Whether each member that a reader will ignore gets a finding.
            #[serde(default)]
            pub list_unknown_members: bool,
            /// A JWK or a JWK set, against which a card is verified.
            pub jwk: Option<Input>,
            /// Whether a projection may hold a loopback or private address.
            #[serde(default)]
            pub allow_private: bool,
        }

        impl $name {
            fn checker(&self, options: &Options) -> Result<Checker, Error> {
                let (options, levels) =
                    strictness(self.profile, &self.levels, self.list_unknown_members, options)?;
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
    jwk: Option<&Input>,
    allow_private: bool,
    options: &Options,
) -> Result<Inspector, Report> {
    let jwks = parse_optional(jwk, "jwk", Jwks::parse, options)?;
    Ok(Inspector::new(options).with_jwks(jwks).allow_private(allow_private))
}

/// What a check requires, and how its findings are shown.
fn strictness(
    profile: Option<Profile>,
    levels: &BTreeMap<String, Level>,
    list_unknown_members: bool,
    options: &Options,
) -> Result<(Options, Levels), Error> {
    let mut options = options.clone().with_fixes();
    if matches!(profile, Some(Profile::Floor)) {
        options.profile = checker::Profile::Floor;
    }
    let levels = read_levels(levels, &options)?;
    options.lists_unknown_members = list_unknown_members || levels.of(&MEMBER_UNKNOWN).is_some();
    Ok((options, levels))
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

    fn perform(self, options: &Options) -> Result<Report, Error> {
        Ok(self.document.about(self.checker(options)?.check(&self.document.bytes)))
    }
}

/// A check that knows no other kind of document than the Descriptor.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct DescriptorCheck(CheckRequest);

impl Operation for DescriptorCheck {
    type Answer = Report;

    fn perform(self, options: &Options) -> Result<Report, Error> {
        let CheckRequest { document, kind, profile, levels, list_unknown_members, jwk, .. } =
            self.0;
        if kind.is_some_and(|kind| kind != DocumentKind::Descriptor) || jwk.is_some() {
            return Err(Error::OnlyDescriptors);
        }
        let (options, levels) = strictness(profile, &levels, list_unknown_members, options)?;
        let mut report = checker::check(&document.bytes, &options);
        levels.apply(&mut report);
        Ok(document.about(report))
    }
}

request_with_a_check! {
    /// Applies the safe fixes to a document, keeping its layout, and checks what is left.
    struct FixRequest {
        /// Whether to apply the unsafe fixes too. They may change a claim, or take out a signature.
        #[serde(default)]
        pub unsafe_fixes: bool,
    }
}

/// A document with its fixes applied, and the report on what is left.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FixReport {
    /// The findings.
    #[serde(flatten)]
    pub report: Report,
    /// How many fixes were applied.
    pub fixed: usize,
    /// The document afterwards.
    #[serde(skip)]
    #[schemars(!skip, with = "Bytes")]
    pub document: Vec<u8>,
}

impl Plain for FixReport {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        vec![("document", self.document)]
    }
}

impl CheckRequest {
    /// The request to fix what this one finds.
    pub fn into_fix(self, unsafe_fixes: bool) -> FixRequest {
        let Self { document, kind, profile, levels, list_unknown_members, jwk, allow_private } =
            self;
        FixRequest {
            document,
            kind,
            unsafe_fixes,
            profile,
            levels,
            list_unknown_members,
            jwk,
            allow_private,
        }
    }
}

impl FixRequest {
    /// Performs it, and applies only the fixes of the findings that `select` leaves in each report.
    pub fn perform_selecting(
        self,
        options: &Options,
        select: impl Fn(&mut Report),
    ) -> Result<FixReport, Error> {
        let checker = self.checker(options)?;
        let check = |bytes: &[u8]| {
            let mut report = checker.check(bytes);
            select(&mut report);
            report
        };
        let most = if self.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
        let Fixed { bytes, count, .. } = Fixed::new(&self.document.bytes, most, check);
        Ok(FixReport { report: self.document.about(check(&bytes)), fixed: count, document: bytes })
    }
}

impl Operation for FixRequest {
    type Answer = FixReport;

    fn perform(self, options: &Options) -> Result<FixReport, Error> {
        self.perform_selecting(options, |_| {})
    }
}
