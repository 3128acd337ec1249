//! The checks that an agent makes by rule, before anything that thinks sees a request (edition 0.42, 6.11).

use std::collections::{BTreeMap, HashMap};

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{
    Authority, DecidedBy, Descriptor, Offering, ResourceAccess, Stated, SystemAccess,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{RefusalCode, Request, ScopeReason, decision::FIT_UNKNOWN};

declare_rules! {
    /// A request reaches past the offering's workspace, authority or spending ceiling.
    ///
    /// They are checked in that order, and the first that fails is the reason. A request that names no
    /// authority allows all of the offering's, so it needs a spend limit if that has `spends-money`.
    ///
    /// Example: a `folder` to write to, where the workspace has only a `git` repository.
    ///
    /// Use instead: resources, authority and a spend limit within what the offering declares.
    pub SCOPE_REFUSED("scope-refused", "6.11 of 0.42", Error, Decides::Always)
        => "keep the request within what the offering declares";
}

/// The refusal that the agent would give at its boundary, in the standard's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BoundaryRefusal {
    /// The sort of refusal.
    pub code: RefusalCode,
    /// The check that failed, unless it is the offering that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<ScopeReason>,
    /// Always a rule. Whether a request is within a `focus` is for the agent's model to decide.
    pub decided_by: DecidedBy,
}

impl BoundaryRefusal {
    pub(crate) const OFFERING_NOT_FOUND: Self =
        Self { code: RefusalCode::OfferingNotFound, reason: None, decided_by: DecidedBy::Rule };
}

/// Works out what the offerings of one Descriptor may reach.
pub(crate) struct Workspaces<'d> {
    /// The most that each system's entries allow.
    systems: HashMap<&'d str, ResourceAccess>,
}

impl<'d> Workspaces<'d> {
    pub(crate) fn new(descriptor: &'d Descriptor) -> Self {
        let mut systems = HashMap::new();
        for system in descriptor.systems.readable() {
            let changes =
                matches!(system.access.get(), Some(SystemAccess::Write | SystemAccess::Trigger));
            let access = if changes { ResourceAccess::ReadWrite } else { ResourceAccess::Read };
            let most = systems.entry(system.name.as_str()).or_insert(access);
            *most = access.max(*most);
        }
        Self { systems }
    }

    /// As [`Self::new`], but a system whose access is not stated has the access that `later` gives it.
    pub(crate) fn filled_from(descriptor: &'d Descriptor, later: &'d Descriptor) -> Self {
        let (own, mut all) = (Self::new(descriptor), Self::new(later));
        let stated = descriptor.systems.readable().filter(|system| !system.access.is_silent());
        all.systems.extend(stated.filter_map(|system| own.systems.get_key_value(&*system.name)));
        all
    }

    /// The most access to each sort of resource. Access that is not stated allows only reading.
    /// `None` if the offering sets no workspace.
    pub(crate) fn of(&self, offering: &'d Offering) -> Option<BTreeMap<&'d str, ResourceAccess>> {
        let mut reach = BTreeMap::new();
        for entry in offering.workspace.readable() {
            let of_the_system = entry.system.text().and_then(|name| self.systems.get(name));
            let access = entry.access.get().into_iter().chain(of_the_system).min();
            let access = *access.unwrap_or(&ResourceAccess::Read);
            for name in [&entry.kind, &entry.system].into_iter().filter_map(Stated::text) {
                let most = reach.entry(name).or_insert(access);
                *most = access.max(*most);
            }
        }
        (!offering.workspace.is_absent()).then_some(reach)
    }
}

/// One offering, and the pointer to it.
pub(crate) struct Boundary<'a> {
    pub(crate) descriptor: &'a Descriptor,
    pub(crate) offering: &'a Offering,
    pub(crate) at: &'a str,
}

/// Why a check fails, and what would pass it.
struct Objection {
    member: &'static str,
    message: String,
    help: String,
}

impl Boundary<'_> {
    /// Reports the first check that fails.
    pub(crate) fn check(
        &self,
        request: &Request,
        findings: &mut Findings<'_>,
    ) -> Option<BoundaryRefusal> {
        let (reason, Objection { member, message, help }) = None
            .or_else(|| Some((ScopeReason::Workspace, self.workspace(request, findings)?)))
            .or_else(|| Some((ScopeReason::Authority, self.authority(request, findings)?)))
            .or_else(|| Some((ScopeReason::SpendLimit, self.spend_limit(request, findings)?)))?;
        findings
            .report(
                &SCOPE_REFUSED,
                &format!("{}/{member}", self.at),
                format_args!("{reason}: {message}"),
            )
            .help(help);
        Some(BoundaryRefusal {
            code: RefusalCode::ScopeRefused,
            reason: Some(reason),
            decided_by: DecidedBy::Rule,
        })
    }

    /// What is not stated is a warning, and what could not be read is an error.
    fn cannot_tell<T>(
        &self,
        member: &str,
        value: &Stated<T>,
        what: &str,
        findings: &mut Findings<'_>,
    ) {
        let (severity, why) = match value {
            Stated::Absent => (Severity::Warning, "is not stated"),
            _ => (Severity::Error, "could not be read"),
        };
        let message = format!("the offering's `{member}` {why}, so {what} cannot be checked");
        findings.report_as(severity, &FIT_UNKNOWN, &format!("{}/{member}", self.at), message);
    }

    fn workspace(&self, request: &Request, findings: &mut Findings<'_>) -> Option<Objection> {
        request.resources.first()?;
        let Some(reach) = Workspaces::new(self.descriptor).of(self.offering) else {
            self.cannot_tell("workspace", &self.offering.workspace, "the resources", findings);
            return None;
        };
        let outside = request
            .resources
            .iter()
            .find(|resource| reach.get(&*resource.kind) < Some(&resource.access))?;
        Some(Objection {
            member: "workspace",
            message: format!(
                "the offering has no `{}` access to a {}",
                outside.access,
                quoted(&outside.kind)
            ),
            help: format!(
                "its workspace is: {}",
                listed(reach.iter().map(|(kind, access)| format!("{kind}: {access}")))
            ),
        })
    }

    fn authority(&self, request: &Request, findings: &mut Findings<'_>) -> Option<Objection> {
        let declared = &self.offering.authority;
        let asked = request.authority.as_deref().unwrap_or_default();
        // A voided list may have had `spends-money`, which matters even to a request that names none.
        let is_in_doubt = if declared.is_unreadable() {
            request.authority != Some(Vec::new())
        } else {
            !asked.is_empty()
        };
        if declared.is_silent() && is_in_doubt {
            self.cannot_tell("authority", declared, "the request's", findings);
        }
        let is_declared = |word: &str| {
            Authority::from_word(word)
                .is_some_and(|word| declared.is_silent() || self.offering.has_authority(word))
        };
        let beyond: Vec<_> = asked.iter().filter(|word| !is_declared(word)).collect();
        (!beyond.is_empty()).then(|| Objection {
            member: "authority",
            message: format!("the offering does not declare {}", listed(beyond)),
            help: format!("its authority is: {}", listed(declared.readable())),
        })
    }

    fn spend_limit(&self, request: &Request, findings: &mut Findings<'_>) -> Option<Objection> {
        let may_spend = match &request.authority {
            Some(asked) => asked.iter().any(|word| word == Authority::SpendsMoney.as_str()),
            None => self.offering.has_authority(Authority::SpendsMoney),
        };
        let ceiling =
            self.offering.ceilings.get().and_then(|ceilings| ceilings.spend_per_job.get());
        let most = ceiling.map(|ceiling| &ceiling.most);
        let message = match (&request.spend_limit, most) {
            (None, _) if may_spend => {
                "the agent may spend money, and the request sets no limit".into()
            }
            (Some(limit), Some(most)) if !limit.is_within(most) => {
                format!("{limit} is not within the ceiling of {most}")
            }
            (Some(_), None) if may_spend => {
                let message =
                    "no `spend_per_job` can be read, so the spend limit cannot be checked";
                findings.report(&FIT_UNKNOWN, &format!("{}/ceilings", self.at), message);
                return None;
            }
            _ => return None,
        };
        let limit = most.map_or_else(
            || "a spend limit".into(),
            |most| format!("a spend limit of at most {most}"),
        );
        let help = format!("set {limit}, or allow only authority other than `spends-money`");
        Some(Objection { member: "ceilings/spend_per_job", message, help })
    }
}
