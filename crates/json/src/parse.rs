use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};

use crate::{
    BYTE_ORDER_MARK, Cause, Member, Node, Number, Object, ParseError, Span, Value, diagnose,
};

/// The most bytes that [`parse`] reads: sixteen times what the reference registry stores.
pub const DEFAULT_MAX_BYTES: usize = 1 << 20;

/// The deepest nesting read. It bounds the stack of every function that walks a tree.
pub const MAX_DEPTH: usize = 64;

/// Parses one JSON value of at most [`DEFAULT_MAX_BYTES`].
pub fn parse(bytes: &[u8]) -> Result<Node<'_>, ParseError> {
    parse_with_limit(bytes, DEFAULT_MAX_BYTES)
}

/// Parses one JSON value of at most `max_bytes`.
pub fn parse_with_limit(bytes: &[u8], max_bytes: usize) -> Result<Node<'_>, ParseError> {
    let limit = max_bytes.min(u32::MAX as usize);
    if bytes.len() > limit {
        return Err(ParseError::at(Cause::TooLarge { limit }, 0));
    }
    if let Some(cause) = diagnose::wide_encoding(bytes) {
        return Err(ParseError::at(cause, 0));
    }
    let source = str::from_utf8(bytes)
        .map_err(|error| ParseError::at(Cause::NotUtf8, error.valid_up_to()))?;
    let base = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    if bytes[base..].trim_ascii_start().is_empty() {
        return Err(ParseError::at(Cause::Empty, 0));
    }

    let mut parser =
        Parser { jiter: Jiter::new(&bytes[base..]), source, base, members: Vec::with_capacity(32) };
    parser.document().map_err(|error| *error)
}

/// The error is boxed, so that each step of a sound document moves less.
type Parsed<T> = Result<T, Box<ParseError>>;

struct Parser<'a> {
    jiter: Jiter<'a>,
    source: &'a str,
    /// The offset in `source` of the first byte that `jiter` sees.
    base: usize,
    /// The members of every object that is open. Each object is then allocated once, at its exact size.
    members: Vec<Member<'a>>,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed<Node<'a>> {
        let peek = self.step(Jiter::peek)?;
        let root = self.node(peek, 0)?;
        self.step(Jiter::finish)?;
        Ok(root)
    }

    fn offset(&self) -> usize {
        self.base + self.jiter.current_index()
    }

    #[inline]
    fn step<T>(&mut self, step: impl FnOnce(&mut Jiter<'a>) -> Result<T, JiterError>) -> Parsed<T> {
        step(&mut self.jiter)
            .map_err(|error| diagnose::syntax(&error, self.source, self.base).into())
    }

    fn node(&mut self, peek: Peek, depth: usize) -> Parsed<Node<'a>> {
        let (source, start) = (self.source, self.offset());
        let value = match peek {
            Peek::Null => self.step(Jiter::known_null).map(|()| Value::Null)?,
            Peek::True | Peek::False => Value::Bool(self.step(|jiter| jiter.known_bool(peek))?),
            Peek::String => Value::String(
                self.step(|jiter| jiter.known_str().map(|text| reborrow(source, text)))?,
            ),
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                return Err(ParseError::at(Cause::TooDeep { limit: MAX_DEPTH }, start).into());
            }
            Peek::Array => Value::Array(self.array(depth + 1)?),
            Peek::Object => Value::Object(self.object(depth + 1)?),
            _ => Value::Number(self.number(peek)?),
        };
        Ok(Node { value, span: Span::new(start, self.offset()) })
    }

    fn number(&mut self, peek: Peek) -> Parsed<Number<'a>> {
        let start = self.offset();
        self.step(|jiter| jiter.known_number_bytes(peek).map(drop))?;
        let span = Span::new(start, self.offset());
        self.source
            .get(span.range())
            .and_then(|literal| Number::from_literal(literal.into()))
            .ok_or_else(|| ParseError::new(Cause::NumberOutOfRange, span).into())
    }

    fn array(&mut self, depth: usize) -> Parsed<Vec<Node<'a>>> {
        let mut items = Vec::new();
        let mut next = self.step(Jiter::known_array)?;
        while let Some(peek) = next {
            let item =
                self.node(peek, depth).map_err(|error| error.inside(items.len().to_string()))?;
            items.push(item);
            next = self.step(Jiter::array_step)?;
        }
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Parsed<Object<'a>> {
        let first = self.members.len();
        while let Some((name, name_span)) = self.name(self.members.len() == first)? {
            let value = self.step(Jiter::peek).and_then(|peek| self.node(peek, depth));
            let value = value.map_err(|error| error.inside(name.to_string()))?;
            self.members.push(Member { name, name_span, value });
        }
        let object = Object::of(self.members.split_off(first));
        match object.duplicate() {
            None => Ok(object),
            Some((first, again)) => {
                let cause = Cause::DuplicateKey { first: first.name_span };
                Err(ParseError::new(cause, again.name_span).inside(again.name.to_string()).into())
            }
        }
    }

    /// The next member's name, or `None` at the end of the object.
    fn name(&mut self, is_first: bool) -> Parsed<Option<(Cow<'a, str>, Span)>> {
        let (source, from) = (self.source, self.offset());
        let name = self.step(|jiter| {
            let name = if is_first { jiter.known_object() } else { jiter.next_key() }?;
            Ok(name.map(|name| reborrow(source, name)))
        })?;
        Ok(name.map(|name| {
            let span = if let Cow::Borrowed(name) = name {
                let start = offset_in(source, name);
                Span::new(start - 1, start + name.len() + 1)
            } else {
                // The parser stands past the colon, and the name is the only string since `from`.
                let passed = &source[from..self.offset()];
                let (opening, closing) = (passed.find('"'), passed.rfind('"'));
                Span::new(from + opening.unwrap_or(0), from + closing.unwrap_or(0) + 1)
            };
            (name, span)
        }))
    }
}

/// jiter lends a string only until its next step. One without escapes is a slice of the source, and
/// can be borrowed from there for as long as the source lives.
fn reborrow<'a>(source: &'a str, text: &str) -> Cow<'a, str> {
    let start = offset_in(source, text);
    source
        .get(start..start.wrapping_add(text.len()))
        .map_or_else(|| text.to_owned().into(), Cow::Borrowed)
}

/// Past the end of `source`, unless `text` lies in it.
fn offset_in(source: &str, text: &str) -> usize {
    text.as_ptr().addr().wrapping_sub(source.as_ptr().addr())
}
