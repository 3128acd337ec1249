//! Files that are often given in place of a card, because they too have a name and a description.

use agent_descriptor_checker::json::Node;

/// Each sort of file, after the members that give it away.
const SORTS: [(&[&str], &str); 8] = [
    (&["entries"], "a catalog"),
    (&["serverInfo"], "an MCP server's card"),
    (&["mcpServers", "servers"], "an MCP client's list of servers"),
    (&["packages", "remotes"], "an MCP server's card or `server.json`"),
    (&["openapi", "swagger"], "an OpenAPI document"),
    (&["require", "autoload"], "a Composer package's `composer.json`"),
    (&["manifest_version"], "an extension's manifest"),
    (
        &["dependencies", "devDependencies", "scripts", "main", "bin", "exports", "engines"],
        "an npm package's `package.json`",
    ),
];

/// What the file is, if it is one of these.
pub(crate) fn sort_of(root: &Node<'_>) -> Option<&'static str> {
    let has_any = |names: &[&str]| names.iter().any(|name| root.get(name).is_some());
    let is_a_card = has_any(&["skills", "supportedInterfaces", "defaultInputModes"]);
    // An OpenAPI document has `servers` too.
    let found = SORTS.iter().rev().find(|(marks, _)| !is_a_card && has_any(marks));
    found.map(|(_, sort)| *sort)
}
