//! Readers for the types that the model borrows from elsewhere.

use std::num::NonZeroU64;

use agent_descriptor_json::{Digest, Node, Pointer};
use agent_descriptor_kinds::{Kind, MediaType};

use crate::{
    Fault,
    reader::{Read, Reader},
};

impl Read for String {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader.text(node).map(str::to_owned)
    }
}

impl Read for bool {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader.expect(node, node.as_bool(), "`true` or `false`")
    }
}

impl Read for u64 {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let number = reader.expect(node, node.as_number(), "a number")?;
        reader.valid(node, number.as_u64(), "a whole number from 0 to 9007199254740991")
    }
}

impl Read for NonZeroU64 {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let number = reader.expect(node, node.as_number(), "a number")?;
        reader.valid(
            node,
            number.as_u64().and_then(Self::new),
            "a whole number from 1 to 9007199254740991",
        )
    }
}

impl Read for Kind {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader
            .text(node)?
            .parse()
            .map_or_else(|error| reader.refuse(node, Fault::Kind(error)), Some)
    }
}

impl Read for MediaType {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader
            .text(node)?
            .parse()
            .map_or_else(|error| reader.refuse(node, Fault::Kind(error)), Some)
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
    fn read(node: &Node<'_>, _: &mut Reader) -> Option<Self> {
        Some(node.clone().into_owned())
    }
}
