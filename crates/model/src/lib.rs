#![doc = include_str!("../README.md")]

mod access;
mod compliance;
mod data_use;
mod descriptor;
mod expiry;
mod list;
mod macros;
mod modes;
mod needs;
mod offering;
mod problem;
mod reader;
mod reporting;
mod revisions;
mod run_config;
mod runtime;
mod scalar;
mod schema;
mod spelling;
mod stated;

pub use access::{Access, Admission, Flow, Flows, KeyLocation, Scheme, SchemeType, Transport};
pub use agent_descriptor_json as json;
pub use agent_descriptor_kinds as kinds;
pub use compliance::{Attestation, Compliance, Standard};
pub use data_use::{DataUse, Jurisdiction, Processor, Promise, Promises, Retention};
pub use descriptor::{
    ActsFor, Descriptor, EncryptionKey, Format, Interaction, Location, Record, Sealing, Standing,
    Subject,
};
pub use expiry::Expiry;
pub use jiff::Timestamp;
pub use list::{List, Map};
pub use modes::{ModeSource, Modes};
pub use needs::{Delivers, Need, ResourceAccess};
pub use offering::{Input, Mechanism, Offering, Output, Step, When};
pub use problem::{Fault, Problem, Reading};
pub use reporting::{Interval, Reporting, ReportingLevel};
pub use revisions::{Currency, Included, Price, PriceModel, Revisions, StepPrice, Tier};
pub use run_config::{NamedConfig, RunConfig, Setting, SettingKind, SettingValue};
pub use runtime::{
    AgentKind, Ceiling, Limits, Memory, Shape, StepChoice, System, SystemAccess, ToolsRuntime,
};
pub use stated::Stated;

/// What the other `agent-descriptor` crates need to define their file formats with the same reader.
/// It is no part of the public API and may change in any release.
#[doc(hidden)]
pub mod __private {

    pub use crate::{
        compliance::read_compliance,
        data_use::read_data_use,
        reader::{Members, Read, Reader, read_leniently, read_strictly},
        reporting::read_reporting,
        schema::{Lenient, schema_of},
        spelling::nearest,
    };
}
