//! How large a Descriptor's page would be, judged before the work of rendering it.

use agent_descriptor_checker::json::{self, Member, Node, Object};

use super::queue::LIGHT_BYTES;

/// About what a page spends on each value, and on each offering's headings and silences.
const BYTES_FOR_A_VALUE: usize = 32;
const BYTES_FOR_AN_OFFERING: usize = 512;

/// A page that is expected to be larger is heavy work, however small its Descriptor.
pub(super) const LIGHT_PAGE_BYTES: usize = 4 * LIGHT_BYTES;

/// About how large a Descriptor's page would be. The default modes are repeated for each offering.
pub(super) fn estimate(bytes: &[u8]) -> usize {
    let Ok(root) = json::parse_with_limit(bytes, usize::MAX) else { return 0 };
    let shown = |node: &Node<'_>| node.span().range().len() + BYTES_FOR_A_VALUE * values(node);
    let modes =
        ["default_input_modes", "default_output_modes"].map(|name| root.get(name).map_or(0, shown));
    let for_each_offering = BYTES_FOR_AN_OFFERING + modes.iter().sum::<usize>();
    shown(&root).saturating_add(root.items("offerings").len().saturating_mul(for_each_offering))
}

fn values(node: &Node<'_>) -> usize {
    let items = node.as_array().unwrap_or_default().iter();
    let members = node.as_object().into_iter().flat_map(Object::members);
    1 + items.chain(members.map(Member::value)).map(values).sum::<usize>()
}
