//! One round of `cargo xtask bench check`: the mean time for a document, in nanoseconds.
//!
//! The arguments are `ours` or `floor`, and a file of signed Descriptors with a NUL between them.

use std::{env, error::Error, fs, hint::black_box, time::Instant};

use agent_descriptor_checker::{
    Options, SignatureState, check,
    json::{Digest, parse},
    signing::{DESCRIPTOR_STATEMENT, PublicKey, Signature, signed_bytes},
};

/// What the floor is handed for free.
fn prepared(bytes: &[u8]) -> Option<(PublicKey, Vec<u8>, Signature)> {
    let root = parse(bytes).ok()?;
    let entry = root.items("signatures").first()?;
    Some((
        entry.text("by")?.parse().ok()?,
        signed_bytes(root.as_object()?, DESCRIPTOR_STATEMENT),
        entry.text("sig")?.parse().ok()?,
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [subject, path, ..] = &arguments[..] else {
        eprintln!("Run this through `cargo xtask bench check`.");
        return Ok(());
    };
    let file = fs::read(path)?;
    let documents: Vec<_> = file
        .split(|byte| *byte == 0)
        .map(|bytes| Some((bytes, prepared(bytes)?)))
        .collect::<Option<_>>()
        .ok_or("a document is not signed")?;
    let options = Options::new();

    let started = Instant::now();
    let all_hold = documents.iter().all(|(bytes, (key, message, signature))| {
        if subject == "floor" {
            black_box(Digest::of(bytes));
            key.verifies(message, signature)
        } else {
            let report = check(bytes, &options);
            report.ok() && report.signature == Some(SignatureState::Verified)
        }
    });
    println!("{}", started.elapsed().as_nanos() / documents.len() as u128);
    if all_hold { Ok(()) } else { Err("a document did not pass".into()) }
}
