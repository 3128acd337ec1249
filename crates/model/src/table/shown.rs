//! Where an AgentDoc has a member: in its JSON, and on the page that a person reads.

/// How a member is shown. Start from a constant or a function of this module.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    /// How the page draws it.
    pub look: Look,
    /// Its own place. Without one, it travels inside the value of the member that holds it.
    pub home: Option<Home>,
    /// The same, in the JSON of edition 0.42.
    pub later_home: Option<Home>,
    /// The name that the reference assembler gives it, in the same section.
    pub other_name: Option<&'static str>,
    /// Whether its silence is named.
    pub names_silence: bool,
    /// How the page words a value.
    pub style: Style,
    /// How the page words `[]`.
    pub empty: &'static str,
    /// Whether another source may state it where the Descriptor does not.
    pub has_other_sources: bool,
    /// What an offering's open scope changes for it.
    pub when_open: WhenOpen,
}

/// What an offering's open scope changes for one of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenOpen {
    /// Nothing.
    Same,
    /// It bounds the offering, so its silence is named.
    Bounds,
    /// It says what the offering can do, so an open-ended one is shown without it.
    Claims,
}

/// A member's own place in an AgentDoc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Home {
    /// The section.
    pub section: Section,
    /// Its name in that section's JSON. `None` if the JSON has it elsewhere.
    pub name: Option<&'static str>,
}

/// The sections of an AgentDoc, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the standard's section of that name")]
pub enum Section {
    Identity,
    Shape,
    Sells,
    Asked,
    Role,
    Access,
    Refuses,
    Reaches,
    Leaves,
    Configs,
    Handling,
    Standing,
    Triggers,
}

impl Section {
    /// Every section, in order.
    pub const ALL: [Self; 13] = [
        Self::Identity,
        Self::Shape,
        Self::Sells,
        Self::Asked,
        Self::Role,
        Self::Access,
        Self::Refuses,
        Self::Reaches,
        Self::Leaves,
        Self::Configs,
        Self::Handling,
        Self::Standing,
        Self::Triggers,
    ];

    /// Its name in an AgentDoc's JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Shape => "shape",
            Self::Sells => "sells",
            Self::Asked => "asked",
            Self::Role => "role",
            Self::Access => "access",
            Self::Refuses => "refuses",
            Self::Reaches => "reaches",
            Self::Leaves => "leaves",
            Self::Configs => "configs",
            Self::Handling => "handling",
            Self::Standing => "standing",
            Self::Triggers => "triggers",
        }
    }
}

/// How the page draws a member.
#[derive(Clone, Copy, Debug)]
pub enum Look {
    /// Nothing is decided.
    Undecided,
    /// It is in no form of the AgentDoc.
    Never,
    /// It is for programs, and the page leaves it out.
    JsonOnly,
    /// Each member inside it says how it is drawn.
    Parts,
    /// The code that draws the object around it draws it too.
    ByParent,
    /// A row with this label. An object is one entry: its name, then the details of the others.
    Row(&'static str),
    /// A detail of the entry for the object around it. `{}` stands for the value.
    Detail(&'static str),
    /// Rows that take code to word.
    Drawn(Drawing),
}

/// How the page words a value.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// As it is.
    Text,
    /// As something to type.
    Code,
    /// As a link.
    Link,
    /// Each line as an entry of its own.
    Lines,
    /// All the entries of a list on one line.
    OneLine,
    /// Each name as it is. The JSON has an object with that `name`.
    Names,
    /// Each entry as it is. The JSON adds that its `state` is `declared`.
    Declared,
    /// `true` and `false` as these two phrases.
    Flag(&'static str, &'static str),
    /// Each word, followed by what it means.
    Explained(&'static [(&'static str, &'static str)]),
}

/// The rows that `projections` words in code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each draws the member that names it")]
pub enum Drawing {
    Subject,
    Standing,
    Offerings,
    Schemes,
    Sealing,
    Promises,
    Retention,
    Compliance,
    Settings,
    TestedModels,
    NamedConfigs,
    Replay,
    Inputs,
    Outputs,
    Needs,
    Delivers,
    Reporting,
    Revisions,
    InputModes,
    OutputModes,
    Scope,
    Workspace,
    Ceilings,
    Example,
    Trial,
    Views,
    Learning,
}

/// The member is in no form of the AgentDoc.
pub const NEVER: Shown = Shown::new(Look::Never, false);

/// The member is in the JSON, and not on the page.
pub const JSON_ONLY: Shown = Shown::new(Look::JsonOnly, false);

/// Each member inside it says how it is drawn.
pub const PARTS: Shown = Shown::new(Look::Parts, true);

/// The code that draws the object around it draws it too.
pub const BY_PARENT: Shown = Shown::new(Look::ByParent, false);

/// A row with a label, which says so when the member is not stated.
pub const fn row(label: &'static str) -> Shown {
    Shown::new(Look::Row(label), true)
}

/// A detail of the entry for the object around it, if it is stated. `{}` stands for the value.
pub const fn detail(template: &'static str) -> Shown {
    Shown::new(Look::Detail(template), false)
}

/// Rows that take code to word.
pub const fn drawn(drawing: Drawing) -> Shown {
    Shown::new(Look::Drawn(drawing), true)
}

#[expect(clippy::return_self_not_must_use, reason = "a decision is always the value of a field")]
impl Shown {
    pub(super) const UNDECIDED: Self = Self::new(Look::Undecided, false);

    const fn new(look: Look, names_silence: bool) -> Self {
        Self {
            look,
            home: None,
            later_home: None,
            other_name: None,
            names_silence,
            style: Style::Text,
            empty: "none",
            has_other_sources: false,
            when_open: WhenOpen::Same,
        }
    }

    /// It is the member `name` of `section`.
    pub const fn at(self, section: Section, name: &'static str) -> Self {
        let home = Some(Home { section, name: Some(name) });
        Self { home, later_home: home, ..self }
    }

    /// In the JSON of edition 0.42, it is the member `name` of `section`.
    pub const fn later_at(self, section: Section, name: &'static str) -> Self {
        Self { later_home: Some(Home { section, name: Some(name) }), ..self }
    }

    /// In the JSON of edition 0.42, only the members inside it have places.
    pub const fn later_in_parts(self) -> Self {
        Self { later_home: None, ..self }
    }

    /// The reference assembler calls it `name`.
    pub const fn also_called(self, name: &'static str) -> Self {
        Self { other_name: Some(name), ..self }
    }

    /// Its silence is named for an open offering alone.
    pub const fn bounds_an_open_scope(self) -> Self {
        Self { when_open: WhenOpen::Bounds, names_silence: false, ..self }
    }

    /// An open-ended offering is shown without it.
    pub const fn unless_open_ended(self) -> Self {
        Self { when_open: WhenOpen::Claims, ..self }
    }

    /// The page has it in `section`, and the JSON outside all sections.
    pub const fn on_the_page_in(self, section: Section) -> Self {
        let home = Some(Home { section, name: None });
        Self { home, later_home: home, ..self }
    }

    /// The page words it in this style.
    pub const fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The page words `[]` like this.
    pub const fn if_empty(self, empty: &'static str) -> Self {
        Self { empty, ..self }
    }

    /// Its silence is not named.
    pub const fn when_stated(self) -> Self {
        Self { names_silence: false, ..self }
    }

    /// Its silence is named.
    pub const fn even_if_silent(self) -> Self {
        Self { names_silence: true, ..self }
    }

    /// A card or a registration may state it where the Descriptor does not.
    pub const fn or_from_other_sources(self) -> Self {
        Self { has_other_sources: true, ..self }
    }
}
