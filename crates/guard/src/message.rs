//! Reads an A2A message, in the layouts of 1.0 and 0.3 and in both spellings of Protocol Buffers' JSON.

use agent_descriptor_checker::{
    json::{Node, Value},
    kinds::MediaType,
};

use crate::refusal::{Code, Fault};

const OFFERING_EXTENSION: &str = "https://agentmessaging.ai/extensions/offering/v1";

/// The spellings of a part's members.
const BYTES: [&str; 4] = ["raw", "bytes", "fileWithBytes", "file_with_bytes"];
const URLS: [&str; 4] = ["url", "uri", "fileWithUri", "file_with_uri"];
const MEDIA_TYPES: [&str; 4] = ["mediaType", "media_type", "mimeType", "mime_type"];

/// The most files and data parts of one message.
const MOST_PARTS: usize = 256;

#[derive(Clone, Debug)]
pub(crate) enum Content<'n> {
    Text(&'n str, Option<MediaType>),
    Bytes(u64, Option<MediaType>),
    Url(&'n str, Option<MediaType>),
    Data(&'n Node<'n>),
}

#[derive(Clone, Debug)]
pub(crate) struct Part<'n> {
    /// The input that it says it is for.
    pub(crate) input: Option<&'n str>,
    pub(crate) content: Content<'n>,
}

#[derive(Debug)]
pub(crate) struct Message<'n> {
    pub(crate) offering: Option<&'n str>,
    pub(crate) parts: Vec<Part<'n>>,
    /// Whether earlier messages may have brought inputs.
    pub(crate) goes_on: bool,
}

impl<'n> Message<'n> {
    /// `None` if there is no message, which the agent's own library refuses.
    pub(crate) fn of(params: &'n Node<'n>) -> Option<Result<Self, Fault>> {
        let messages =
            || ["message", "request"].into_iter().filter_map(|member| params.get(member));
        messages().next()?;
        let mut names =
            messages().chain([params]).filter_map(|it| it.get("metadata")).flat_map(|metadata| {
                let by_extension =
                    metadata.get(OFFERING_EXTENSION).and_then(|it| it.text("offering"));
                [by_extension, metadata.text("agentmesh.offering"), metadata.text("offering")]
                    .into_iter()
                    .flatten()
            });
        let offering = names.next();
        if names.any(|other| Some(other) != offering) {
            return Some(Err(Fault::new(
                Code::OfferingUnclear,
                "the message names two offerings; name one",
            )));
        }
        let all = messages()
            .flat_map(|message| message.items("parts").iter().chain(message.items("content")));
        if let Some(member) = all.clone().find_map(mistyped) {
            let words = format_args!("a part's `{member}` must be a string");
            return Some(Err(Fault::new(Code::Invalid, words)));
        }
        let parts: Vec<_> = all.flat_map(contents).collect();
        if parts.iter().filter(|part| !matches!(part.content, Content::Text(..))).count()
            > MOST_PARTS
        {
            let words = format_args!("the message has more than {MOST_PARTS} files and data parts");
            return Some(Err(Fault::new(Code::TooLarge, words)));
        }
        let has = |ids: [&str; 2]| {
            messages().any(|it| first_text(it, &ids).is_some_and(|id| !id.is_empty()))
        };
        let goes_on =
            has(["taskId", "task_id"]) || offering.is_none() && has(["contextId", "context_id"]);
        Some(Ok(Self { offering, parts, goes_on }))
    }
}

fn first_text<'n>(node: &'n Node<'n>, members: &[&str]) -> Option<&'n str> {
    members.iter().find_map(|member| node.text(member))
}

/// A member for content that is no string. Some libraries turn it into one, which the guard would not have seen.
fn mistyped(part: &Node<'_>) -> Option<&'static str> {
    let is_mistyped = |member: &&str| {
        let mut values = [part].into_iter().chain(part.get("file")).filter_map(|it| it.get(member));
        values.any(|node| node.as_str().is_none() && !matches!(node.value(), Value::Null))
    };
    ["text"].into_iter().chain(BYTES).chain(URLS).chain(MEDIA_TYPES).find(is_mistyped)
}

/// Base64 holds three bytes in four characters.
pub(crate) fn decoded_size(base64: &str) -> u64 {
    base64.bytes().filter(|it| *it != b'=' && !it.is_ascii_whitespace()).count() as u64 * 3 / 4
}

/// A part has one content. Libraries differ in which they take of several, so each counts.
fn contents<'n>(part: &'n Node<'n>) -> impl Iterator<Item = Part<'n>> {
    let file = part.get("file").unwrap_or(part);
    let media_type = first_text(file, &MEDIA_TYPES);
    let media_type = || media_type.and_then(|text| text.parse::<MediaType>().ok());
    let texts = |members: [&'static str; 4]| {
        members
            .into_iter()
            .filter_map(move |member| part.text(member).or_else(|| file.text(member)))
    };
    let mut all = Vec::from_iter(part.text("text").map(|text| Content::Text(text, media_type())));
    all.extend(texts(BYTES).map(|it| Content::Bytes(decoded_size(it), media_type())));
    all.extend(texts(URLS).map(|url| Content::Url(url, media_type())));
    all.extend(part.get("data").map(Content::Data));
    let input = part.get("metadata").and_then(|metadata| metadata.text("input"));
    all.into_iter().map(move |content| Part { input, content })
}
