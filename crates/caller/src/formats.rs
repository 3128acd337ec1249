//! What this crate's own files and word lists are defined with.

pub(crate) use agent_descriptor_checker::__private::{
    changes_the_reading, parse_own_format, report_problems,
};
pub(crate) use agent_descriptor_model::__private::{
    DocumentModes, Read, Reader, read_strictly, record, schema_of, vocabulary,
};
