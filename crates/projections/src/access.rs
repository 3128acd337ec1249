//! What several formats read from an access declaration.

use agent_descriptor_model::{Access, Scheme, SchemeType, Transport};

pub(crate) fn schemes_over(
    access: Option<&Access>,
    transport: Transport,
) -> impl Iterator<Item = &Scheme> + Clone {
    access
        .into_iter()
        .flat_map(|access| access.schemes.readable())
        .filter(move |scheme| scheme.transport == transport)
}

/// An agent on a mesh is reachable from outside only if it has an `http` scheme (6.9).
pub(crate) fn is_mesh_only(access: Option<&Access>, is_deployed_on_a_mesh: bool) -> bool {
    let has = |transport| schemes_over(access, transport).next().is_some();
    (is_deployed_on_a_mesh || has(Transport::Mesh)) && !has(Transport::Http)
}

/// What a caller presents, in a word: an HTTP scheme's own name, or else the type.
pub(crate) fn label(kind: SchemeType, http_scheme: Option<&str>) -> String {
    http_scheme
        .filter(|_| kind == SchemeType::Http)
        .map_or_else(|| kind.to_string(), str::to_ascii_lowercase)
}
