//! The list of commands in `--help`, in groups by who needs them.

use std::fmt::Write;

use clap::Command;

/// Each group's first command, and its heading. A group runs up to the next one's first command.
const GROUPS: [(&str, &str); 5] = [
    ("init", "Describe and publish your agent"),
    ("search", "Find and call someone else's agent"),
    ("serve", "Run a registry"),
    ("sign", "Work on one document at a time"),
    ("conformance", "Reference and other implementations"),
];

/// clap lists all commands under one heading, so the list is written into its template.
pub(crate) fn grouped(program: Command) -> Command {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for command in program.get_subcommands() {
        let name = command.get_name();
        if let Some((_, heading)) = GROUPS.iter().find(|(first, _)| *first == name) {
            let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        }
        let about = command.get_about().unwrap_or_default();
        let _ = writeln!(template, "  {literal}{name:12}{literal:#} {about}");
    }
    let _ = write!(
        template,
        "\n{header}Options of every command:{header:#}\n{{options}}{{after-help}}"
    );
    program.help_template(clap::builder::StyledStr::from(template))
}
