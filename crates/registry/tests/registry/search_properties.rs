//! A search by requirements gives exactly the subjects for which `meets` says yes. One by words and filters,
//! which the index answers alone, gives exactly those that a client would accept.

use std::{cell::RefCell, collections::BTreeSet};

use agent_descriptor_caller::{Requirements, Search, meets};
use agent_descriptor_checker::{Conforming, Options, Origin, Wanted, sign};
use agent_descriptor_registry::Target;
use jiff::Timestamp;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{Index, select, subsequence},
    test_runner::{Config, TestRunner},
};
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{bound, key, listing, revocation},
    replica::Replica,
};
use url::form_urlencoded::Serializer;

type Values = BoxedStrategy<Value>;
type Words = &'static [&'static str];

const KINDS: Words = &[
    "text",
    "document",
    "url",
    "application/pdf",
    "image/png",
    "application/octet-stream",
    "application/yaml",
    "application/x-yaml",
];
const TYPES: Words = &["application/pdf", "image/png", "text/csv", "application/x-yaml"];
const IDS: Words = &["a", "b", "c"];
const PROMISES: Words = &["no_training", "no_human_reading"];
const PLACES: Words = &["us", "de", "fr"];
const NAMES: Words = &["Acme", "acme", "other"];
const STANDARDS: Words = &["soc2", "gdpr"];
const MEMORY: Words = &["starts-clean-each-job", "remembers-across-jobs"];
const LEARNS_FROM: Words = &["each-caller", "every-caller"];
const CONTACTS: Words = &["owner", "callers", "anyone"];
const ACTS_FOR: Words = &["person", "anyone"];
const SEALING: Words = &["preferred", "required"];
const ADMISSION: Words = &["open", "allowlist"];
const INTERACTION: Words = &["service", "interactive"];
const ROLES: Words = &["role-a", "role-b"];
const ACCESS: Words = &["read", "write", "trigger"];
const REPORTING: Words = &["records_only", "check_ins"];
const AUTHORITY: Words = &["reads-files", "writes-files", "runs-commands"];
const WORK: Words = &["Stamps", "Weighs", "Stamps parcels"];
const QUERIES: Words = &["mail", "stamp", "weigh a parcel", "zeppelin", "the"];
const SCOPES: Words = &["task-specific", "open-with-focus", "open-ended"];

fn one(words: Words) -> Values {
    select(words).prop_map(Value::from).boxed()
}

fn some(words: Words) -> Values {
    subsequence(words, 0..=2).prop_shuffle().prop_map(Value::from).boxed()
}

fn days() -> Values {
    select(&[1, 7, 8, 30, 31, 400][..]).prop_map(Value::from).boxed()
}

fn flag() -> Values {
    any::<bool>().prop_map(Value::from).boxed()
}

/// An object with each of these members, or without it.
fn object(members: Vec<(&'static str, Values)>) -> Values {
    let members =
        members.into_iter().map(|(name, values)| (Just(name), option::weighted(0.7, values)));
    let present = |members: Vec<(&str, Option<Value>)>| {
        members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    };
    members.collect::<Vec<_>>().prop_map(present).boxed()
}

fn shaped(values: Values, shape: fn(Value) -> Value) -> Values {
    values.prop_map(shape).boxed()
}

fn each(values: Values, shape: fn(usize, &Value) -> Value) -> Values {
    let entries = move |list: Value| {
        list.as_array().unwrap().iter().enumerate().map(|(index, it)| shape(index, it)).collect()
    };
    values.prop_map(entries).boxed()
}

fn effects() -> Values {
    object(vec![("destructive", flag()), ("idempotent", flag())])
}

fn offerings() -> Values {
    let input = |index, kind: &Value| {
        let mut input = json!({"name": format!("in {index}"), "kind": kind, "required": true});
        if kind == "document" && index == 1 {
            input["accepts"] = json!(["application/pdf"]);
        }
        input
    };
    let offering = object(vec![
        ("inputs", each(some(KINDS), input)),
        (
            "outputs",
            each(some(KINDS), |index, kind| json!({"name": format!("out {index}"), "kind": kind})),
        ),
        ("input_modes", some(TYPES)),
        ("output_modes", some(TYPES)),
        ("reporting", shaped(one(REPORTING), |level| json!({"level": level, "every": "P1D"}))),
        ("trial", Just(json!({"who": "anyone", "limits": {"per_requester_per_day": 1}})).boxed()),
        ("scope", one(SCOPES)),
        ("focus", one(&["data"])),
        ("authority", some(AUTHORITY)),
        ("effects", effects()),
    ]);
    each(vec(offering, 0..=3).prop_map(Value::from).boxed(), |index, offering| {
        let mut offering = offering.clone();
        (offering["id"], offering["name"]) = (IDS[index].into(), WORK[index].into());
        offering
    })
}

fn descriptor() -> Values {
    let promises = |made: Value| {
        made.as_array().unwrap().iter().map(|it| (it.as_str().unwrap(), true)).collect()
    };
    let data_use = object(vec![
        ("promises", shaped(some(PROMISES), promises)),
        ("retention", shaped(days(), |days| json!({"max_days": days}))),
        ("processors", each(some(NAMES), |_, service| json!({"service": service}))),
        ("processed_in", some(PLACES)),
        ("memory", one(MEMORY)),
        ("learns_from", one(LEARNS_FROM)),
    ]);
    let claim = |index, standard: &Value| json!({"standard": standard, "attestation": {"expires_at": (["2999-01-01", "2001-01-01"][index])}});
    let system =
        |index, access: &Value| json!({"name": IDS[index], "access": access, "needs": "To work."});
    let nothing = || Just(json!([])).boxed();
    let triggers = object(vec![
        ("contacts", some(CONTACTS)),
        ("events", nothing()),
        ("schedules", nothing()),
        ("sets_own", flag()),
    ]);
    let members = object(vec![
        ("offerings", offerings()),
        ("data_use", data_use),
        ("compliance", each(some(STANDARDS), claim)),
        ("systems", each(some(ACCESS), system)),
        ("triggers", triggers),
        ("access", shaped(one(ADMISSION), |admission| json!({"admission": admission}))),
        ("hosted_in", some(NAMES)),
        ("acts_for", one(ACTS_FOR)),
        ("interaction", one(INTERACTION)),
        ("role", one(ROLES)),
        ("interfaces", some(ROLES)),
        ("sealing", one(SEALING)),
    ]);
    shaped(members, |mut members| {
        // Without a key, one that states `sealing` would not conform.
        members["encryption_key"] = "A".repeat(43).into();
        members
    })
}

fn requirable() -> Vec<(&'static str, Values)> {
    vec![
        ("promises", some(PROMISES)),
        ("max_retention_days", days()),
        ("jurisdictions", some(PLACES)),
        ("processors", some(NAMES)),
        ("memory", one(MEMORY)),
        ("learns_from", one(LEARNS_FROM)),
        ("contacts", some(CONTACTS)),
        ("only_when_asked", flag()),
        ("acts_for", some(ACTS_FOR)),
        ("hosted_in", some(NAMES)),
        ("compliance", some(STANDARDS)),
        ("sealing", one(SEALING)),
        ("admission", some(ADMISSION)),
        ("interaction", one(INTERACTION)),
        ("not_guest", flag()),
        ("role", one(ROLES)),
        ("interfaces", some(ROLES)),
        ("max_system_access", one(ACCESS)),
        ("signed", flag()),
        ("offering", one(IDS)),
        ("accepts", some(KINDS)),
        ("produces", some(KINDS)),
        ("reporting", one(REPORTING)),
        ("trial", flag()),
        ("max_scope", one(SCOPES)),
        ("authority", some(AUTHORITY)),
        ("effects", effects()),
    ]
}

/// Each member alone, and then some together.
fn requirements() -> impl Strategy<Value = Vec<Value>> {
    let alone = requirable()
        .into_iter()
        .map(|(name, values)| values.prop_map(move |value| json!({name: value})));
    let together = subsequence(requirable(), 2..=4).prop_flat_map(object);
    (alone.collect::<Vec<_>>(), vec(together, 10))
        .prop_map(|(alone, together)| [alone, together].concat())
}

/// What the registry is to know of one subject.
#[derive(Default)]
struct Agent {
    number: u8,
    history: Vec<Conforming>,
    listings: u64,
    is_retired: bool,
    is_revoked: bool,
    is_taken_down: bool,
}

/// The subjects in the order of their first writes.
type Histories = Vec<Agent>;

#[derive(Clone, Copy, Debug)]
enum Notice {
    Listing {
        is_retired: bool,
    },
    Revocation,
    /// A takedown, or its lifting if there is one.
    Order,
}

/// Each is about one of the subjects so far.
fn notices() -> impl Strategy<Value = Vec<(Index, Notice)>> {
    let notice = prop_oneof![
        4 => Just(Notice::Listing { is_retired: false }),
        2 => Just(Notice::Listing { is_retired: true }),
        1 => Just(Notice::Revocation),
        2 => Just(Notice::Order),
    ];
    vec((any::<Index>(), notice), 4)
}

fn give_notice(registry: &Replica, database: &Database, agent: &mut Agent, notice: Notice) {
    let key = key(agent.number);
    match notice {
        Notice::Listing { is_retired } => {
            let status = json!({"status": if is_retired { "retired" } else { "active" }});
            let bytes = listing(&key, agent.listings + 1, agent.history[0].bytes(), &status);
            let is_stored = registry.send("listing", &key, &bytes).target() == "200";
            assert_eq!(is_stored, !agent.is_revoked && !agent.is_taken_down);
            if is_stored {
                (agent.listings, agent.is_retired) = (agent.listings + 1, is_retired);
            }
        }
        Notice::Revocation => {
            assert_eq!(registry.send("revocation", &key, &revocation(&key)).target(), "200");
            agent.is_revoked = true;
        }
        Notice::Order => {
            agent.is_taken_down = !agent.is_taken_down;
            let reason = agent.is_taken_down.then_some("Spam");
            crate::bars::order(database, Target::Subject(key.public_key()), reason).unwrap();
        }
    }
}

/// The parameters of some searches.
fn filters() -> impl Strategy<Value = Vec<Vec<(&'static str, &'static str)>>> {
    let values = [
        ("q", QUERIES),
        ("accepts", KINDS),
        ("accepts", TYPES),
        ("produces", KINDS),
        ("promise", PROMISES),
        ("compliance", STANDARDS),
        ("scope", SCOPES),
        ("scope", SCOPES),
    ];
    let all = values.map(|(name, values)| (Just(name), select(values))).to_vec();
    vec(all.prop_flat_map(|all| subsequence(all, 1..=3)), 30)
}

/// Each result's digest and offerings, in no order.
fn accepted(histories: &Histories, filters: &[(&str, &str)]) -> BTreeSet<String> {
    let with = |search: Search, (name, value): &(&str, &str)| search.with(name, value).unwrap();
    let search = filters.iter().fold(Search::default(), with);
    let result = |current: &Conforming| {
        let offerings = search.matches(current, Timestamp::now())?;
        let ids: Vec<_> = offerings.iter().map(|offering| &offering.id).collect();
        Some(json!([current.digest().to_hex(), ids]).to_string())
    };
    in_search(histories).filter_map(|agent| result(agent.history.last()?)).collect()
}

/// A subject, its next version, whether that is signed, and a rollback to make instead.
type Write = (u8, Value, bool, Option<Index>);

fn writes() -> impl Strategy<Value = Vec<Write>> {
    vec((1..=10_u8, descriptor(), any::<bool>(), option::weighted(0.25, any::<Index>())), 20)
}

/// Makes every write, so that no generated case is passed over in silence.
fn write(
    registry: &Replica,
    histories: &mut Histories,
    (number, mut members, is_signed, back): Write,
) {
    let known = histories.iter().position(|known| known.number == number);
    let history = known.map_or(&[][..], |index| &histories[index].history);
    let version = if let Some(back) = back.filter(|_| !history.is_empty()) {
        back.get(history).clone()
    } else {
        members["agent_version"] = (history.len() + 1).to_string().into();
        let (mut bytes, options) = (bound(&key(number), &members), Options::new());
        if is_signed {
            bytes = sign(&bytes, &key(number), None, &options).unwrap().bytes().into();
        }
        Conforming::check(bytes, &options).unwrap()
    };
    let answer = registry.put(&key(number), version.bytes(), registry.length(&key(number)) + 1);
    let is_barred = known.is_some_and(|at| histories[at].is_revoked || histories[at].is_taken_down);
    assert_eq!(answer.target(), if is_barred { "410" } else { "200" });
    match known {
        Some(_) if is_barred => {}
        Some(index) => histories[index].history.push(version),
        None => histories.push(Agent { number, history: vec![version], ..Agent::default() }),
    }
}

fn expected(histories: &Histories, required: &Value) -> Vec<Value> {
    let options = Options::new();
    let requirements =
        Requirements::parse(None, required.to_string().as_bytes(), &options).unwrap();
    let names_a_kind = ["accepts", "produces"].iter().any(|side| required[side][0].is_string());
    let hides_open_ended =
        names_a_kind && required["offering"].is_null() && required["max_scope"] != "open-ended";
    let result = |current: &Conforming| {
        let any = Wanted::default().allow_unsigned(true);
        let opened = any.open(None, current.bytes(), Origin::Network, &options).unwrap();
        let decision = meets(&opened, &requirements, None, Timestamp::now());
        let mut offerings = decision.answer.filter(|_| decision.report.ok())?.offerings;
        let scope = |id: &str| current.descriptor().offering(id).unwrap().1.effective_scope();
        offerings.retain(|id| !hides_open_ended || scope(id).as_str() != "open-ended");
        Some(json!([current.digest().to_hex(), offerings]))
    };
    in_search(histories).filter_map(|agent| result(agent.history.last()?)).collect()
}

fn in_search(histories: &Histories) -> impl Iterator<Item = &Agent> {
    histories.iter().filter(|agent| !(agent.is_retired || agent.is_revoked || agent.is_taken_down))
}

#[test]
fn through_replacements_rollbacks_and_notices() {
    // The members that alone found some agents and not all.
    let telling = RefCell::new(BTreeSet::new());
    let config =
        Config { cases: 12, max_shrink_iters: 50, failure_persistence: None, ..Config::default() };
    let rounds = vec((writes(), notices(), requirements(), filters()), 2);
    let outcome = TestRunner::new(config).run(&rounds, |rounds| {
        let (database, mut histories) = (Database::empty(), Histories::new());
        let registry = Replica::start(&database);
        for (writes, notices, all_required, all_filters) in rounds {
            for one in writes {
                write(&registry, &mut histories, one);
            }
            for (which, notice) in notices {
                give_notice(&registry, &database, which.get_mut(&mut histories), notice);
            }
            for filters in all_filters {
                let query = Serializer::new(String::new()).extend_pairs(&filters).finish();
                let results = registry.search(&format!("{query}&limit=4"), None);
                let found =
                    results.iter().map(|it| json!([it["digest"], it["offerings"]]).to_string());
                let accepted = accepted(&histories, &filters);
                prop_assert_eq!(&found.collect::<BTreeSet<_>>(), &accepted, "{}", query);
                let total = registry.get(&format!("/v1/search?{query}")).json()["total"].clone();
                prop_assert_eq!((total, results.len()), (json!(accepted.len()), accepted.len()));
            }
            for required in all_required {
                let results = registry.search("limit=4", Some(&required));
                let found: Vec<_> =
                    results.iter().map(|it| json!([it["digest"], it["offerings"]])).collect();
                prop_assert_eq!(&found, &expected(&histories, &required), "{}", required);
                let members = required.as_object().unwrap();
                if (1..in_search(&histories).count()).contains(&found.len()) && members.len() == 1 {
                    telling.borrow_mut().extend(members.keys().cloned());
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();

    let schema: Value = serde_json::from_str(&Requirements::schema()).unwrap();
    let telling = telling.into_inner();
    let members = schema["properties"].as_object().unwrap().keys();
    let untried: Vec<_> = members.filter(|name| !telling.contains(*name)).collect();
    assert!(untried.is_empty(), "the generated cases told nothing of {untried:?}");
}
