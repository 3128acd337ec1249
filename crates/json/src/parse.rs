use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};

use crate::{Cause, Member, Node, Number, Object, ParseError, Span, Value, diagnose};

/// The most bytes that [`parse`] reads: sixteen times what the reference registry stores.
pub const DEFAULT_MAX_BYTES: usize = 1 << 20;

/// The deepest nesting read. It bounds the stack of every function that walks a tree.
pub const MAX_DEPTH: usize = 64;

/// The UTF-8 byte-order mark. The parser skips one, and spans still count it.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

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

    let mut parser = Parser { jiter: Jiter::new(&bytes[base..]), source, base };
    let peek = parser.step(Jiter::peek)?;
    let root = parser.node(peek, 0)?;
    parser.step(Jiter::finish)?;
    Ok(root)
}

struct Parser<'a> {
    jiter: Jiter<'a>,
    source: &'a str,
    /// The offset in `source` of the first byte that `jiter` sees.
    base: usize,
}

impl<'a> Parser<'a> {
    fn offset(&self) -> usize {
        self.base + self.jiter.current_index()
    }

    fn step<T>(
        &mut self,
        step: impl FnOnce(&mut Jiter<'a>) -> Result<T, JiterError>,
    ) -> Result<T, ParseError> {
        step(&mut self.jiter).map_err(|error| diagnose::syntax(&error, self.source, self.base))
    }

    fn node(&mut self, peek: Peek, depth: usize) -> Result<Node<'a>, ParseError> {
        let (source, start) = (self.source, self.offset());
        let value = match peek {
            Peek::Null => self.step(Jiter::known_null).map(|()| Value::Null)?,
            Peek::True | Peek::False => Value::Bool(self.step(|jiter| jiter.known_bool(peek))?),
            Peek::String => Value::String(
                self.step(|jiter| jiter.known_str().map(|text| reborrow(source, start, text)))?,
            ),
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                return Err(ParseError::at(Cause::TooDeep { limit: MAX_DEPTH }, start));
            }
            Peek::Array => Value::Array(self.array(depth + 1)?),
            Peek::Object => Value::Object(self.object(depth + 1)?),
            _ => Value::Number(self.number(peek)?),
        };
        Ok(Node { value, span: Span::new(start, self.offset()) })
    }

    fn number(&mut self, peek: Peek) -> Result<Number<'a>, ParseError> {
        let start = self.offset();
        self.step(|jiter| jiter.known_number_bytes(peek).map(drop))?;
        let span = Span::new(start, self.offset());
        self.source
            .get(span.range())
            .and_then(|literal| Number::from_literal(literal.into()))
            .ok_or_else(|| ParseError::new(Cause::NumberOutOfRange, span))
    }

    fn array(&mut self, depth: usize) -> Result<Vec<Node<'a>>, ParseError> {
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

    fn object(&mut self, depth: usize) -> Result<Object<'a>, ParseError> {
        let mut object = Object::new();
        while let Some((name, name_span)) = self.name(object.members.is_empty())? {
            let value = self.step(Jiter::peek).and_then(|peek| self.node(peek, depth));
            let value = value.map_err(|error| error.inside(name.to_string()))?;
            object.members.push(Member { name, name_span, value });
        }
        match object.duplicate() {
            None => Ok(object),
            Some((first, again)) => {
                let cause = Cause::DuplicateKey { first: first.name_span };
                Err(ParseError::new(cause, again.name_span).inside(again.name.to_string()))
            }
        }
    }

    /// The next member's name, or `None` at the end of the object.
    fn name(&mut self, is_first: bool) -> Result<Option<(Cow<'a, str>, Span)>, ParseError> {
        let (source, from) = (self.source, self.offset());
        let is_quote = |byte: &u8| *byte == b'"';
        let name = self.step(|jiter| {
            let name = if is_first { jiter.known_object() } else { jiter.next_key() }?;
            Ok(name.map(|name| {
                let start = from + source.as_bytes()[from..].iter().position(is_quote).unwrap_or(0);
                (reborrow(source, start, name), start)
            }))
        })?;
        // The parser now stands past the colon, so the nearest quote behind it closes the name.
        let behind = &source.as_bytes()[..self.offset()];
        Ok(name.map(|(name, start)| {
            (
                name,
                Span::new(
                    start,
                    behind.iter().rposition(is_quote).map_or(start, |quote| quote + 1),
                ),
            )
        }))
    }
}

/// jiter lends a string only until its next step. One without escapes is a slice of the source,
/// just past the quote at `quote`, and can be borrowed from there for as long as the source lives.
fn reborrow<'a>(source: &'a str, quote: usize, text: &str) -> Cow<'a, str> {
    match source.get(quote + 1..quote + 1 + text.len()) {
        Some(slice) if std::ptr::eq(slice, text) => Cow::Borrowed(slice),
        _ => Cow::Owned(text.to_owned()),
    }
}
