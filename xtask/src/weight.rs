//! What each library brings into the build of someone who uses it alone.

use crate::{cargo, interop::command};

/// The packages of a crate's build, each with its features.
fn tree(name: &str, more: &[&str]) -> String {
    let package = format!("--package=agent-descriptor-{name}");
    let arguments =
        ["tree", "--locked", "--offline", "--edges=normal", "--prefix=none", "--format={p} {f}"];
    command::run(cargo().args(arguments).arg(package).args(more)).unwrap()
}

fn has(tree: &str, package: &str) -> bool {
    tree.lines().any(|line| line.split(' ').next() == Some(package))
}

#[test]
fn no_pure_crate_changes_how_serde_json_orders_members() {
    for name in
        ["signing", "checker", "caller", "projections", "pins", "guard", "assist", "operations"]
    {
        let tree = tree(name, &[]);
        assert!(has(&tree, "serde_json") && !tree.contains("preserve_order"), "{name}:\n{tree}");
    }
}

#[test]
fn heavy_packages_come_only_with_what_needs_them() {
    for (name, more, absent) in [
        ("caller", &[][..], "reqwest"),
        ("checker", &[], "annotate-snippets"),
        ("checker", &[], "rsa"),
        ("projections", &[], "ring"),
        ("registry", &["--no-default-features", "--features=sqlite"], "tokio-postgres"),
        ("registry", &["--no-default-features", "--features=postgres"], "rusqlite"),
    ] {
        assert!(!has(&tree(name, more), absent), "{name} brings {absent}");
    }
}
