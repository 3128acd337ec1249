//! Every path by which one crate of 0.1.0 exports another.

// Left alone, the compiler only warns when a path leads to another item of the same name.
#![deny(ambiguous_glob_imports)]

/// Each of `names` is at each path, and is the same item as in its own crate. Two glob imports may
/// bring in one name only if they mean the same item.
macro_rules! same_items {
    ($home:ident::$names:tt at $($($path:ident)::+,)+) => {$(
        const _: () = {
            mod both {
                pub(super) use {$home::*, $($path)::+::*};
            }
            mod through_the_path {
                use $($path)::+::$names;
            }
            use both::$names;
        };
    )+};
}

same_items! {
    agent_descriptor_kinds::{
        Kind, KindError, KindFault, MediaType,
    } at
    agent_descriptor_model::kinds,
    agent_descriptor_checker::kinds,
    agent_descriptor_checker::model::kinds,
    agent_descriptor_projections::checker::kinds,
    agent_descriptor_projections::checker::model::kinds,
    agent_descriptor_caller::checker::kinds,
    agent_descriptor_caller::checker::model::kinds,
    agent_descriptor_client::checker::kinds,
    agent_descriptor_client::checker::model::kinds,
}

same_items! {
    agent_descriptor_json::{
        Cause, ConvertError, DEFAULT_MAX_BYTES, Digest, DigestError, MAX_DEPTH, Member, Node,
        Number, Object, ParseError, Pointer, PointerError, Position, Span, Value, parse,
        parse_with_limit, to_node,
    } at
    agent_descriptor_model::json,
    agent_descriptor_signing::json,
    agent_descriptor_checker::json,
    agent_descriptor_checker::model::json,
    agent_descriptor_checker::signing::json,
    agent_descriptor_projections::checker::json,
    agent_descriptor_projections::checker::model::json,
    agent_descriptor_projections::checker::signing::json,
    agent_descriptor_caller::checker::json,
    agent_descriptor_caller::checker::model::json,
    agent_descriptor_caller::checker::signing::json,
    agent_descriptor_client::checker::json,
    agent_descriptor_client::checker::model::json,
    agent_descriptor_client::checker::signing::json,
}

same_items! {
    agent_descriptor_model::{
        Access, ActsFor, Admission, AgentKind, Attestation, Ceiling, Compliance, Currency, DataUse,
        Delivers, Descriptor, EncryptionKey, Expiry, Fault, Flow, Flows, Format, Included, Input,
        Interaction, Interval, Jurisdiction, KeyLocation, Limits, List, Location, Map, Mechanism,
        Memory, ModeSource, Modes, NamedConfig, Need, Offering, Output, Price, PriceModel, Problem,
        Processor, Promise, Promises, Reading, Record, Reporting, ReportingLevel, ResourceAccess,
        Retention, Revisions, RunConfig, Scheme, SchemeType, Sealing, Setting, SettingKind,
        SettingValue, Shape, Standard, Standing, Stated, Step, StepChoice, StepPrice, Subject,
        System, SystemAccess, Tier, Timestamp, ToolsRuntime, Transport, When,
    } at
    agent_descriptor_checker::model,
    agent_descriptor_projections::checker::model,
    agent_descriptor_caller::checker::model,
    agent_descriptor_client::checker::model,
}

same_items! {
    agent_descriptor_signing::{
        DESCRIPTOR_STATEMENT, EntryFault, KeyError, MAX_ENTRIES, PublicKey, SecretKey, SignError,
        Signature, SignatureError, VerifyError, Zeroizing, entries, sign, signed_bytes, verify,
        write_proof_bytes,
    } at
    agent_descriptor_checker::signing,
    agent_descriptor_projections::checker::signing,
    agent_descriptor_caller::checker::signing,
    agent_descriptor_client::checker::signing,
}

same_items! {
    agent_descriptor_checker::{
        Bound, Conforming, Finding, Options, Pins, Place, Profile, Report, Rule, Severity,
        SignatureState, State, Succession, Verified, bind, check, compare_versions, read, redact,
        rules, sign,
    } at
    agent_descriptor_projections::checker,
    agent_descriptor_caller::checker,
    agent_descriptor_client::checker,
}
