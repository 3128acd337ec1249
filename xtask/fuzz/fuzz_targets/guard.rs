//! Any body passes, or gets a refusal that is JSON.
#![no_main]

use std::sync::LazyLock;

use agent_descriptor_checker::{Options, model::Timestamp, sign, signing::SecretKey};
use agent_descriptor_guard::{Guard, Request, Settings, Verdict};

static GUARDS: LazyLock<[Guard; 2]> = LazyLock::new(|| {
    let drafts = [
        &include_bytes!("../../../docs/examples/tickets.json")[..],
        include_bytes!("../../../docs/examples/clause-reviewer.json"),
    ];
    let mut settings = Settings::default();
    settings.paths = Some(vec!["*".into()]);
    drafts.map(|draft| {
        let signed = sign(draft, &SecretKey::from_bytes(&[1; 32]), None, &Options::new()).unwrap();
        let file = ("/.well-known/agent-descriptor.json".into(), signed.bytes().to_vec());
        Guard::new(&[file], &settings, Timestamp::UNIX_EPOCH).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for guard in GUARDS.iter() {
        for (path, content_encoding) in [("/rpc", ""), ("/message:send", ""), ("/rpc", "gzip")] {
            let request = Request { path, content_encoding, body, ..Request::default() };
            if let Verdict::Refuse(refusal) = guard.judge(&request, None, Timestamp::UNIX_EPOCH) {
                serde_json::from_str::<serde_json::Value>(&refusal.body).unwrap();
            }
        }
    }
});
