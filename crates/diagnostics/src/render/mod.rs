//! Reports as text and as JSON. Nothing here lets a document's text steer a terminal.

#[cfg(feature = "snippets")]
mod brief;
mod escape;
mod json;
#[cfg(feature = "snippets")]
mod snippet;
#[cfg(feature = "snippets")]
mod source;
mod summary;
#[cfg(feature = "snippets")]
mod text;

#[cfg(feature = "snippets")]
pub use brief::brief;
pub use escape::{is_hidden, printable, printable_lines, without_ci_commands};
pub use json::{json_line, printable_json};
#[cfg(feature = "snippets")]
pub use source::Source;
pub use summary::{citation, count, summary};
#[cfg(feature = "snippets")]
pub use text::{colored_text, text};
