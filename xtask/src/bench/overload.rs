//! Memory, and the latency of cheap reads, while clients ask for the costliest work at the default limits.

use std::{
    collections::BTreeMap,
    io::Write,
    net::TcpStream,
    path::Path,
    process::Command,
    sync::{Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use agent_descriptor_checker::{json::Digest, signing::SecretKey};
use anyhow::{Context, ensure};
use serde_json::json;
use testkit::{
    documents::{bound, crowded, padded, version},
    endpoint::{Endpoint, proof, put},
    http::{Message, connect, request},
};

use super::{
    documents::key,
    measure::{binary, peak_megabytes},
};
use crate::interop::{daemon::Daemon, folders};

const DURATION: Duration = Duration::from_secs(15);

/// A client's pause between requests. It leaves the server most of the cores.
const PAUSE: Duration = Duration::from_millis(100);

/// So many clients that each do one thing, again and again.
#[derive(Clone, Copy)]
enum Clients {
    /// Publish new versions of 1 MB with 30,000 offerings.
    Writing(usize),
    /// Publish 1 MB of nested lists, the most memory to parse, and keep its `agent_version`.
    Nesting(usize),
    /// Read the page of one such crowded version.
    ReadingOnePage(usize),
    /// Each read a page of their own that is just small enough to be rendered.
    ReadingManyPages(usize),
    /// Each ask for 1 MB of their own many times, and read nothing.
    NeverReading(usize),
    /// Search for what the crowded versions offer, on the page and through the API.
    Searching(usize),
    /// Have no key, and each send part of a body and then stall. Every second they start again.
    Stalling(usize),
    /// Publish new versions of so many bytes that are quick to check.
    Publishing(usize, usize),
}
use Clients::{
    Nesting, NeverReading, Publishing, ReadingManyPages, ReadingOnePage, Searching, Stalling,
    Writing,
};

const LOADS: [(&str, &[Clients]); 5] = [
    ("20 readers of one crowded page", &[ReadingOnePage(20)]),
    ("60 writers of crowded versions", &[Writing(60)]),
    (
        "those, 10 writers of nested lists, 30 readers of large pages and 100 that never read",
        &[ReadingOnePage(20), Writing(60), Nesting(10), ReadingManyPages(30), NeverReading(100)],
    ),
    ("60 writers of crowded versions, and 100 who search for them", &[Writing(60), Searching(100)]),
    (
        "300 stalled uploads, beside a writer of small versions and one of 500 KB",
        &[Stalling(300), Publishing(1, 0), Publishing(1, 500_000)],
    ),
];

/// One request, given how many came before it.
type Client<'a> = Box<dyn FnMut(u64) -> std::io::Result<Option<Message>> + Send + 'a>;

/// The same document for another subject.
fn for_subject(template: &str, key: &SecretKey) -> anyhow::Result<String> {
    let placeholder = self::key(0)?.public_key().to_string();
    Ok(template.replacen(&placeholder, &key.public_key().to_string(), 1))
}

/// `change` makes each next version's bytes from the first one's.
fn writer(
    registry: &Endpoint,
    key: SecretKey,
    first: String,
    change: fn(&str, u64) -> String,
) -> Client<'_> {
    let mut sequence = 1;
    Box::new(move |_| {
        let (bytes, origin) = (change(&first, sequence).into_bytes(), &registry.origin);
        let answer = put(origin, &key, &bytes, sequence, &proof(&key, origin, &bytes, sequence))?;
        sequence += u64::from(answer.target() == "200");
        Ok(Some(answer))
    })
}

fn page_reader<'a>(registry: &'a Endpoint, key: &SecretKey) -> Client<'a> {
    let line = format!("GET /v1/agents/{}/agentdoc", key.public_key());
    Box::new(move |asked| {
        let format = if asked % 2 == 0 { "html" } else { "json" };
        request(&registry.origin, &format!("{line}.{format}"), &[], b"").map(Some)
    })
}

fn searcher(registry: &Endpoint) -> Client<'_> {
    Box::new(move |asked| {
        let line = if asked % 2 == 0 { "GET /?q=sort" } else { "GET /v1/search?q=sort&limit=1000" };
        request(&registry.origin, line, &[], b"").map(Some)
    })
}

fn never_reader<'a>(registry: &'a Endpoint, key: &SecretKey) -> Client<'a> {
    let (line, mut held) = (format!("GET /v1/agents/{}/show", key.public_key()), None);
    Box::new(move |_| {
        if held.is_none() {
            let connection = held.insert(connect(&registry.origin, &line, &[], b"")?);
            connection
                .get_mut()
                .write_all(format!("{line} HTTP/1.1\r\n\r\n").repeat(8).as_bytes())?;
        }
        Ok(None)
    })
}

fn staller<'a>(registry: &'a Endpoint, key: &SecretKey, bytes: usize) -> Client<'a> {
    let (path, mut held) = (format!("/v1/agents/{}/descriptor", key.public_key()), None);
    Box::new(move |asked| {
        if asked % 10 == 0 {
            let address = registry.origin.trim_start_matches("http://");
            let stream = held.insert(TcpStream::connect(address)?);
            write!(stream, "PUT {path} HTTP/1.1\r\ncontent-length: 1000000\r\n\r\n")?;
            stream.write_all(&vec![b' '; bytes])?;
        }
        Ok(None)
    })
}

impl Clients {
    /// Stores what they need. Their subjects are numbered from `first`.
    fn prepare(self, registry: &Endpoint, first: usize) -> anyhow::Result<Vec<Client<'_>>> {
        let (count, template) = match self {
            Writing(count) | ReadingOnePage(count) => (count, crowded(&key(0)?, 1, 30_000)),
            Nesting(count) => {
                (count, bound(&key(0)?, &json!({"x": vec![json!([[[[[[[0]]]]]]]); 64_000]})))
            }
            ReadingManyPages(count) => (count, crowded(&key(0)?, 1, 5500)),
            Publishing(count, bytes) => (
                count,
                [bound(&key(0)?, &json!({"agent_version": "1"})), vec![b' '; bytes]].concat(),
            ),
            NeverReading(count) | Searching(count) | Stalling(count) => (count, Vec::new()),
        };
        let template = String::from_utf8(template)?;
        let client = |number| {
            let key = key(if matches!(self, ReadingOnePage(_)) { first } else { number })?;
            let document = for_subject(&template, &key)?;
            Ok(match self {
                Writing(_) | Publishing(..) => {
                    writer(registry, key, document, |first, sequence| {
                        first.replacen(
                            r#""agent_version":"1""#,
                            &format!(r#""agent_version":"{sequence}""#),
                            1,
                        )
                    })
                }
                Nesting(_) => writer(registry, key, document, |first, sequence| {
                    format!("{first}{}", " ".repeat(sequence.try_into().unwrap_or_default()))
                }),
                ReadingOnePage(_) | ReadingManyPages(_) => {
                    registry.publish(&key, document.as_bytes());
                    page_reader(registry, &key)
                }
                NeverReading(_) => {
                    registry.publish(&key, &padded(&key, 1, 1_000_000));
                    never_reader(registry, &key)
                }
                Searching(_) => searcher(registry),
                // Large bodies fill three quarters of the memory, and small ones the rest.
                Stalling(_) => {
                    staller(registry, &key, if number % 8 == 0 { 900_000 } else { 60_000 })
                }
            })
        };
        (first..first + count).map(client).collect()
    }
}

/// The milliseconds that each read took, by digest and by subject in turn, in rising order.
fn cheap_reads(registry: &Endpoint, key: &SecretKey, until: Instant) -> anyhow::Result<Vec<u128>> {
    let paths = [
        format!("/v1/descriptors/{}", Digest::of(&version(key, 1)).to_hex()),
        format!("/v1/agents/{}/descriptor", key.public_key()),
    ];
    let mut took = Vec::new();
    for path in paths.iter().cycle().take_while(|_| Instant::now() < until) {
        let started = Instant::now();
        ensure!(registry.get(path).target() == "200", "a cheap read was refused");
        took.push(started.elapsed().as_millis());
        thread::sleep(Duration::from_millis(10));
    }
    took.sort_unstable();
    Ok(took)
}

fn measure(binary: &Path, name: &str, load: &[Clients]) -> anyhow::Result<()> {
    let folder = folders::scratch("bench/overload")?;
    let daemon = Daemon::registry(Command::new(binary).current_dir(folder), &[])?;
    let (registry, bystander) = (Endpoint { origin: daemon.origin() }, key(0)?);
    registry.publish(&bystander, &version(&bystander, 1));
    let mut clients = Vec::new();
    for kind in load {
        clients.extend(kind.prepare(&registry, clients.len() + 1)?);
    }

    let (until, answers) = (Instant::now() + DURATION, Mutex::new(BTreeMap::<String, u32>::new()));
    let count = |outcome| {
        *answers.lock().unwrap_or_else(PoisonError::into_inner).entry(outcome).or_default() += 1;
    };
    let took = thread::scope(|scope| {
        for mut client in clients {
            scope.spawn(move || {
                for asked in (0..u64::MAX).take_while(|_| Instant::now() < until) {
                    if let Some(answer) = client(asked).transpose() {
                        count(answer.map_or_else(
                            |error| error.kind().to_string(),
                            |answer| outcome(&answer),
                        ));
                    }
                    thread::sleep(PAUSE);
                }
            });
        }
        cheap_reads(&registry, &bystander, until)
    })?;
    let peak = peak_megabytes(daemon.id()).context("the peak is unknown")?;
    let (median, longest) = (took[took.len() / 2], took[took.len() - 1]);
    println!(
        "  {name}: {peak} MB at most; cheap reads a median of {median} ms, and {longest} ms at most"
    );
    println!("    their answers: {:?}", answers.into_inner()?);
    Ok(())
}

fn outcome(answer: &Message) -> String {
    match answer.target() {
        "200" => "200".into(),
        status => format!("{status} {}", answer.json()["limit"].as_str().unwrap_or("refused")),
    }
}

pub(super) fn run() -> anyhow::Result<()> {
    let binary = binary()?;
    LOADS.iter().try_for_each(|(name, load)| measure(&binary, name, load))
}
