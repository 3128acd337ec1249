//! A running registry, as its routes show it.

use std::{
    io::{self, BufReader},
    net::TcpStream,
};

use agent_descriptor_checker::{json::Digest, signing::SecretKey};
use serde_json::Value;

use crate::http::{Message, connect, request};

pub struct Endpoint {
    pub origin: String,
}

impl Endpoint {
    pub fn get(&self, path: &str) -> Message {
        request(&self.origin, &format!("GET {path}"), &[], b"").unwrap()
    }

    pub fn get_with(&self, path: &str, name: &str, value: &str) -> Message {
        request(&self.origin, &format!("GET {path}"), &[(name, value)], b"").unwrap()
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Message {
        request(&self.origin, &format!("POST {path}"), &[], body).unwrap()
    }

    /// The results of a search over all its pages. With a body it is a search by requirements.
    #[track_caller]
    pub fn search(&self, query: &str, requirements: Option<&Value>) -> Vec<Value> {
        let (mut results, mut after) = (Vec::new(), String::new());
        loop {
            let path = format!("/v1/search?{query}{after}");
            let answer = match requirements {
                Some(requirements) => self.post(&path, requirements.to_string().as_bytes()),
                None => self.get(&path),
            };
            let page = answer.json();
            assert_eq!(answer.target(), "200", "{page}");
            results.extend(page["results"].as_array().unwrap().clone());
            let Some(next) = page["next"].as_str() else { return results };
            after = format!("&after={next}");
        }
    }

    /// An event stream whose head has been read.
    pub fn subscribe(&self, headers: &[(&str, &str)]) -> BufReader<TcpStream> {
        self.subscribe_at("/v1/events", headers)
    }

    pub fn subscribe_at(&self, path: &str, headers: &[(&str, &str)]) -> BufReader<TcpStream> {
        let mut stream = connect(&self.origin, &format!("GET {path}"), headers, b"").unwrap();
        assert_eq!(Message::read_head(&mut stream).unwrap().target(), "200");
        stream
    }

    /// The value of one series, such as `shed_total{limit="rate"}`.
    pub fn metric(&self, series: &str) -> u64 {
        let text = String::from_utf8(self.get("/metrics").body).unwrap();
        let start = format!("registry_{series} ");
        text.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }

    /// Sends a write, and returns the connection on which its answer will come.
    pub fn begin_put(&self, key: &SecretKey, bytes: &[u8], sequence: u64) -> BufReader<TcpStream> {
        let (proof, sequence) = (proof(key, &self.origin, bytes, sequence), sequence.to_string());
        let headers = [("authorization", &*proof), ("x-descriptor-sequence", &sequence)];
        let line = format!("PUT /v1/agents/{}/descriptor", key.public_key());
        connect(&self.origin, &line, &headers, bytes).unwrap()
    }

    pub fn by_digest(&self, bytes: &[u8]) -> Message {
        self.get(&format!("/v1/descriptors/{}", Digest::of(bytes).to_hex()))
    }

    pub fn length(&self, key: &SecretKey) -> u64 {
        self.get(&format!("/v1/agents/{}/history", key.public_key())).json()["length"]
            .as_u64()
            .unwrap_or(0)
    }

    pub fn put(&self, key: &SecretKey, bytes: &[u8], sequence: u64) -> Message {
        put(&self.origin, key, bytes, sequence, &proof(key, &self.origin, bytes, sequence)).unwrap()
    }

    /// `what` is `listing` or `revocation`.
    pub fn send(&self, what: &str, key: &SecretKey, bytes: &[u8]) -> Message {
        request(&self.origin, &format!("PUT /v1/agents/{}/{what}", key.public_key()), &[], bytes)
            .unwrap()
    }

    /// One of an agent's routes.
    pub fn of(&self, key: &SecretKey, route: &str) -> Message {
        self.get(&format!("/v1/agents/{}/{route}", key.public_key()))
    }

    #[track_caller]
    pub fn publish(&self, key: &SecretKey, bytes: &[u8]) {
        assert_eq!(self.put(key, bytes, self.length(key) + 1).target(), "200");
    }
}

/// Written out here, so that the tests hold the wire format.
pub fn proof(key: &SecretKey, origin: &str, bytes: &[u8], sequence: u64) -> String {
    let message = format!(
        "descriptor-put-v1\n{origin}\n{}\n{}\n{sequence}",
        key.public_key(),
        Digest::of(bytes).to_hex()
    );
    format!("Descriptor {}", key.sign(message.as_bytes()).to_base64())
}

pub fn put(
    origin: &str,
    subject: &SecretKey,
    bytes: &[u8],
    sequence: u64,
    authorization: &str,
) -> io::Result<Message> {
    let headers =
        [("authorization", authorization), ("x-descriptor-sequence", &sequence.to_string())];
    request(origin, &format!("PUT /v1/agents/{}/descriptor", subject.public_key()), &headers, bytes)
}

/// A refusal's status and the limit that it names, such as `429 rate`.
pub fn exceeded(answer: &Message) -> String {
    format!("{} {}", answer.target(), answer.json()["limit"].as_str().unwrap())
}
