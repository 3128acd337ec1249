//! Requirements, a request, layers, a deployment or the words of a search are used, or refused at a place inside them.
#![no_main]

mod places;

use std::sync::LazyLock;

use agent_descriptor_caller::{
    Job, Layers, Request, Requirements, Search, meets, parse_data_use, preflight_request, resolve,
};
use agent_descriptor_checker::{Conforming, Options, Report, model::Timestamp};
use agent_descriptor_projections::Deployment;

static AGENTS: LazyLock<[Conforming; 2]> = LazyLock::new(|| {
    let drafts = [
        &include_bytes!("../../../docs/examples/tickets.json")[..],
        include_bytes!("../../../docs/examples/clause-reviewer.json"),
    ];
    drafts.map(|draft| Conforming::check(draft, &Options::new()).unwrap())
});

type Parser<T> = fn(Option<&str>, &[u8], &Options) -> Result<T, Report>;

fn read<T>(bytes: &[u8], parse: Parser<T>) -> Option<T> {
    let refused = |refusal: &Report| {
        assert!(!refusal.ok());
        places::assert_inside(&refusal.findings, bytes);
    };
    parse(None, bytes, &Options::new()).inspect_err(refused).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let now = Timestamp::UNIX_EPOCH;
    read(bytes, Deployment::parse);
    read(bytes, parse_data_use);
    let (requirements, request) = (read(bytes, Requirements::parse), read(bytes, Request::parse));
    let mut job = Job::default();
    job.layers = read(bytes, Layers::parse).unwrap_or_default();
    let search = Search::default().with("q", &String::from_utf8_lossy(bytes));
    for agent in AGENTS.iter() {
        let reports = [
            requirements.as_ref().map(|wanted| meets(agent, wanted, None, now).report),
            request.as_ref().map(|request| preflight_request(agent, request).report),
            Some(resolve(agent, &job).report),
        ];
        serde_json::to_string(&reports).unwrap();
        if let Ok(search) = &search {
            search.matches(agent, now);
        }
    }
});
