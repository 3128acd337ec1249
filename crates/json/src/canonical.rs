//! RFC 8785, the JSON Canonicalization Scheme.

use std::cmp::Ordering;

use crate::{Member, Node, Object, Span, Value};

impl Node<'_> {
    /// The RFC 8785 form of this value.
    pub fn to_canonical(&self) -> String {
        let mut out = String::with_capacity(self.span.range().len());
        write_node(self, &mut Vec::new(), &mut out);
        out
    }
}

impl<'a> Object<'a> {
    /// Appends the RFC 8785 form of this object as it would be without one member. Signatures and
    /// digests that live inside the object they cover are computed over this.
    #[doc(hidden)]
    pub fn write_canonical_without(&self, name: &str, out: &mut String) {
        // The canonical form is rarely longer than the source.
        if let (Some(first), Some(last)) = (self.members.first(), self.members.last()) {
            out.reserve(last.value.span.end().saturating_sub(first.name_span.start()));
        }
        write_object(self, Some(name), &mut Vec::new(), out);
    }

    /// Appends the members to `list`, in canonical order.
    pub(crate) fn add_in_order<'o>(
        &'o self,
        without: Option<&str>,
        list: &mut Vec<&'o Member<'a>>,
    ) {
        let first = list.len();
        list.extend(self.members.iter().filter(|member| Some(member.name()) != without));
        list[first..].sort_unstable_by(|a, b| utf16_order(a.name(), b.name()));
    }
}

/// UTF-16 order is byte order, except that characters beyond U+FFFF (first byte `F0` and up) come
/// before U+E000 to U+FFFF (first byte `EE` or `EF`).
fn utf16_order(a: &str, b: &str) -> Ordering {
    let rank = |byte: u8| (matches!(byte, 0xEE | 0xEF), byte);
    let difference = a.bytes().zip(b.bytes()).find(|(a, b)| a != b);
    difference.map_or(a.len().cmp(&b.len()), |(a, b)| rank(a).cmp(&rank(b)))
}

/// `open` holds the members of every object that is being written, so that none needs a list of its own.
fn write_node<'n, 'a>(node: &'n Node<'a>, open: &mut Vec<&'n Member<'a>>, out: &mut String) {
    match &node.value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) if number.is_short_count() => out.push_str(number.literal()),
        Value::Number(number) => out.push_str(ryu_js::Buffer::new().format_finite(number.as_f64())),
        Value::String(text) => write_spanned(text, node.span, out),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                write_node(item, open, out);
            }
            out.push(']');
        }
        Value::Object(object) => write_object(object, None, open, out),
    }
}

fn write_object<'n, 'a>(
    object: &'n Object<'a>,
    without: Option<&str>,
    open: &mut Vec<&'n Member<'a>>,
    out: &mut String,
) {
    let first = open.len();
    object.add_in_order(without, open);
    out.push('{');
    for index in first..open.len() {
        let member = open[index];
        if index > first {
            out.push(',');
        }
        write_spanned(member.name(), member.name_span, out);
        out.push(':');
        write_node(member.value(), open, out);
    }
    open.truncate(first);
    out.push('}');
}

/// Every escape is longer than what it stands for. So a text that fills its quotes in the source had
/// none there, and needs none here.
fn write_spanned(text: &str, span: Span, out: &mut String) {
    if span.range().len() == text.len() + 2 {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        write_string(text, out);
    }
}

pub(crate) fn write_string(text: &str, out: &mut String) {
    out.push('"');
    let mut rest = text;
    while let Some(index) = next_escape(rest.as_bytes()) {
        out.push_str(&rest[..index]);
        write_escape(rest.as_bytes()[index], out);
        rest = &rest[index + 1..];
    }
    out.push_str(rest);
    out.push('"');
}

fn next_escape(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 16;
    let needs_escape = |byte: &u8| (*byte < b' ') || (*byte == b'"') || (*byte == b'\\');
    // A fold has no early exit, so the compiler can test a whole block at once.
    let is_plain =
        |block: &&[u8; BLOCK]| !block.iter().fold(false, |any, byte| any | needs_escape(byte));
    let plain = bytes.as_chunks().0.iter().take_while(is_plain).count() * BLOCK;
    bytes[plain..].iter().position(needs_escape).map(|offset| plain + offset)
}

fn write_escape(byte: u8, out: &mut String) {
    out.push('\\');
    match byte {
        0x08 => out.push('b'),
        0x0C => out.push('f'),
        b'\t' => out.push('t'),
        b'\n' => out.push('n'),
        b'\r' => out.push('r'),
        b'"' | b'\\' => out.push(char::from(byte)),
        _ => {
            out.push_str("u00");
            data_encoding::HEXLOWER.encode_append(&[byte], out);
        }
    }
}
