//! One subject, as the index's documents.

use agent_descriptor_caller::index::{self, Entry, Part};
use agent_descriptor_checker::{Conforming, model::Expiry, signing::PublicKey};
use agent_descriptor_projections::Listing;
use jiff::Timestamp;
use serde_json::json;
use tantivy::TantivyDocument;

use super::{
    card::{Card, Offered},
    model::{Meaning, Model},
    terms::{
        ACTIVE, ANY_AGENT, APPROXIMATE, FIELDS, FIRST, OPEN_ENDED, UNLISTED, followed_by, level,
        moment, spelled,
    },
};

/// Raise it whenever a Descriptor's documents change, and each registry builds its index again. A test
/// below fails until you do.
pub(super) const VERSION: usize = 1;

/// The facts of an agent whose listing leads to an A2A card, and of one that has an MCP endpoint.
pub(crate) const SPEAKS_A2A: &str = "protocol=a2a";
pub(crate) const SPEAKS_MCP: &str = "protocol=mcp";

/// What the log says of a subject.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) subject: PublicKey,
    /// The numbers of the events of its first and of its current version.
    pub(crate) place: u64,
    pub(crate) since: u64,
}

/// The default is those of a subject that is not in the index.
#[derive(Default)]
pub(crate) struct Documents(pub(super) Vec<TantivyDocument>);

impl Origin {
    fn document(&self, flags: u8, meaning: Option<Meaning>) -> TantivyDocument {
        let mut document = TantivyDocument::new();
        document.add_bytes(FIELDS.subject, self.subject.as_bytes());
        document.add_u64(FIELDS.place, self.place);
        document.add_u64(FIELDS.since, self.since);
        document.add_u64(FIELDS.flags, flags.into());
        for number in meaning.iter().flat_map(Meaning::packed) {
            document.add_u64(FIELDS.meaning, number);
        }
        document
    }

    fn part(&self, (number, part): (usize, &Part<'_>), model: Option<&Model>) -> TantivyDocument {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let flags = flag(number == 0, FIRST)
            | flag(part.is_open_ended, OPEN_ENDED)
            | flag(part.is_approximate, APPROXIMATE);
        let mut document = self.document(flags, model.map(|model| model.of_part(part)));
        for (term, weight) in &part.weights {
            document.add_bytes(FIELDS.weighted, &followed_by(term, &[level(*weight)]));
        }
        for fact in &part.facts {
            document.add_bytes(FIELDS.facts, &spelled(fact));
        }
        document.add_bytes(FIELDS.offerings, json!(Offered::of_part(part)).to_string().as_bytes());
        document
    }
}

impl Documents {
    pub(crate) fn of(
        origin: Origin,
        conforming: &Conforming,
        listing: Option<&Listing>,
        model: Option<&Model>,
    ) -> Self {
        // Before any last day, so that the index holds what stays true.
        let reach =
            listing.map(|it| it.reach(conforming.digest(), Timestamp::MIN)).unwrap_or_default();
        let listed_name = listing.and_then(Listing::agent_name);
        let Entry { parts, counted, mut lapses } = Entry::of(conforming, listed_name);
        let last_day = reach.retires_on.as_ref().map(Expiry::last_moment);
        let retired_after = if reach.is_retired() { Some(Timestamp::MIN) } else { last_day };
        lapses.extend(retired_after.map(|time| (ACTIVE.into(), time)));
        let card = Card::of(origin.subject, conforming, &reach, listed_name);
        let ways_in =
            [card.a2a_card().map(|_| SPEAKS_A2A), card.mcp_endpoints().next().map(|_| SPEAKS_MCP)];
        let mut documents: Vec<_> =
            parts.iter().enumerate().map(|part| origin.part(part, model)).collect();
        for document in &mut documents {
            for fact in ways_in.iter().flatten() {
                document.add_bytes(FIELDS.facts, &spelled(fact));
            }
            for (fact, last_moment) in &lapses {
                document.add_bytes(FIELDS.lapses, &followed_by(fact, &moment(*last_moment)));
            }
        }
        if let Some(first) = documents.first_mut() {
            let any_agent = (!counted.is_empty()).then_some(ANY_AGENT);
            for term in counted.iter().map(String::as_str).chain(any_agent) {
                first.add_bytes(FIELDS.counted, &spelled(term));
            }
            first.add_bytes(FIELDS.card, json!(card).to_string().as_bytes());
            if let Some(handle) = index::handle(conforming.descriptor()) {
                first.add_bytes(FIELDS.handle, &spelled(&index::handle_term(handle)));
            }
        }
        Self(documents)
    }

    /// A version that an earlier release stored, and that today's rules refuse. No search finds it, but it
    /// is still served, so its handle is still claimed.
    pub(crate) fn unlisted(origin: Origin, handle: Option<&str>) -> Self {
        let mut document = origin.document(FIRST | UNLISTED, None);
        document.add_bytes(FIELDS.card, json!({"subject": origin.subject}).to_string().as_bytes());
        if let Some(term) = handle.map(|handle| spelled(&index::handle_term(handle))) {
            document.add_bytes(FIELDS.facts, &term);
            document.add_bytes(FIELDS.handle, &term);
        }
        Self(vec![document])
    }
}

#[cfg(test)]
mod tests {
    use agent_descriptor_checker::{Conforming, Options, json::Digest};
    use serde_json::json;
    use tantivy::Document;
    use testkit::{
        documents::{crowded, key, listed},
        members::original,
    };

    use super::{Documents, FIELDS, Origin, VERSION};

    /// The digest of the samples' documents under each version of the index, from 1. Replace the last one
    /// only if a sample itself changed, as when `every_member.json` gains an offering.
    const DIGESTS: &[&str] = &["5fcba9f39568942b"];

    fn samples() -> [Conforming; 3] {
        let does =
            "RÉSUMÉS Straße ΟΔΟΣ ＰＤＦ e-mail summarising readPDFFile 契約書 สัญญา 계약서 العُقُود";
        let spelt = listed(&key(1), Some("Zoë@Example.org"), &json!({"does": does}));
        let [spelt, crowded] = [spelt, crowded(&key(1), 1, 300)]
            .map(|bytes| Conforming::check(bytes, &Options::new()).unwrap());
        [original(), spelt, crowded]
    }

    #[test]
    fn the_documents_change_only_with_the_version() {
        let origin = Origin { subject: key(1).public_key(), place: 1, since: 1 };
        let documents =
            samples().map(|sample| Documents::of(origin, &sample, None, None).0).concat();
        let text: String = documents.iter().map(|one| one.to_json(&FIELDS.schema)).collect();
        assert_eq!(
            (DIGESTS.len(), DIGESTS.last().copied()),
            (VERSION, Some(&Digest::of(text.as_bytes()).to_hex()[..16])),
            "an index that exists would now miss agents: raise `VERSION`, and add this digest to `DIGESTS`"
        );
    }
}
