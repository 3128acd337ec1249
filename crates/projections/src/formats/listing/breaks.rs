//! The changes of a listing after which a call that worked may fail.

use std::collections::BTreeSet;

use agent_descriptor_checker::{Finding, Place};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use agent_descriptor_model::{Admission, Flow, Map, Scheme, SchemeType, Stated};

use super::{reach::Reach, wire::Endpoint};
use crate::{deployment::Demand, protocol::major_minor};

declare_rules! {
    /// An endpoint has moved or gone, the sign-in is stricter, or the agent has retired.
    ///
    /// A caller that was set up by the listing before may now fail. A new endpoint or a new way to sign in
    /// breaks nobody. It is an error under `build --deny-breaking`.
    ///
    /// Example: `mcp.endpoint` changes from `/mcp` to `/v2/mcp`.
    ///
    /// Use instead: both addresses until callers have moved, or a new major version with `--allow-major`.
    pub LISTING_BREAKS("listing-breaks-callers", "agent-descriptor", Warning, Decides::ByCase)
        => "callers that were set up by the listing before must change";
}

/// One way in: each scheme that a caller presents, with its scopes.
pub(crate) type Way<'r> = Vec<(&'r Scheme, BTreeSet<&'r String>)>;

impl Reach {
    /// A warning for each way in which a caller that followed `old` may now fail. Each is placed in
    /// the document called `name`.
    pub fn breaks_since(&self, old: &Self, name: Option<&str>) -> Vec<Finding> {
        let mut messages = Vec::new();
        if self.is_retired() && !old.is_retired() {
            messages.push("the agent has retired".into());
        }
        let mut is_stricter = false;
        for was in &old.endpoints {
            let mut kept = self.endpoints.iter().filter(|is| serves_callers_of(is, was)).peekable();
            if kept.peek().is_none() {
                messages.push(self.loss_of(was));
                continue;
            }
            let ways: Vec<_> = kept.flat_map(|is| self.ways_into(is)).collect();
            let still_works = |held: &Way<'_>| ways.iter().any(|way| satisfies(held, way));
            is_stricter |= !old.ways_into(was).iter().all(still_works);
        }
        if is_stricter {
            messages.push("the sign-in is stricter: what callers presented may now fail".into());
        }
        if let Some(is) =
            self.admission.filter(|&is| is != Admission::Open && Some(is) != old.admission)
        {
            let was = old.admission.map_or("unstated".into(), |was| was.to_string());
            messages.push(format!("admission went from {was} to {is}"));
        }
        let finding = |message| Finding::new(&LISTING_BREAKS, Place::whole(name), message);
        messages.into_iter().map(finding).collect()
    }

    /// The endpoints that now come first for their protocol or binding, before one that callers of `old` took
    /// and that is still there.
    pub fn ahead_of(&self, old: &Self) -> Vec<&Endpoint> {
        let is_ahead = |&(index, is): &(usize, &Endpoint)| {
            [false, true].into_iter().any(|by_binding| {
                let is_a_rival = |it: &&Endpoint| {
                    it.protocol == is.protocol && (!by_binding || it.binding == is.binding)
                };
                let (before, from_it) = self.endpoints.split_at(index);
                let was = old.endpoints.iter().find(is_a_rival);
                !before.iter().any(|it| is_a_rival(&it))
                    && was.and_then(|was| from_it.iter().position(|it| serves_callers_of(it, was)))
                        > Some(0)
            })
        };
        self.endpoints.iter().enumerate().filter(is_ahead).map(|(_, is)| is).collect()
    }

    fn loss_of(&self, was: &Endpoint) -> String {
        let lost = format!("the {} endpoint {}", quoted(&was.protocol), quoted(&was.url));
        let mut others = self.endpoints.iter().filter(|is| is.protocol == was.protocol);
        match others.clone().find(|is| is_at_the_same_address(is, was)).or(others.next()) {
            Some(is) if is_at_the_same_address(is, was) => {
                format!("{lost} has another binding, version or tenant")
            }
            Some(is) => format!("{lost} has moved; callers must now use {}", quoted(&is.url)),
            None => format!("{lost} is gone"),
        }
    }

    /// Where no sign-in is stated, callers present nothing.
    pub(crate) fn ways_into<'r>(&'r self, endpoint: &'r Endpoint) -> Vec<Way<'r>> {
        let schemes = self.sign_in.as_deref().unwrap_or_default();
        let demanded = |demand: &'r Demand| {
            let scheme = schemes.iter().find(|scheme| scheme.id == demand.scheme)?;
            Some((scheme, demand.scopes.readable().collect()))
        };
        let stated = endpoint.security.readable();
        let mut ways: Vec<_> =
            stated.map(|way| way.readable().filter_map(demanded).collect()).collect();
        if ways.is_empty() {
            ways.extend(schemes.iter().map(|scheme| vec![(scheme, BTreeSet::new())]));
        }
        if ways.is_empty() { vec![Vec::new()] } else { ways }
    }
}

fn is_at_the_same_address(is: &Endpoint, was: &Endpoint) -> bool {
    let [new, old] = [is, was].map(|endpoint| endpoint.url_use().read(&endpoint.url));
    is.url == was.url || new.is_some() && new == old
}

/// An MCP server agrees on a version with each client, and an A2A interface speaks only its own.
fn serves_callers_of(is: &Endpoint, was: &Endpoint) -> bool {
    let [new, old] = [is, was].map(|endpoint| endpoint.version.text().and_then(major_minor));
    is.protocol == was.protocol
        && is_at_the_same_address(is, was)
        && (&is.binding, &is.tenant) == (&was.binding, &was.tenant)
        && (!is.is_a2a() || old.is_none() || new == old)
}

fn satisfies(held: &Way<'_>, way: &Way<'_>) -> bool {
    way.iter().all(|(asked, needed)| {
        held.iter().any(|(scheme, scopes)| accepts(asked, scheme) && needed.is_subset(scopes))
    })
}

/// Whether a credential that was got and sent as `old` says is still taken. Ids and notes do not matter.
fn accepts(new: &Scheme, old: &Scheme) -> bool {
    let folded = |text: &Stated<String>| text.text().map(str::to_ascii_lowercase);
    new.kind == old.kind
        && match new.kind {
            SchemeType::Http => folded(&new.scheme) == folded(&old.scheme),
            SchemeType::ApiKey if new.location.text() == Some("header") => {
                new.location == old.location && folded(&new.name) == folded(&old.name)
            }
            SchemeType::ApiKey => (&new.location, &new.name) == (&old.location, &old.name),
            SchemeType::OpenIdConnect => new.open_id_connect_url == old.open_id_connect_url,
            SchemeType::OAuth2 => flows(new).zip(flows(old)).all(|(is, was)| keeps(is, was)),
            _ => true,
        }
}

fn flows(scheme: &Scheme) -> impl Iterator<Item = Option<&Flow>> {
    let flows = scheme.flows.get().into_iter();
    flows
        .flat_map(|all| [&all.authorization_code, &all.client_credentials, &all.device_code])
        .map(Stated::get)
}

fn keeps(new: Option<&Flow>, old: Option<&Flow>) -> bool {
    let (Some(new), Some(old)) = (new, old) else { return old.is_none() };
    let is_offered = |scope| new.scopes.get().is_some_and(|scopes| scopes.get(scope).is_some());
    new.token_url == old.token_url
        && new.authorization_url == old.authorization_url
        && new.device_authorization_url == old.device_authorization_url
        && (old.refresh_url.is_silent() || new.refresh_url == old.refresh_url)
        && old.scopes.get().into_iter().flat_map(Map::entries).all(|(scope, _)| is_offered(scope))
}
