//! What an earlier release wrote or read opens whole.
//!
//! `tests/stored/` has a folder for each release that brought a format version, named by its commit. That
//! release's binary wrote the files, so they are never edited or made again. When a test here fails, mend
//! the product. The seeds and tokens there were made for these tests, and protect nothing.

mod formats;
mod project;
mod registry;
mod site;
mod support;

use agent_descriptor_checker::json::Digest;

use self::support::Sandbox;

/// The subject whose key is `throwaway.seed`.
const REVIEWER: &str = "UCNF5LI3BXVLQK2RUXHF5QJ5RWRYTUKQDODE6TTPCGXY6RF6U55MQS6A";
const SORTER: &str = "UATT4IYFP6POA4BTMEPCZAPUTZEGSJ6DZZSLY3UOAHELV27EWB7RILMP";
const PORTER: &str = "UAWZUEB75ASEPHH72R2IDORAUHP3SELSRWKUWEXPDMHJOX4YMH2YXYOV";

/// The clock of every command that wrote the files.
const NOW: &str = "--now 2027-01-01T00:00:00Z";

fn sandbox() -> Sandbox {
    Sandbox::of("8104a85")
}

fn descriptor(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    sandbox.read(&format!("descriptors/{name}.json"))
}

fn hex_digest(bytes: &[u8]) -> String {
    Digest::of(bytes).to_hex()
}

/// Signs a draft as the reviewer, into `signed.json`.
fn sign(sandbox: &Sandbox, draft: &str) -> Vec<u8> {
    let identity = "--key throwaway.seed --handle reviewer@clauses.example";
    sandbox.run(&format!("sign {draft} {identity} -o signed.json"), 0);
    sandbox.read("signed.json")
}

#[test]
fn the_key_file_signs_as_the_same_subject() {
    let sandbox = sandbox();
    sign(&sandbox, "next-draft.json");
    sandbox.run(&format!("verify signed.json --subject {REVIEWER}"), 0);
}
