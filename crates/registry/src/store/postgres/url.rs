//! Splits a connection URL into its settings, as `psql` does.

use percent_encoding::percent_decode_str;

/// Each keyword with its value, a later one replacing an earlier. No error quotes the URL.
pub(super) fn settings(url: &str) -> Result<Vec<(String, String)>, &'static str> {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    // A password may hold a bare `/` or `?`, but an `@` in a parameter's value ends no password.
    let has_parameter = |text: &str| {
        text.split_once('?').is_some_and(|(start, query)| {
            query.contains('=') && (start.contains('/') || !start.contains(':'))
        })
    };
    let (login, rest) =
        rest.split_once('@').filter(|(login, _)| !has_parameter(login)).unwrap_or(("", rest));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (addresses, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = addresses.split(',').map(host_and_port).unzip();
    let hosts = hosts.join(",");
    let ports = if ports.concat().is_empty() { String::new() } else { ports.join(",") };

    let mut settings = vec![
        ("user", user),
        ("password", password),
        ("host", &hosts),
        ("port", &ports),
        ("dbname", database),
    ];
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        settings.push(parameter.split_once('=').ok_or("a parameter of its URL has no `=`")?);
    }
    let given = settings.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(keyword, value)| Ok((decode(keyword)?, decode(value)?))).collect()
}

fn host_and_port(address: &str) -> (&str, &str) {
    match address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => address.split_once(':').unwrap_or((address, "")),
    }
}

fn decode(text: &str) -> Result<String, &'static str> {
    let decoded = percent_decode_str(text).decode_utf8();
    decoded.map(Into::into).map_err(|_| "its URL has an escape that is not UTF-8")
}
