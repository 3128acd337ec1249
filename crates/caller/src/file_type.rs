//! Whether a file is of the type that an input asks for.

use agent_descriptor_checker::kinds::{Kind, MediaType};

/// A text file can supply a text. A `.json` file may be of any `+json` type, which its name cannot say.
pub(crate) fn takes_file(kind: &Kind, file: &MediaType) -> bool {
    match kind {
        Kind::Text => file.essence().starts_with("text/"),
        Kind::File(wanted) => is_of_type(file, wanted),
        _ => kind.accepts_file(file),
    }
}

pub(crate) fn is_of_type(file: &MediaType, wanted: &MediaType) -> bool {
    includes(wanted, file)
        || wanted.essence().ends_with("+json") && file.essence() == "application/json"
}

/// Whether everything of kind `narrow` is also of kind `wide`, under whichever name.
pub(crate) fn covers(wide: &Kind, narrow: &Kind) -> bool {
    match (wide, narrow) {
        (Kind::File(wide), Kind::File(narrow)) => includes(wide, narrow),
        _ => wide.accepts(narrow),
    }
}

fn includes(wide: &MediaType, narrow: &MediaType) -> bool {
    wide.usual_name() == narrow.usual_name() || *wide == MediaType::octet_stream()
}
