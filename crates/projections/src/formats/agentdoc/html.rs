//! Draws the outline as one self-contained page. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::outline::{Entry, Group, Outline, Row, Style, apart_from_silence, visible};
use crate::address::exact_web_url;

/// The page's style sheet, which a registry's own pages share.
pub const PAGE_STYLE: &str = include_str!("page.css");

/// `banner` is HTML, and goes above the page's own header.
pub(super) fn render(outline: &Outline, banner: &str) -> String {
    let anchor = |title: &str| title.to_lowercase().replace(' ', "-");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="description" content=(visible(&outline.lead));
                title { (visible(&outline.title)) }
                style { (PreEscaped(PAGE_STYLE)) }
            }
            body {
                @if let Some(retired) = &outline.retired { p.alert role="alert" dir="auto" { (visible(retired)) } }
                (PreEscaped(banner))
                header {
                    p.kicker { "AgentDoc" }
                    h1 dir="auto" { (visible(&outline.title)) }
                    p.lead dir="auto" { (visible(&outline.lead)) }
                    @if let Some(does) = &outline.in_full {
                        details { summary { "What it does, in full" } p dir="auto" { (visible(does)) } }
                    }
                    div.glance { (rows(&outline.at_a_glance)) }
                    @if !outline.alerts.is_empty() {
                        ul.alert role="note" { @for alert in &outline.alerts { li dir="auto" { (visible(alert)) } } }
                    }
                    p.notice { (outline.notice) }
                    nav aria-label="Sections" {
                        @for section in &outline.sections { a href={ "#" (anchor(section.title)) } { (section.title) } }
                    }
                }
                main {
                    @for section in &outline.sections {
                        section id=(anchor(section.title)) {
                            div.heading {
                                h2 { (section.title) }
                                @if let Some(from) = &section.from { p.from { "self-declared, from: " (from) } }
                            }
                            @for one in &section.groups { (group(one)) }
                            (rows(&section.rows))
                        }
                    }
                }
                footer { (outline.footer) }
            }
        }
    };
    page.into_string() + "\n"
}

fn group(group: &Group) -> Markup {
    html! {
        article {
            h3 dir="auto" { (visible(&group.title)) }
            @if let Some(lead) = &group.lead { p dir="auto" { (visible(lead)) } }
            @for alert in &group.alerts { p.alert role="note" { (visible(alert)) } }
            (rows(&group.rows))
        }
    }
}

fn rows(rows: &[Row]) -> Markup {
    let (rows, silence) = apart_from_silence(rows);
    html! {
        @if !rows.is_empty() {
            dl {
                @for row in rows {
                    div {
                        dt { (row.label) }
                        @for one in &row.entries { dd { (entry(one)) } }
                    }
                }
            }
        }
        @if let Some(silence) = silence { p.silent { (silence) } }
    }
}

fn entry(entry: &Entry) -> Markup {
    let text = visible(&entry.text);
    html! {
        @match (entry.style, href(entry.style, &text)) {
            (_, Some(href)) => a href=(href) rel="nofollow noopener noreferrer" { (text) },
            (Style::Code, _) => code { (text) },
            (Style::Snippet, _) => pre.snippet { code { (text) } },
            _ => bdi { (text) },
        }
        @if let Some(caution) = &entry.caution { " " strong.caution { (visible(caution)) } }
        @if !entry.details.is_empty() { " " small { (visible(&entry.details.join(" · "))) } }
        @if !entry.choices.is_empty() { ul { @for choice in &entry.choices { li { (self::entry(choice)) } } } }
    }
}

/// A link is only ever `http`, `https` or `mailto`, and a `mailto` sets nothing but the address.
fn href(style: Style, text: &str) -> Option<String> {
    if style != Style::Link {
        return None;
    }
    let address = text.strip_prefix("mailto:").unwrap_or(text);
    let is_plain = |part: &str| {
        !part.is_empty()
            && part.bytes().all(|it| it.is_ascii_alphanumeric() || b".-_+".contains(&it))
    };
    match address.split_once('@') {
        Some((name, host)) if is_plain(name) && is_plain(host) => Some(format!("mailto:{address}")),
        _ => exact_web_url(text).map(|_| text.to_owned()),
    }
}
