//! A search from the names and values of a query string.

use agent_descriptor_checker::kinds::Kind;
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{List, Promise, Scope, Standard, Stated};

use super::{InvalidSearch, Search, handle::handle_term, words::asked_for};

const NAMES: [&str; 8] =
    ["q", "accepts", "produces", "promise", "compliance", "handle", "scope", "retired"];

/// The formats that people know by another name than their extension.
const FORMATS: [(&str, &str); 6] = [
    ("excel", "xlsx"),
    ("json lines", "jsonl"),
    ("markdown", "md"),
    ("plain text", "text"),
    ("powerpoint", "pptx"),
    ("word", "docx"),
];

const MAX_PARAMETERS: usize = 32;
const MAX_VALUE_BYTES: usize = 512;

/// The rest of a longer query is passed over.
const MOST_QUERY_BYTES: usize = 8 << 10;
const MOST_WORDS: usize = 128;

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

/// The kind of "pdf", ".pdf", "pdfs", "pdf file" or "word".
fn kind_meant(typed: &str) -> Option<String> {
    let mut words: Vec<_> = typed.split_whitespace().collect();
    if words.len() > 1 {
        words.pop_if(|last| {
            ["document", "file", "format", "image"].contains(&last.trim_end_matches('s'))
        });
    }
    let word = &*words.join(" ");
    let word =
        FORMATS.iter().find(|(name, _)| *name == word).map_or(word, |(_, extension)| extension);
    if word.contains(' ') {
        return None;
    }
    let meant = |word: &str| match word.parse::<Kind>() {
        Ok(kind) => Some(kind.to_string()),
        Err(error) => error.suggestion().map(String::from),
    };
    meant(word).or_else(|| meant(word.strip_suffix('s')?))
}

impl Search {
    /// Adds one parameter of `GET /v1/search`. All that are added must hold.
    ///
    /// | Name | Value |
    /// |---|---|
    /// | `q` | What is needed, in any words; or an agent's key, handle or name |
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
        if name != "q" && value.len() > MAX_VALUE_BYTES {
            return refuse(format!("`{name}` is too long: the limit is {MAX_VALUE_BYTES} bytes"));
        }
        if self.parameters.len() == MAX_PARAMETERS {
            return refuse(format!(
                "`{name}` is one too many: the limit is {MAX_PARAMETERS} filters"
            ));
        }
        let value = &value[..value.floor_char_boundary(MOST_QUERY_BYTES)];
        if let Err(expected) = self.read(name, value.trim()) {
            return refuse(format!("`{name}` is {}, and must be {expected}", quoted(value)));
        }
        self.parameters.push((name.into(), value.into()));
        Ok(self)
    }

    /// Whether [`Self::with`] knows this name.
    pub fn takes(name: &str) -> bool {
        NAMES.contains(&name)
    }

    /// The values that a person may mean by what they typed for a filter, the likeliest first. There is
    /// always one. "PDF" means `application/pdf`, and "SOC 2" means `soc2` or `soc-2`.
    pub fn spellings(name: &str, typed: &str) -> Vec<String> {
        let (typed, lower_case) = (typed.trim(), typed.trim().to_lowercase());
        let pieces: Vec<_> =
            lower_case.split([' ', '-', '_', '/']).filter(|it| !["", "iec"].contains(it)).collect();
        let spellings = match name {
            "accepts" | "produces" => {
                vec![typed.into(), kind_meant(&lower_case).unwrap_or_default()]
            }
            "compliance" => vec![typed.into(), pieces.concat(), pieces.join("-")],
            "promise" => vec![pieces.join("_")],
            "scope" => vec![pieces.join("-")],
            _ => Vec::new(),
        };
        let is_valid = |value: &String| Self::default().read(name, value).is_ok();
        let valid: Vec<_> = spellings.into_iter().filter(is_valid).collect();
        if valid.is_empty() { vec![typed.into()] } else { valid }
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
                self.query = format!("{} {value}", self.query).trim().into();
                self.query.truncate(self.query.floor_char_boundary(MOST_QUERY_BYTES));
                self.words = asked_for(&self.query);
                self.words.truncate(MOST_WORDS);
            }
        }
        Ok(())
    }
}
