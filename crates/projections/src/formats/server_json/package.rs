//! The command that would start a package. It is only ever shown.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::render::is_hidden;

use crate::discovery::{
    leads::Package,
    server::remotes::{filled, public_value},
    version,
};

/// The first package that a command starts over stdio, or else the first of all.
pub(super) fn best(root: &Node<'_>) -> Option<Package> {
    let packages = root.items("packages").iter().filter_map(read);
    packages.min_by_key(|package| (!package.is_stdio, package.command.is_none()))
}

/// A member by today's name, or by one that an earlier schema gave it.
fn member<'n>(owner: &'n Node<'n>, names: &[&str]) -> Option<&'n Node<'n>> {
    names.iter().find_map(|name| owner.get(name))
}

fn items<'n>(owner: &'n Node<'n>, names: &[&str]) -> &'n [Node<'n>] {
    member(owner, names).and_then(Node::as_array).unwrap_or_default()
}

fn is_required(input: &Node<'_>) -> bool {
    member(input, &["isRequired", "is_required"]).and_then(Node::as_bool) == Some(true)
}

fn read(package: &Node<'_>) -> Option<Package> {
    let identifier = member(package, &["identifier", "name"])?.as_str()?;
    let variables = items(package, &["environmentVariables", "environment_variables"]).iter();
    let variables = variables.filter(|it| is_required(it)).filter_map(|it| it.text("name"));
    let variables: Vec<_> = variables.map(str::to_owned).collect();
    let transport = package.get("transport").and_then(|transport| transport.text("type"));
    Some(Package {
        identifier: identifier.into(),
        command: command(package, identifier, &variables),
        is_stdio: transport.is_none_or(|transport| transport == "stdio"),
        variables,
    })
}

/// The program is always one of ours to name. `runtimeHint` could name any.
fn command(package: &Node<'_>, identifier: &str, variables: &[String]) -> Option<Vec<String>> {
    let release = package.text("version").filter(|text| version::fault(text).is_none());
    let pinned = |mark| release.map_or(identifier.into(), |it| format!("{identifier}{mark}{it}"));
    let has_a_tag = identifier.rsplit('/').next().is_some_and(|image| image.contains([':', '@']));
    let registry =
        member(package, &["registryType", "registry_type", "registry_name"])?.as_str()?;
    let (program, name): (&[&str], _) = match registry {
        "npm" => (&["npx", "-y"], pinned('@')),
        "pypi" => (&["uvx"], pinned('@')),
        "nuget" => (&["dnx", "--yes"], pinned('@')),
        "oci" | "docker" => (
            &["docker", "run", "-i", "--rm"],
            if has_a_tag { identifier.into() } else { pinned(':') },
        ),
        _ => return None,
    };
    let mut words: Vec<_> = program.iter().map(|word| (*word).to_owned()).collect();
    if program[0] == "docker" {
        words.extend(variables.iter().flat_map(|name| ["-e".into(), name.clone()]));
    }
    words.extend(
        items(package, &["runtimeArguments", "runtime_arguments"]).iter().flat_map(argument),
    );
    words.push(name);
    words.extend(
        items(package, &["packageArguments", "package_arguments"]).iter().flat_map(argument),
    );
    let is_a_name = !identifier.is_empty() && !identifier.starts_with('-');
    let is_plain = |word: &String| !word.contains(|it: char| it.is_control() || is_hidden(it));
    (is_a_name && words.iter().all(is_plain)).then_some(words)
}

/// The words of one argument. An optional one that has no settled value has none.
fn argument(input: &Node<'_>) -> Vec<String> {
    let flag = input.text("name").filter(|_| input.text("type") == Some("named"));
    let value = public_value(input).map(|template| filled(template, input));
    let value = match value {
        Some((value, open)) if open.is_empty() => value,
        _ if !is_required(input) => return Vec::new(),
        Some((template, _)) => template.replace('{', "<").replace('}', ">"),
        None => {
            let hint = member(input, &["valueHint", "value_hint"]).and_then(Node::as_str);
            format!("<{}>", hint.unwrap_or("value"))
        }
    };
    flag.map(str::to_owned).into_iter().chain([value]).collect()
}
