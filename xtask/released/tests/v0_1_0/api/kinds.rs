//! Every public item of `agent_descriptor_kinds` 0.1.0.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    str::FromStr,
};

use agent_descriptor_kinds::{Kind, KindError, KindFault, MediaType};
use serde::Serialize;

fn pin_kind() {
    let _: fn(&Kind) -> &str = Kind::as_str;
    let _: fn(&Kind) -> MediaType = Kind::mode;
    let _: fn(&Kind) -> bool = Kind::is_file;
    let _: fn(&Kind, &MediaType) -> bool = Kind::accepts_file;
    let _: fn(&Kind, &Kind) -> bool = Kind::accepts;
    fn variants(value: Kind) {
        let _: fn(MediaType) -> Kind = Kind::File;
        match value {
            Kind::Text | Kind::Identifier | Kind::Url | Kind::Document => {}
            Kind::File(..) => {}
            _ => {}
        }
    }
    fn traits(
        value: Kind,
    ) -> impl Clone
    + Debug
    + Display
    + Eq
    + From<MediaType>
    + FromStr<Err = KindError>
    + Hash
    + Serialize
    + Send
    + Sync {
        value
    }
}

fn pin_kind_error() {
    let _: fn(&KindError) -> KindFault = KindError::fault;
    let _: fn(&KindError) -> Option<&str> = KindError::suggestion;
    fn traits(value: KindError) -> impl Clone + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_kind_fault() {
    fn variants(value: KindFault) {
        match value {
            KindFault::Unknown | KindFault::Wildcard | KindFault::Malformed => {}
            _ => {}
        }
    }
    fn traits(value: KindFault) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_media_type() {
    let _: fn() -> MediaType = MediaType::text;
    let _: fn() -> MediaType = MediaType::octet_stream;
    let _: fn(&str) -> Option<MediaType> = MediaType::from_extension;
    let _: fn(&MediaType) -> &str = MediaType::as_str;
    let _: fn(&MediaType) -> &str = MediaType::essence;
    let _: fn(&MediaType) -> MediaType = MediaType::without_parameters;
    fn traits(
        value: MediaType,
    ) -> impl AsRef<str>
    + Clone
    + Debug
    + Display
    + FromStr<Err = KindError>
    + Hash
    + Ord
    + Serialize
    + Send
    + Sync {
        value
    }
}
