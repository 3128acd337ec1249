//! The search box and its filters.

use agent_descriptor_checker::model::{Promise, Scope};
use maud::{Markup, html};
use url::form_urlencoded::Serializer;

use super::layout::clipped;

/// Each filter that is typed: its name, its label, and an example.
const TYPED: [(&str, &str, &str); 4] = [
    ("accepts", "Takes", "PDF"),
    ("produces", "Returns", "Markdown"),
    ("compliance", "Claims standard", "SOC 2"),
    ("handle", "Handle", "a@example.org"),
];

const KINDS: [&str; 9] = [
    "application/json",
    "application/pdf",
    "document",
    "image/jpeg",
    "image/png",
    "text",
    "text/csv",
    "text/markdown",
    "url",
];

/// A query shows no more of itself than a search takes.
const MOST_VALUES: usize = 32;
const LONGEST_VALUE: usize = 512;
const LONGEST_WORDS: usize = 8 << 10;

/// The filled-in fields of the form.
#[derive(Clone)]
pub(super) struct Form(pub(super) Vec<(String, String)>);

impl Form {
    fn values<'f>(&'f self, name: &'f str) -> impl Iterator<Item = &'f str> {
        let named = self.0.iter().filter(move |(one, _)| one == name);
        named.map(|(_, value)| value.as_str()).take(MOST_VALUES)
    }

    pub(super) fn link(&self) -> String {
        format!("./?{}", Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.0.retain(|(one, _)| one != name);
        self.0.push((name.into(), value.into()));
        self
    }

    /// The same filters, with all the words as one.
    pub(super) fn with_one_query(&self) -> Self {
        let words = self.values("q").collect::<Vec<_>>().join(" ");
        let words = (!words.is_empty()).then(|| ("q".into(), words));
        Self(
            words
                .into_iter()
                .chain(self.0.iter().filter(|(name, _)| name != "q").cloned())
                .collect(),
        )
    }

    /// A browser must not fill it in again after Back, or it would show another search than the results are of.
    pub(super) fn draw(&self) -> Markup {
        let words = self.values("q").collect::<Vec<_>>().join(" ");
        let is_chosen = |name, word: &str| self.values(name).any(|value| value == word);
        html! {
            form role="search" action="./" autocomplete="off" {
                div.words {
                    input type="search" name="q" value=(clipped(&words, LONGEST_WORDS)) aria-label="Words"
                        placeholder="What should it do?";
                    button { "Search" }
                }
                div.filters {
                    @for filter in TYPED { (self.typed(filter)) }
                    label {
                        span { "Scope" }
                        select name="scope" {
                            option value="" { "not chosen" }
                            @for word in Scope::WORDS { option selected[is_chosen("scope", word)] { (word) } }
                        }
                    }
                    fieldset {
                        legend { "Promises" }
                        @for word in Promise::WORDS {
                            label {
                                input type="checkbox" name="promise" value=(word) checked[is_chosen("promise", word)];
                                (word.replace('_', " "))
                            }
                        }
                    }
                    label.retired {
                        input type="checkbox" name="retired" value="true" checked[is_chosen("retired", "true")];
                        "Retired too"
                    }
                }
                datalist #kinds { @for kind in KINDS { option value=(kind) {} } }
            }
        }
    }

    /// One field for each value, or an empty one.
    fn typed(&self, (name, label, example): (&str, &str, &str)) -> Markup {
        let empty = self.values(name).next().is_none().then_some("");
        let list = ["accepts", "produces"].contains(&name).then_some("kinds");
        html! {
            @for value in self.values(name).chain(empty) {
                label {
                    span { (label) }
                    input name=(name) value=(clipped(value, LONGEST_VALUE)) placeholder=(example) list=[list]
                        autocapitalize="none" spellcheck="false";
                }
            }
        }
    }
}

/// A filter as the form names it.
pub(super) fn describe(name: &str, value: &str) -> Markup {
    let typed = TYPED.iter().find(|(one, ..)| *one == name).map(|(_, label, _)| *label);
    let label = typed.unwrap_or(match name {
        "q" => "Words",
        "retired" => "Retired too",
        "promise" => "Promise",
        _ => "Scope",
    });
    html! { (label) ": " bdi { (clipped(value, 80)) } }
}
