//! A search from the names and values of a query string.

use agent_descriptor_checker::kinds::Kind;
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{List, Promise, Scope, Standard, Stated};

use super::{InvalidSearch, Search, handle::handle_term, words::Word};

const NAMES: [&str; 8] =
    ["q", "accepts", "produces", "promise", "compliance", "handle", "scope", "retired"];

const MAX_PARAMETERS: usize = 32;
const MAX_VALUE_BYTES: usize = 512;
const MAX_WORDS: usize = 32;

fn push<T>(list: &mut Stated<List<T>>, entry: T) {
    match list {
        Stated::Is(list) => list.push(entry),
        silent => *silent = [entry].into(),
    }
}

fn kind(text: &str) -> Result<Kind, String> {
    text.parse::<Kind>().map_err(|error| match error.suggestion() {
        Some(meant) => format!("a kind or a media type; did you mean {}?", quoted(meant)),
        None => "a kind or a media type, such as `text` or `application/pdf`".into(),
    })
}

impl Search {
    /// Adds one parameter of `GET /v1/search`. All that are added must hold.
    ///
    /// | Name | Value |
    /// |---|---|
    /// | `q` | Words of the agent's name, `does` or summary, or of its offerings and their tags |
    /// | `accepts`, `produces` | A kind or media type that one offering takes or returns |
    /// | `promise` | A promise about data, such as `no_training` |
    /// | `compliance` | A standard that is claimed and has not expired, such as `soc2` |
    /// | `handle` | The handle that the agent claims |
    /// | `scope` | The scope of an offering |
    /// | `retired` | `true` to find agents that have retired too |
    pub fn with(mut self, name: &str, value: &str) -> Result<Self, InvalidSearch> {
        let refuse = |message: String| Err(InvalidSearch(message));
        if !NAMES.contains(&name) {
            return refuse(format!("{} is no filter; they are {}", quoted(name), listed(NAMES)));
        }
        if value.len() > MAX_VALUE_BYTES {
            return refuse(format!("`{name}` is too long: the limit is {MAX_VALUE_BYTES} bytes"));
        }
        if self.parameters.len() == MAX_PARAMETERS {
            return refuse(format!(
                "`{name}` is one too many: the limit is {MAX_PARAMETERS} filters"
            ));
        }
        if let Err(expected) = self.read(name, value.trim()) {
            return refuse(format!("`{name}` is {}, and must be {expected}", quoted(value)));
        }
        if self.words.len() > MAX_WORDS {
            return refuse(format!("`q` is too long: the limit is {MAX_WORDS} words"));
        }
        self.parameters.push((name.into(), value.into()));
        Ok(self)
    }

    /// The error says what was expected.
    fn read(&mut self, name: &str, value: &str) -> Result<(), String> {
        let one_of = |words: &[&str]| format!("one of {}", listed(words));
        match name {
            "accepts" => push(&mut self.filters.accepts, kind(value)?),
            "produces" => push(&mut self.filters.produces, kind(value)?),
            "promise" => {
                let promise = Promise::from_word(value).ok_or_else(|| one_of(Promise::WORDS))?;
                push(&mut self.filters.promises, promise);
            }
            "compliance" => {
                let standard = Standard::new(value).ok_or("a lower-case token, such as `soc2`")?;
                push(&mut self.filters.compliance, standard);
            }
            "scope" => {
                self.scopes.push(Scope::from_word(value).ok_or_else(|| one_of(Scope::WORDS))?);
            }
            "retired" => self.includes_retired = value.parse().map_err(|_| "`true` or `false`")?,
            "handle" if value.is_empty() => return Err("a handle".into()),
            "handle" => self.handles.push(handle_term(value)),
            _ => {
                let words = Word::all_of(value);
                self.has_only_signs |= words.is_empty() && !value.is_empty();
                self.words.extend(words);
            }
        }
        Ok(())
    }
}
