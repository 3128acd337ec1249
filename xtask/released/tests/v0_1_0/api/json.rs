//! Every public item of `agent_descriptor_json` 0.1.0.

use std::{
    borrow::Cow,
    fmt::{Debug, Display},
    hash::Hash,
    ops::Range,
    str::FromStr,
};

use agent_descriptor_json::{
    Cause, ConvertError, DEFAULT_MAX_BYTES, Digest, DigestError, MAX_DEPTH, Member, Node, Number,
    Object, ParseError, Pointer, PointerError, Position, Span, Value, parse, parse_with_limit,
    to_node,
};
use serde::{Serialize, de::DeserializeOwned};

fn pin_top_level() {
    const _: usize = DEFAULT_MAX_BYTES;
    const _: usize = MAX_DEPTH;
    let _: fn(&[u8]) -> Result<Node<'_>, ParseError> = parse;
    let _: fn(&[u8], usize) -> Result<Node<'_>, ParseError> = parse_with_limit;
    fn call_to_node(value: &impl Serialize) -> Result<Node<'static>, ConvertError> {
        to_node(value)
    }
}

fn pin_cause() {
    fn variants(value: Cause) {
        let _: fn(char) -> Cause = Cause::InvisibleCharacter;
        let _: fn(&'static str) -> Cause = Cause::Expected;
        match value {
            Cause::Empty
            | Cause::Utf16
            | Cause::Utf32
            | Cause::NotUtf8
            | Cause::Comment
            | Cause::TrailingComma
            | Cause::CurlyQuote
            | Cause::SingleQuote
            | Cause::CodeFence
            | Cause::Markup
            | Cause::MergeConflict
            | Cause::ControlCharacter
            | Cause::InvalidEscape
            | Cause::InvalidNumber
            | Cause::UnexpectedEnd
            | Cause::TrailingContent
            | Cause::LoneSurrogate
            | Cause::NumberOutOfRange => {}
            Cause::TooLarge { limit } => {
                let _: usize = limit;
            }
            Cause::TooDeep { limit } => {
                let _: usize = limit;
            }
            Cause::InvisibleCharacter(..) => {}
            Cause::Expected(..) => {}
            Cause::DuplicateKey { first } => {
                let _: Span = first;
            }
            _ => {}
        }
    }
    fn traits(value: Cause) -> impl Clone + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_convert_error() {
    fn traits(value: ConvertError) -> impl Clone + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_digest() {
    let _: fn(&[u8]) -> Digest = Digest::of;
    let _: fn(&Digest) -> String = Digest::to_hex;
    fn traits(
        value: Digest,
    ) -> impl Copy
    + Debug
    + DeserializeOwned
    + Display
    + FromStr<Err = DigestError>
    + Hash
    + Ord
    + Serialize
    + Send
    + Sync {
        value
    }
}

fn pin_digest_error() {
    fn traits(value: DigestError) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_member() {
    fn methods<'a>() {
        let _: for<'s> fn(&'s Member<'a>) -> &'s str = Member::name;
        let _: fn(&Member<'a>) -> Span = Member::name_span;
        let _: for<'s> fn(&'s Member<'a>) -> &'s Node<'a> = Member::value;
    }
    fn traits<'a>(value: Member<'a>) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_node() {
    fn methods<'a>() {
        let _: fn(&Node<'a>) -> String = Node::to_canonical;
        let _: for<'s> fn(&'s Node<'a>, &Pointer) -> Option<&'s Node<'a>> = Node::resolve;
        let _: for<'s> fn(&'s Node<'a>, &Pointer) -> &'s Node<'a> = Node::nearest;
        let _: fn(&Node<'a>, usize) -> Pointer = Node::pointer_at;
        let _: fn(&Node<'a>) -> String = Node::to_pretty;
        let _: for<'s> fn(&'s Node<'a>) -> &'s Value<'a> = Node::value;
        let _: for<'s> fn(&'s mut Node<'a>) -> &'s mut Value<'a> = Node::value_mut;
        let _: fn(&Node<'a>) -> Span = Node::span;
        let _: for<'s> fn(&'s Node<'a>) -> Option<&'s str> = Node::as_str;
        let _: fn(&Node<'a>) -> Option<bool> = Node::as_bool;
        let _: for<'s> fn(&'s Node<'a>) -> Option<&'s Number<'a>> = Node::as_number;
        let _: for<'s> fn(&'s Node<'a>) -> Option<&'s [Node<'a>]> = Node::as_array;
        let _: for<'s> fn(&'s Node<'a>) -> Option<&'s Object<'a>> = Node::as_object;
        let _: for<'s> fn(&'s mut Node<'a>) -> Option<&'s mut Object<'a>> = Node::as_object_mut;
        let _: for<'s> fn(&'s Node<'a>, &str) -> Option<&'s Node<'a>> = Node::get;
        let _: for<'s> fn(&'s Node<'a>, &str) -> Option<&'s str> = Node::text;
        let _: for<'s> fn(&'s Node<'a>, &str) -> &'s [Node<'a>] = Node::items;
        let _: fn(&Node<'a>) -> &'static str = Node::type_name;
        let _: fn(Node<'a>) -> Node<'static> = Node::into_owned;
    }
    fn traits<'a>(
        value: Node<'a>,
    ) -> impl Clone
    + Debug
    + DeserializeOwned
    + From<&'a str>
    + From<Number<'a>>
    + From<Object<'a>>
    + From<String>
    + From<Value<'a>>
    + From<Vec<Node<'a>>>
    + From<bool>
    + From<u64>
    + PartialEq
    + Serialize
    + Send
    + Sync {
        value
    }
}

fn pin_number() {
    fn methods<'a>() {
        let _: u64 = Number::MAX_SAFE;
        let _: fn(f64) -> Option<Number<'a>> = Number::from_f64;
        let _: fn(&Number<'a>) -> f64 = Number::as_f64;
        let _: fn(&Number<'a>) -> Option<u64> = Number::as_u64;
        let _: fn(&Number<'a>) -> bool = Number::is_rounded;
        let _: for<'s> fn(&'s Number<'a>) -> &'s str = Number::literal;
        let _: fn(Number<'a>) -> Number<'static> = Number::into_owned;
    }
    fn traits<'a>(
        value: Number<'a>,
    ) -> impl Clone + Debug + Display + From<i64> + From<u64> + PartialEq + Serialize + Send + Sync
    {
        value
    }
}

fn pin_object() {
    fn methods<'a>() {
        let _: fn() -> Object<'a> = Object::new;
        let _: for<'s> fn(&'s Object<'a>) -> &'s [Member<'a>] = Object::members;
        let _: for<'s> fn(&'s Object<'a>, &str) -> Option<&'s Member<'a>> = Object::member;
        let _: for<'s> fn(&'s Object<'a>, &str) -> Option<&'s Node<'a>> = Object::get;
        let _: for<'s> fn(&'s mut Object<'a>, &str) -> Option<&'s mut Node<'a>> = Object::get_mut;
        let _: fn(&mut Object<'a>, &str) -> Option<Node<'a>> = Object::remove;
    }
    fn insert<'a>(
        this: &mut Object<'a>,
        name: impl Into<Cow<'a, str>>,
        value: impl Into<Node<'a>>,
    ) {
        Object::insert(this, name, value)
    }
    fn with<'a>(
        this: Object<'a>,
        name: impl Into<Cow<'a, str>>,
        value: impl Into<Node<'a>>,
    ) -> Object<'a> {
        Object::with(this, name, value)
    }
    fn traits<'a>(value: Object<'a>) -> impl Clone + Debug + Default + PartialEq + Send + Sync {
        value
    }
    fn is_from_iterator<'a, N: Into<Cow<'a, str>>>(
        value: Object<'a>,
    ) -> impl FromIterator<(N, Node<'a>)> {
        value
    }
}

fn pin_parse_error() {
    let _: fn(&ParseError) -> &Cause = ParseError::cause;
    let _: fn(&ParseError) -> Span = ParseError::span;
    let _: fn(&ParseError) -> Pointer = ParseError::pointer;
    fn traits(value: ParseError) -> impl Clone + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_pointer() {
    let _: fn() -> Pointer = Pointer::root;
    let _: fn(&Pointer) -> &str = Pointer::as_str;
    fn child(this: Pointer, step: impl Display) -> Pointer {
        Pointer::child(this, step)
    }
    fn steps(this: &Pointer) -> impl Iterator<Item = Cow<'_, str>> {
        Pointer::steps(this)
    }
    fn traits(
        value: Pointer,
    ) -> impl Clone
    + Debug
    + Default
    + DeserializeOwned
    + Display
    + FromStr<Err = PointerError>
    + Hash
    + Ord
    + Serialize
    + Send
    + Sync {
        value
    }
}

fn pin_pointer_error() {
    fn variants(value: PointerError) {
        match value {
            PointerError::NoLeadingSlash | PointerError::BadEscape => {}
            _ => {}
        }
    }
    fn traits(value: PointerError) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_position() {
    let _: Position = Position::START;
    let _: fn(&[u8], usize) -> Position = Position::of;
    fn fields(value: Position) {
        let _: usize = value.line;
        let _: usize = value.column;
    }
    fn literal(value: Position) -> Position {
        Position { line: value.line, column: value.column }
    }
    fn traits(value: Position) -> impl Copy + Debug + Ord + Send + Sync {
        value
    }
}

fn pin_span() {
    let _: fn(Span) -> usize = Span::start;
    let _: fn(Span) -> usize = Span::end;
    let _: fn(Span) -> Range<usize> = Span::range;
    fn traits(value: Span) -> impl Copy + Debug + Default + Hash + Ord + Send + Sync {
        value
    }
}

fn pin_value() {
    fn variants<'a>(value: Value<'a>) {
        let _: fn(bool) -> Value<'a> = Value::Bool;
        let _: fn(Number<'a>) -> Value<'a> = Value::Number;
        let _: fn(Cow<'a, str>) -> Value<'a> = Value::String;
        let _: fn(Vec<Node<'a>>) -> Value<'a> = Value::Array;
        let _: fn(Object<'a>) -> Value<'a> = Value::Object;
        match value {
            Value::Null => {}
            Value::Bool(..) => {}
            Value::Number(..) => {}
            Value::String(..) => {}
            Value::Array(..) => {}
            Value::Object(..) => {}
        }
    }
    fn traits<'a>(value: Value<'a>) -> impl Clone + Debug + PartialEq + Send + Sync {
        value
    }
}
