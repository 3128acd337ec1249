//! `pin check` of 100 pins beside one, against a site that answers after 50 ms.

use std::{process::Command, thread, time::Duration};

use serde_json::json;
use testkit::{
    documents::listing,
    mock::{Mock, Reply},
};

use super::{
    documents::{key, signed, small},
    measure::{alternate, binary, timed},
};
use crate::interop::{command, folders};

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, folder) = (binary()?, folders::scratch("bench/pins")?);
    let mut files = Vec::new();
    for number in 0..100 {
        let descriptor = signed(&small()?, &key(number)?)?.to_pretty().into_bytes();
        let endpoints =
            json!({"endpoints": [{"protocol": "mcp", "url": "https://mail.example/mcp"}]});
        files.push((
            format!("/{number}/.well-known/agent-listing.json"),
            listing(&key(number)?, 1, &descriptor, &endpoints),
        ));
        files.push((format!("/{number}/.well-known/agent-descriptor.json"), descriptor));
    }
    let site = Mock::start(move |request, _| {
        thread::sleep(Duration::from_millis(50));
        let file = files.iter().find(|(path, _)| path == request.target());
        file.map_or(Reply::text(404, ""), |(_, bytes)| Reply::text(200, bytes.clone()))
    });
    let pin = |line: &str| {
        let mut pin = Command::new(&binary);
        pin.current_dir(&folder).args(["--allow-private", "pin"]).args(line.split(' '));
        pin
    };
    command::run(&mut pin(&format!("add 0 {}/0 --lock one.lock", site.origin)))?;
    for number in 0..100 {
        command::run(&mut pin(&format!("add {number} {}/{number}", site.origin)))?;
    }
    let [one, all] =
        alternate(7, |subject| timed(&mut pin(["check --lock one.lock", "check"][subject]), 0))?;
    println!("  100 pins take {:.1} times as long as one ({:.0} ms)", all / one, one * 1000.0);
    Ok(())
}
