//! PostgreSQL's password file and service file.

use std::{fs, path::Path};

/// The text of a password file. One that others can read is ignored, as by every client.
pub(super) fn read_private(file: &Path) -> Option<String> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        const GROUP_AND_OTHERS: u32 = 0o077;
        if fs::metadata(file).ok()?.permissions().mode() & GROUP_AND_OTHERS != 0 {
            return None;
        }
    }
    fs::read_to_string(file).ok()
}

/// The password on the first line whose host, port, database and user match.
pub(super) fn password(file: &str, wanted: [&str; 4]) -> Option<String> {
    file.lines().filter(|line| !line.starts_with('#')).map(fields).find_map(|fields| {
        let password = fields.get(wanted.len())?;
        let matches = |(field, wanted): (&String, &str)| field == "*" || field == wanted;
        fields.iter().zip(wanted).all(matches).then(|| password.clone())
    })
}

/// Colons part the fields, and a backslash makes the next character plain.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or(character)),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

/// The settings under `[name]`, if there is such a section.
pub(super) fn service(file: &str, name: &str) -> Option<Vec<(String, String)>> {
    let mut lines = file.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    lines.find(|line| *line == format!("[{name}]"))?;
    let settings =
        lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    Some(settings.map(|(keyword, value)| (keyword.trim().into(), value.trim().into())).collect())
}
