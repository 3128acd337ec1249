use std::cell::OnceCell;

use agent_descriptor_json::{Member, Node, Pointer, Position, Span, Value, parse_with_limit};

use crate::{Place, Report, syntax};

/// How far apart the remembered positions are. No place costs a longer walk than this.
const CHECKPOINT_BYTES: usize = 1024;

/// Any parsed JSON document, able to say where its values are.
#[derive(Debug)]
pub struct Document<'a> {
    name: Option<&'a str>,
    bytes: &'a [u8],
    root: Node<'a>,
    /// Built for the first finding, so a clean document never pays for line numbers.
    checkpoints: OnceCell<Vec<Position>>,
}

impl<'a> Document<'a> {
    /// Parses `bytes`, or reports why they cannot be. Places name the document by `name`.
    pub fn parse(name: Option<&'a str>, bytes: &'a [u8], max_bytes: usize) -> Result<Self, Report> {
        match parse_with_limit(bytes, max_bytes) {
            Ok(root) => Ok(Self::of_tree(name, bytes, root)),
            Err(error) => Err(vec![syntax::finding(name, bytes, &error)].into()),
        }
    }

    /// The document of bytes that have been parsed before. Any others give `null`.
    pub fn reparse(name: Option<&'a str>, bytes: &'a [u8]) -> Self {
        let root = parse_with_limit(bytes, usize::MAX).unwrap_or_else(|_| Value::Null.into());
        Self::of_tree(name, bytes, root)
    }

    pub(crate) fn of_tree(name: Option<&'a str>, bytes: &'a [u8], root: Node<'a>) -> Self {
        Self { name, bytes, root, checkpoints: OnceCell::new() }
    }

    /// The exact bytes.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The tree.
    pub fn root(&self) -> &Node<'a> {
        &self.root
    }

    /// Where something is.
    pub fn place(&self, at: impl Locate) -> Place {
        let span = at.locate(&self.root);
        Place::at(self.name, |offset| self.position(offset), span, self.root.steps_to(span.start()))
    }

    fn position(&self, offset: usize) -> Position {
        let checkpoints = self.checkpoints.get_or_init(|| {
            let advance = |position: &mut Position, offset| {
                Some(std::mem::replace(
                    position,
                    position.advanced(self.bytes, offset..offset + CHECKPOINT_BYTES),
                ))
            };
            (0..=self.bytes.len())
                .step_by(CHECKPOINT_BYTES)
                .scan(Position::START, advance)
                .collect()
        });
        let index = offset / CHECKPOINT_BYTES;
        let checkpoint = checkpoints.get(index).unwrap_or(&Position::START);
        checkpoint.advanced(self.bytes, index * CHECKPOINT_BYTES..offset)
    }
}

/// A way to name a place in a document.
pub trait Locate {
    /// The bytes meant. For something that is missing, those of its nearest parent.
    fn locate(self, root: &Node<'_>) -> Span;
}

impl Locate for Span {
    fn locate(self, _: &Node<'_>) -> Span {
        self
    }
}

impl Locate for &Node<'_> {
    fn locate(self, _: &Node<'_>) -> Span {
        self.span()
    }
}

/// The member's name.
impl Locate for &Member<'_> {
    fn locate(self, _: &Node<'_>) -> Span {
        self.name_span()
    }
}

impl Locate for &Pointer {
    fn locate(self, root: &Node<'_>) -> Span {
        root.nearest(self).span()
    }
}

/// The text of a pointer.
impl Locate for &str {
    fn locate(self, root: &Node<'_>) -> Span {
        self.parse::<Pointer>().unwrap_or_default().locate(root)
    }
}

impl Locate for &String {
    fn locate(self, root: &Node<'_>) -> Span {
        self.as_str().locate(root)
    }
}
