//! Readers for the types that the model borrows from elsewhere.

use std::{num::NonZeroU64, str::FromStr};

use agent_descriptor_json::{Digest, Node, Number, Pointer};
use agent_descriptor_kinds::{Kind, KindError, MediaType};

use crate::{
    Fault,
    problem::expected,
    reader::{Read, Reader},
    spelling,
    table::Form,
};

impl Read for String {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader.text(node).map(str::to_owned)
    }

    fn add_searched<'a>(&'a self, texts: &mut Vec<&'a str>) {
        texts.push(self);
    }
}

impl Read for bool {
    const SHAPE: &str = "true | false";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader.expect(node, node.as_bool(), expected::FLAG)
    }
}

impl Read for u64 {
    const SHAPE: &str = "NUMBER";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let number = reader.expect(node, node.as_number(), expected::NUMBER)?;
        reader.valid(node, number.as_u64(), "a whole number from 0 to 9007199254740991")
    }
}

impl Read for Number<'static> {
    const SHAPE: &str = "NUMBER";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader
            .expect(node, node.as_number(), expected::NUMBER)
            .map(|number| number.clone().into_owned())
    }
}

impl Read for NonZeroU64 {
    const SHAPE: &str = "NUMBER";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let number = reader.expect(node, node.as_number(), expected::NUMBER)?;
        reader.valid(
            node,
            number.as_u64().and_then(Self::new),
            "a whole number from 1 to 9007199254740991",
        )
    }
}

impl Read for Kind {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let kind = read_parsed(node, reader)?;
        if let Self::File(media_type) = &kind {
            note_unregistered(media_type, node, reader);
        }
        Some(kind)
    }
}

impl Read for MediaType {
    const FORM: Form = Form::MediaType;

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        read_parsed(node, reader).inspect(|media_type| note_unregistered(media_type, node, reader))
    }
}

fn read_parsed<T: FromStr<Err = KindError>>(node: &Node<'_>, reader: &mut Reader) -> Option<T> {
    reader.text(node)?.parse().map_or_else(|error| reader.refuse(node, Fault::Kind(error)), Some)
}

fn note_unregistered(media_type: &MediaType, node: &Node<'_>, reader: &mut Reader) {
    #[rustfmt::skip]
    const REGISTERED: [&str; 11] = [
        "application", "text", "image", "audio", "video", "example", "font", "haptics", "message", "model", "multipart",
    ];
    let top = media_type.as_str().split('/').next().unwrap_or_default();
    if !REGISTERED.contains(&top) && !top.starts_with("x-") {
        let nearest = spelling::nearest(top, REGISTERED);
        reader.report(node.span(), Fault::UnregisteredType { nearest });
    }
}

impl Read for Digest {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let digest = reader.text(node)?.parse().ok();
        reader.valid(node, digest, "64 lower-case hex digits, with or without `sha256:` in front")
    }
}

impl Read for Pointer {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let pointer = reader.expect(node, node.as_str(), "a string")?.parse().ok();
        reader.valid(node, pointer, "a JSON Pointer such as `/offerings/0/inputs`")
    }
}

/// Any value, carried as it is.
impl Read for Node<'static> {
    const SHAPE: &str = "…";

    fn read(node: &Node<'_>, _: &mut Reader) -> Option<Self> {
        Some(node.clone().into_owned())
    }
}
