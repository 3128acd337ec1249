//! What the scan knows, apart from how it looks. A new provider or word is one line here.

#[rustfmt::skip]
pub(crate) mod layouts;
#[rustfmt::skip]
pub(crate) mod providers;
#[rustfmt::skip]
pub(crate) mod words;
