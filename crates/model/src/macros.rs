//! Each macro turns one definition into a type, its reader, its writer and its JSON Schema.

/// Defines an object. Its members come in three groups, each of which may be left out:
///
/// - `required`: a plain field. If it is absent or unreadable, the whole record is lost.
/// - `expected`: a `Stated` field whose absence is a problem.
/// - `optional`: a `Stated` field.
///
/// A member is `field: Type`, with `as "name"` where JSON spells it differently, `or "alias"` for a
/// second name that is read and never written, and `=> function` for a reader of its own. A member
/// of a Descriptor ends in its decisions, in braces: see the module `table`.
///
/// `also` lists known members that have no field. `check` names a method that tests the members
/// against each other and returns what was expected. `settle` names one that returns the record
/// without the members that count only beside others which it lacks.
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident as $noun:literal {
            $(required {$(
                $(#[$rm:meta])* $r:ident $(as $rw:literal)? $(or $ra:literal)?: $rt:ty
                $(=> $rf:path)? $({ $($rd:tt)* })?,
            )*})?
            $(expected {$(
                $(#[$em:meta])* $e:ident $(as $ew:literal)? $(or $ea:literal)?: $et:ty
                $(=> $ef:path)? $({ $($ed:tt)* })?,
            )*})?
            $(optional {$(
                $(#[$om:meta])* $o:ident $(as $ow:literal)? $(or $oa:literal)?: $ot:ty
                $(=> $of:path)? $({ $($od:tt)* })?,
            )*})?
            $(also { $($also:literal),* })?
            $(check { $check:ident })?
            $(settle { $settle:ident })?
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::schemars::JsonSchema)]
        $(#[$meta])*
        #[non_exhaustive]
        $vis struct $name {
            $($($(#[$rm])* $(#[serde(rename = $rw)])? $vis $r: $rt,)*)?
            $($(
                $(#[$em])*
                $(#[serde(rename = $ew)])?
                #[serde(skip_serializing_if = "Stated::is_silent")]
                $vis $e: Stated<$et>,
            )*)?
            $($(
                $(#[$om])*
                $(#[serde(rename = $ow)])?
                #[serde(default, skip_serializing_if = "Stated::is_silent")]
                $vis $o: Stated<$ot>,
            )*)?
        }

        #[allow(clippy::new_without_default, dead_code, reason = "not every record needs it")]
        impl $name {
            /// A value with the members that it must have. It states nothing else.
            $vis fn new($($($r: impl Into<$rt>,)*)? $($($e: impl Into<$et>,)*)?) -> Self {
                Self {
                    $($($r: $r.into(),)*)?
                    $($($e: Stated::Is($e.into()),)*)?
                    $($($o: Stated::Absent,)*)?
                }
            }
        }

        const _: () = {
            use $crate::{
                __first as first, __member as member,
                __private::{Read, Reader, table::{Form, Table}},
            };

            const TABLE: &Table = &Table {
                type_name: stringify!($name),
                noun: $noun,
                members: &[
                    $($(member!([first!($($rw,)? stringify!($r)) $(, $ra)?] $rt, $($($rd)*)?),)*)?
                    $($(member!([first!($($ew,)? stringify!($e)) $(, $ea)?] $et, $($($ed)*)?),)*)?
                    $($(member!([first!($($ow,)? stringify!($o)) $(, $oa)?] $ot, $($($od)*)?),)*)?
                ],
                names: &[
                    $($(first!($($rw,)? stringify!($r)), $($ra,)?)*)?
                    $($(first!($($ew,)? stringify!($e)), $($ea,)?)*)?
                    $($(first!($($ow,)? stringify!($o)), $($oa,)?)*)?
                    $($($also,)*)?
                ],
            };

            impl Read for $name {
                const FORM: Form = Form::Record(TABLE);
                const SHAPE: &str = concat!(
                    "{",
                    $($("\"", first!($($rw,)? stringify!($r)), "\": …, ",)*)?
                    $($("\"", first!($($ew,)? stringify!($e)), "\": …, ",)*)?
                    "…}",
                );

                fn read(node: &$crate::json::Node<'_>, reader: &mut Reader) -> Option<Self> {
                    let mut members = reader.members(node, TABLE)?;
                    $($(let $r = members.required(first!($($rf,)? <$rt as Read>::read));)*)?
                    $($(let $e = members.expected(first!($($ef,)? <$et as Read>::read));)*)?
                    $($(let $o = members.optional(first!($($of,)? <$ot as Read>::read));)*)?
                    members.finish();
                    let record = Self { $($($r: $r?,)*)? $($($e,)*)? $($($o,)*)? };
                    $(if let Err(expected) = record.$check() {
                        return reader.refuse(node, $crate::Fault::Invalid { expected });
                    })?
                    $(let record = record.$settle();)?
                    Some(record)
                }

                fn add_searched<'a>(&'a self, texts: &mut Vec<&'a str>) {
                    let mut members = TABLE.members.iter();
                    let mut is_searched = || members.next().is_some_and(|member| member.decided.searched);
                    $($(if is_searched() {
                        self.$r.add_searched(texts);
                    })*)?
                    $($(if is_searched() && let Some(value) = self.$e.get() {
                        value.add_searched(texts);
                    })*)?
                    $($(if is_searched() && let Some(value) = self.$o.get() {
                        value.add_searched(texts);
                    })*)?
                }
            }
        };
    };
}

/// One entry of the member table, from a member's names, its type and its decisions.
#[doc(hidden)]
#[macro_export]
macro_rules! __member {
    ([$($name:expr),+] $type:ty, $($decision:ident: $value:expr),* $(,)?) => {
        $crate::__private::table::Member::new(&[$($name),+], <$type as $crate::__private::Read>::FORM, {
            #[allow(unused_imports, reason = "the members of other formats have no decisions")]
            use $crate::__private::table::{Decided, words::*};
            Decided { $($decision: $value,)* ..Decided::NOTHING }
        })
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first {
    ($first:expr $(, $rest:expr)?) => {
        $first
    };
}

/// Defines a closed vocabulary. Its words are ordered as they are listed.
#[doc(hidden)]
#[macro_export]
macro_rules! __vocabulary {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[$vm:meta])* $variant:ident = $word:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$vm])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every word of the vocabulary.
            $vis const WORDS: &'static [&'static str] = &[$($word),*];

            /// The word as a document spells it.
            $vis fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The value that a document spells this way.
            $vis fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl $crate::__private::Read for $name {
            const FORM: $crate::__private::table::Form = $crate::__private::table::Form::Word(Self::WORDS);
            const SHAPE: &str = concat!($("\"", $word, "\" | ",)*).split_at(concat!($("\"", $word, "\" | ",)*).len() - 3).0;

            fn read(node: &$crate::json::Node<'_>, reader: &mut $crate::__private::Reader) -> Option<Self> {
                node.as_str().and_then(Self::from_word).or_else(|| reader.outside(node, Self::WORDS))
            }
        }
    };
}

/// Defines text of a fixed form: how a message describes it, a schema pattern that admits at least
/// all of it, and the test itself.
#[doc(hidden)]
#[macro_export]
macro_rules! __formatted_text {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            expected: $expected:literal,
            pattern: $pattern:literal,
            valid: $valid:expr,
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ::serde::Serialize, ::schemars::JsonSchema)]
        $vis struct $name(#[schemars(pattern($pattern))] String);

        impl $name {
            #[doc = concat!("`None` unless the text is ", $expected, ".")]
            $vis fn new(text: &str) -> Option<Self> {
                let valid: fn(&str) -> bool = $valid;
                valid(text).then(|| Self(text.to_owned()))
            }

            /// The text.
            $vis fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl $crate::__private::Read for $name {
            fn read(node: &$crate::json::Node<'_>, reader: &mut $crate::__private::Reader) -> Option<Self> {
                let text = reader.text(node)?;
                reader.valid(node, Self::new(text), $expected)
            }
        }
    };
}

pub(crate) use crate::{
    __formatted_text as formatted_text, __record as record, __vocabulary as vocabulary,
};
