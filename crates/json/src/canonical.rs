//! RFC 8785, the JSON Canonicalization Scheme.

use std::cmp::Ordering;

use crate::{Member, Node, Object, Value};

impl Node<'_> {
    /// The RFC 8785 form of this value.
    pub fn to_canonical(&self) -> String {
        let mut out = String::with_capacity(self.span.range().len());
        write_node(self, &mut out);
        out
    }
}

impl<'a> Object<'a> {
    /// Appends the RFC 8785 form of this object as it would be without one member. Signatures and
    /// digests that live inside the object they cover are computed over this.
    pub fn write_canonical_without(&self, name: &str, out: &mut String) {
        // The canonical form is rarely longer than the source.
        if let (Some(first), Some(last)) = (self.members.first(), self.members.last()) {
            out.reserve(last.value.span.end().saturating_sub(first.name_span.start()));
        }
        write_object(self, Some(name), out);
    }

    pub(crate) fn canonical_order(
        &self,
        without: Option<&str>,
    ) -> impl Iterator<Item = &Member<'a>> {
        let mut members = Vec::with_capacity(self.members.len());
        members.extend(self.members.iter().filter(|member| Some(member.name()) != without));
        members.sort_unstable_by(|a, b| utf16_order(a.name(), b.name()));
        members.into_iter()
    }
}

/// UTF-16 order is byte order, except that characters beyond U+FFFF (first byte `F0` and up) come
/// before U+E000 to U+FFFF (first byte `EE` or `EF`).
fn utf16_order(a: &str, b: &str) -> Ordering {
    let rank = |byte: u8| (matches!(byte, 0xEE | 0xEF), byte);
    a.bytes().map(rank).cmp(b.bytes().map(rank))
}

fn write_node(node: &Node<'_>, out: &mut String) {
    match &node.value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => out.push_str(ryu_js::Buffer::new().format_finite(number.as_f64())),
        Value::String(text) => write_string(text, out),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                write_node(item, out);
            }
            out.push(']');
        }
        Value::Object(object) => write_object(object, None, out),
    }
}

fn write_object(object: &Object<'_>, without: Option<&str>, out: &mut String) {
    out.push('{');
    for (index, member) in object.canonical_order(without).enumerate() {
        if index > 0 {
            out.push(',');
        }
        write_string(member.name(), out);
        out.push(':');
        write_node(member.value(), out);
    }
    out.push('}');
}

pub(crate) fn write_string(text: &str, out: &mut String) {
    let needs_escape = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
    out.push('"');
    let mut written = 0;
    // A fold has no early exit, so the compiler can test many bytes at once.
    if text.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        for (index, byte) in text.bytes().enumerate().filter(|(_, byte)| needs_escape(*byte)) {
            out.push_str(&text[written..index]);
            write_escape(byte, out);
            written = index + 1;
        }
    }
    out.push_str(&text[written..]);
    out.push('"');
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
