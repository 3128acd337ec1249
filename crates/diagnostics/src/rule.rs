//! Rules, and the one list that holds them all.

use agent_descriptor_model::Edition;

use crate::Severity;

/// Whether a finding of a rule settles that a document does not conform, or that a request is refused.
///
/// This verdict is fixed. A finding's [`Severity`] is only the level at which it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decides {
    /// No finding of the rule does, at whatever level it is shown.
    Never,
    /// Every finding of the rule does.
    Always,
    /// Every finding does from this edition on, as an error. Under an earlier one it is a warning.
    Since(Edition),
    /// The rule's code weighs each case, and those that it reports as errors do.
    ByCase,
}

/// One thing that is checked. [`declare_rules!`](crate::declare_rules) makes one.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The stable name, such as `kind-invalid`.
    pub name: &'static str,
    /// The usual severity of its findings.
    pub severity: Severity,
    /// Whether, and in which editions, it decides conformance.
    pub decides: Decides,
    /// The section of the specification that it comes from, or the name of another standard.
    pub section: &'static str,
    /// What to do, where a finding has nothing more exact to say.
    pub help: &'static str,
    doc: &'static str,
    /// The path of the module that declares it.
    module: &'static str,
}

impl Rule {
    #[doc(hidden)]
    pub const fn __new(
        (name, section, severity, decides): (&'static str, &'static str, Severity, Decides),
        help: &'static str,
        doc: &'static str,
        module: &'static str,
    ) -> Self {
        Self { name, severity, decides, section, help, doc, module }
    }

    /// The rule with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        unordered().find(|rule| rule.name == name)
    }

    /// What the rule finds, in one line.
    pub fn summary(&self) -> &'static str {
        self.doc.lines().next().unwrap_or_default().trim()
    }

    /// The rule's page, in Markdown: what it finds, why, an example, what to use instead, and its fix.
    pub fn explanation(&self) -> String {
        let page = self.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        if self.has_fix() || page.is_empty() { page } else { page + "\n\nFix: none." }
    }

    /// Whether some of its findings carry a fix. Its page then has a paragraph that starts with `Fix:`.
    pub fn has_fix(&self) -> bool {
        self.doc.lines().any(|line| line.trim_start().starts_with("Fix: "))
    }

    /// The crate that declares the rule, as Rust code spells its name.
    pub fn crate_name(&self) -> &'static str {
        self.module.split("::").next().unwrap_or_default()
    }

    /// Whether the rule is declared in the module with this path, or in one inside it.
    #[doc(hidden)]
    pub fn is_declared_in(&self, module: &str) -> bool {
        self.module
            .strip_prefix(module)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }

    /// Whether a finding at this severity decides, where a report's JSON does not say.
    pub(crate) fn implies_a_verdict(&self, severity: Severity) -> bool {
        match self.decides {
            Decides::Never => false,
            Decides::Always => true,
            Decides::Since(_) | Decides::ByCase => severity == Severity::Error,
        }
    }

    /// The severity of a finding that is reported as `wanted` under `edition`, and whether it decides.
    pub(crate) fn weigh(&self, wanted: Severity, edition: Edition) -> (Severity, bool) {
        match self.decides {
            Decides::Never => (wanted, false),
            Decides::Since(first) if !edition.at_least(first) => {
                (wanted.min(Severity::Warning), false)
            }
            Decides::Since(_) => (Severity::Error, true),
            Decides::Always => (wanted, true),
            Decides::ByCase => (wanted, wanted == Severity::Error),
        }
    }
}

/// A rule is known by its name.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

/// The rules of one use of `declare_rules!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Declared(pub &'static [&'static Rule]);

inventory::collect!(Declared);

fn unordered() -> impl Iterator<Item = &'static Rule> {
    inventory::iter::<Declared>().flat_map(|declared| declared.0.iter().copied())
}

/// Every rule that is declared anywhere in the program, in the order of their names.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let mut rules: Vec<_> = unordered().collect();
    rules.sort_by_key(|rule| rule.name);
    rules.into_iter()
}

/// Declares rules as statics, and adds them to [`rules`].
///
/// Each has a doc comment, which becomes its page, then its name, its source, its usual
/// [`Severity`], what it [`Decides`], and its help. The crate's front page has an example.
#[macro_export]
macro_rules! declare_rules {
    ($(
        $(#[doc = $doc:literal])+
        $vis:vis $id:ident($name:literal, $section:literal, $severity:ident, $decides:expr)
            => $help:literal;
    )+) => {
        $(
            $(#[doc = $doc])+
            $vis static $id: $crate::Rule = {
                use $crate::Decides;
                $crate::Rule::__new(
                    ($name, $section, $crate::Severity::$severity, $decides),
                    $help,
                    concat!($($doc, "\n"),+),
                    module_path!(),
                )
            };
        )+
        $crate::__submit! { $crate::Declared(&[$(&$id),+]) }
    };
}
