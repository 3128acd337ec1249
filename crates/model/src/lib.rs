#![doc = include_str!("../README.md")]

mod access;
mod compliance;
mod data_use;
mod descriptor;
mod edition;
mod expiry;
mod how;
mod limit;
mod list;
mod macros;
mod modes;
mod needs;
mod offering;
mod people;
mod problem;
mod reader;
mod reporting;
mod revisions;
mod run_config;
mod runtime;
mod scalar;
mod schema;
mod scope;
mod spelling;
mod stated;
mod table;
mod tool;
mod trial;
mod triggers;

pub use access::{Access, Admission, Flow, Flows, KeyLocation, Scheme, SchemeType, Transport};
pub use agent_descriptor_json as json;
pub use agent_descriptor_kinds as kinds;
pub use compliance::{Attestation, Compliance, Standard};
pub use data_use::{
    DataUse, JobMemory, Jurisdiction, LearnsFrom, Processor, Promise, Promises, Retention,
};
pub use descriptor::{
    ActsFor, Descriptor, EncryptionKey, Format, Interaction, Location, Record, Sealing, Standing,
    Subject,
};
pub use edition::Edition;
pub use expiry::Expiry;
pub use how::{Contract, Control, Cost, How, Intelligence, Run};
pub use jiff::Timestamp;
pub use list::{List, Map};
pub use modes::{ModeSource, Modes};
pub use needs::{Delivers, Need, ResourceAccess};
pub use offering::{Grant, Input, Mechanism, Offering, Output, Provider, Step, When};
pub use people::{
    CanUse, Example, FileDigest, Giver, HttpsUrl, PackagePath, Presentation, Sample, SampleFile,
    Starter, View, ViewRequest, ViewTarget, WorksAs,
};
pub use problem::{Fault, Problem, Reading};
pub use reporting::{Interval, Reporting, ReportingLevel};
pub use revisions::{Currency, Included, Price, PriceModel, Revisions, StepPrice, Tier};
pub use run_config::{NamedConfig, Range, RunConfig, Setting, SettingKind, SettingValue};
pub use runtime::{
    AgentKind, Ceiling, DecidedBy, Limits, Memory, Shape, StepChoice, System, SystemAccess,
    ToolsRuntime,
};
pub use scope::{Authority, Focus, JobCeilings, Money, MoneyCeiling, Permission, Scope, Workspace};
pub use spelling::nearest;
pub use stated::Stated;
pub use tool::{Effects, ValueSchema};
pub use trial::{InputLimit, Trial, TrialAudience, TrialInput, TrialLimits, TrialShape};
pub use triggers::{Contact, Event, Period, Schedule, Triggers};

/// What the other `agent-descriptor` crates need to follow the member table, and to define their
/// formats with the same reader. It is no part of the public API and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        __formatted_text as formatted_text, __record as record, __vocabulary as vocabulary,
        compliance::read_compliance,
        data_use::read_data_use,
        modes::DocumentModes,
        problem::expected,
        reader::{Members, Read, Reader, read_leniently, read_strictly},
        reporting::read_reporting,
        schema::schema_of,
        spelling::is_slip,
    };

    pub mod table {
        pub use crate::{limit::compare_limits, reader::table_of as of, table::*};
    }
}
