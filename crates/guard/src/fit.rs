//! Whether an A2A message can be a request for one offering.
//!
//! A part need not say which input it is for. So a message is refused only if no way of dealing out its parts fits.

use std::collections::BTreeMap;

use agent_descriptor_caller::{
    Gate, Payload,
    refusal::{INPUT_KIND, INPUT_MISSING, INPUT_SCHEMA, INPUT_UNDECLARED},
};
use agent_descriptor_checker::{
    Finding,
    json::Node,
    kinds::{Kind, MediaType},
    model::{Input, Offering},
};
use agent_descriptor_diagnostics::quoted;

use crate::{
    message::{Content, Message, Part, decoded_size},
    refusal::{Code, Fault},
};

/// How many unnamed text parts are tried as inputs. All of them count towards the size.
const MOST_TEXTS: usize = 64;

/// An input, with its index.
type Slot<'d> = (usize, &'d Input);

pub(crate) struct Fit<'a> {
    pub(crate) gate: &'a Gate,
    pub(crate) offering: (usize, &'a Offering),
    pub(crate) message: &'a Message<'a>,
}

impl<'a> Fit<'a> {
    /// An unnamed object may hold the inputs by name, or be the value of one.
    pub(crate) fn faults(&self) -> Vec<Fault> {
        if self.offering.1.inputs.is_silent() || self.offering.1.inputs.lost_any() {
            return Vec::new();
        }
        let (parts, mut spread, mut was_spread) = (&self.message.parts, Vec::new(), false);
        for part in parts {
            match self.inputs_in(part) {
                Some(members) => {
                    was_spread = true;
                    spread.extend(members);
                }
                None => spread.push(part.clone()),
            }
        }
        let faults = self.faults_of(&spread);
        if was_spread && !faults.is_empty() && self.faults_of(parts).is_empty() {
            Vec::new()
        } else {
            faults
        }
    }

    fn inputs(&self) -> impl Iterator<Item = Slot<'a>> + use<'a> {
        self.offering.1.inputs.indexed()
    }

    fn input(&self, name: &str) -> Option<Slot<'a>> {
        self.inputs().find(|(_, input)| input.name == name)
    }

    fn inputs_in(&self, part: &Part<'a>) -> Option<impl Iterator<Item = Part<'a>> + use<'a>> {
        let (None, Content::Data(data)) = (part.input, &part.content) else { return None };
        // The HTTP+JSON binding of 0.3 wraps the value once more.
        let is_wrapped = data.as_object()?.members().len() == 1 && self.input("data").is_none();
        let members =
            data.get("data").filter(|_| is_wrapped).unwrap_or(data).as_object()?.members();
        let holds_inputs = members.iter().any(|member| self.input(member.name()).is_some())
            || self.inputs().all(|input| !self.misfits(input, &part.content).is_empty());
        let named = members
            .iter()
            .map(|it| Part { input: Some(it.name()), content: Content::Data(it.value()) });
        holds_inputs.then_some(named)
    }

    fn faults_of(&self, parts: &[Part<'a>]) -> Vec<Fault> {
        let (mut faults, mut given, mut loose) = (Vec::new(), Vec::new(), Vec::new());
        for Part { input: name, content } in parts {
            let Some(name) = *name else {
                loose.push(content);
                continue;
            };
            let input = self.input(name);
            faults.extend(input.into_iter().flat_map(|input| self.misfits(input, content)));
            if !faults.is_empty() {
                return faults;
            }
            given.push((name, payload(input.map(|(_, input)| input), content)));
        }
        if !loose.is_empty() {
            let open: Vec<_> = self
                .inputs()
                .filter(|(_, it)| given.iter().all(|(name, _)| *name != it.name))
                .collect();
            match self.deal_out(&loose, &open) {
                Ok(filled) => given
                    .extend(filled.into_iter().map(|name| (name, Payload::Value(String::new())))),
                Err(faults) => return faults,
            }
        }
        let is_whole = !self.message.goes_on;
        let is_certain = |finding: &Finding| {
            *finding.rule == INPUT_UNDECLARED
                || is_whole
                    && (*finding.rule == INPUT_MISSING
                        || *finding.rule == INPUT_SCHEMA && loose.is_empty())
        };
        let whole = self
            .gate
            .faults(&self.offering.1.id, given.iter().map(|(name, payload)| (*name, payload)));
        whole.iter().filter(|finding| is_certain(finding)).map(Fault::of).collect()
    }

    /// The names of the needed inputs that the unnamed parts can fill.
    fn deal_out(
        &self,
        loose: &[&Content<'a>],
        open: &[Slot<'a>],
    ) -> Result<Vec<&'a str>, Vec<Fault>> {
        let (texts, others): (Vec<_>, Vec<_>) =
            loose.iter().copied().partition(|it| matches!(it, Content::Text(..)));
        // Without a named offering, words are a person's, and may hold several values.
        let are_free_words = !texts.is_empty() && self.message.offering.is_none();
        self.check_words(&texts, open)?;
        let mut takers = Vec::new();
        for content in others {
            let faults: Vec<_> = open.iter().map(|&input| self.misfits(input, content)).collect();
            if faults.iter().all(|faults| !faults.is_empty()) {
                return Err(self.why_untaken(faults, content));
            }
            takers.push(faults.iter().map(Vec::is_empty).collect::<Vec<_>>());
        }
        if !each_has_its_own_input(&takers, open.len()) {
            let id = quoted(&self.offering.1.id);
            let words = format_args!("the message has more files and data parts than {id} takes");
            return Err(vec![Fault::new(Code::Invalid, words)]);
        }
        for content in texts.iter().take(if are_free_words { 0 } else { MOST_TEXTS }) {
            takers
                .push(open.iter().map(|&input| self.misfits(input, content).is_empty()).collect());
        }

        let mut needs = BTreeMap::<_, Vec<_>>::new();
        let is_filled = |group| {
            self.inputs().any(|(index, it)| {
                it.one_of.text() == Some(group) && open.iter().all(|it| it.0 != index)
            })
        };
        for (position, (_, input)) in open.iter().enumerate() {
            match input.one_of.text() {
                _ if input.required.is_true() => {
                    needs.entry((None, position)).or_default().push(position);
                }
                Some(group) if !is_filled(group) => {
                    needs.entry((Some(group), 0)).or_default().push(position);
                }
                _ => {}
            }
        }
        let in_words = |position: &usize| are_free_words && can_be_words(open[*position].1);
        let (spoken, needs): (Vec<_>, Vec<_>) =
            needs.into_values().partition(|need| need.iter().any(in_words));
        let mut holders = vec![None; takers.len()];
        let is_met = |&need: &usize| {
            assign(need, &needs, &takers, &mut holders, &mut vec![false; takers.len()])
        };
        let met = (0..needs.len()).filter(is_met).map(|need| &needs[need]);
        Ok(met.chain(&spoken).map(|need| open[need[0]].1.name.as_str()).collect())
    }

    /// As in `preflight`, the words stand for a `text` input, and are ignored where there is none.
    fn check_words(&self, texts: &[&Content<'a>], open: &[Slot<'a>]) -> Result<(), Vec<Fault>> {
        let inputs: Vec<_> = open.iter().filter(|(_, input)| input.kind == Kind::Text).collect();
        if let ([words], [input], Some(_)) = (texts, &*inputs, self.message.offering)
            && input.1.required.is_true()
            && !self.message.goes_on
        {
            let faults = self.misfits(**input, words);
            return if faults.is_empty() { Ok(()) } else { Err(faults) };
        }
        let length = |content: &&Content<'_>| {
            if let Content::Text(text, _) = content { text.len() as u64 } else { 0 }
        };
        let size: u64 = texts.iter().map(length).sum();
        let takes_words =
            |input: &Input| input.kind == Kind::Text || input.kind.is_file() && can_be_words(input);
        let mut limits =
            open.iter().filter(|(_, it)| takes_words(it)).map(|(_, input)| input.max_bytes.get());
        match limits.try_fold(0, |sum: u64, limit| Some(sum.saturating_add(*limit?))) {
            Some(most) if !inputs.is_empty() && size > most => {
                let words = format_args!(
                    "the text has {size} bytes, and the agent takes at most {most}; send less"
                );
                Err(vec![Fault::new(Code::TooLarge, words)])
            }
            _ => Ok(()),
        }
    }

    /// The faults for the input that comes nearest to taking a part.
    fn why_untaken(&self, faults: Vec<Vec<Fault>>, content: &Content<'_>) -> Vec<Fault> {
        let is_about_the_kind = |fault: &Fault| fault.rule == Some(&INPUT_KIND);
        faults.into_iter().find(|faults| !faults.iter().any(is_about_the_kind)).unwrap_or_else(
            || {
                let (code, what) = match content {
                    Content::Bytes(_, Some(it)) | Content::Url(_, Some(it)) => {
                        (Code::MediaType, format!("a file of the type {}", quoted(it.essence())))
                    }
                    Content::Data(_) => (Code::Invalid, "this data part".into()),
                    _ => (Code::MediaType, "a file".into()),
                };
                vec![Fault::new(
                    code,
                    format_args!(
                        "{} has no input left that takes {what}",
                        quoted(&self.offering.1.id)
                    ),
                )]
            },
        )
    }

    fn misfits(&self, input: Slot<'_>, content: &Content<'_>) -> Vec<Fault> {
        let payload = payload(Some(input.1), content);
        let is_a_file = matches!(payload, Payload::File { .. });
        let is_untyped = matches!(content, Content::Bytes(_, None) | Content::Url(_, None));
        let mut findings = self.gate.faults_of_one(self.offering, input, &payload);
        findings.retain(|finding| {
            !(*finding.rule == INPUT_KIND && is_untyped && input.1.kind.is_file())
        });
        let fault = |finding: &Finding| match Fault::of(finding) {
            fault if is_a_file && *finding.rule == INPUT_KIND => {
                Fault { code: Code::MediaType, ..fault }
            }
            fault => fault,
        };
        findings.iter().map(fault).collect()
    }
}

/// Finds a part for `need`, moving other needs to other parts if that helps. `takers[part][input]` says what fits.
fn assign(
    need: usize,
    needs: &[Vec<usize>],
    takers: &[Vec<bool>],
    holders: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    (0..takers.len()).any(|part| {
        if tried[part] || !needs[need].iter().any(|&input| takers[part][input]) {
            return false;
        }
        tried[part] = true;
        let is_free =
            holders[part].is_none_or(|other| assign(other, needs, takers, holders, tried));
        if is_free {
            holders[part] = Some(need);
        }
        is_free
    })
}

/// The same search as for needs, with parts and inputs in each other's roles.
fn each_has_its_own_input(takers: &[Vec<bool>], inputs: usize) -> bool {
    let parts: Vec<_> = (0..takers.len()).map(|part| vec![part]).collect();
    let takes: Vec<Vec<_>> =
        (0..inputs).map(|input| takers.iter().map(|fits| fits[input]).collect()).collect();
    let mut holders = vec![None; inputs];
    (0..parts.len())
        .all(|part| assign(part, &parts, &takes, &mut holders, &mut vec![false; inputs]))
}

fn can_be_words(input: &Input) -> bool {
    let Kind::File(media_type) = &input.kind else { return true };
    media_type.essence().starts_with("text/")
        || media_type.essence().ends_with("json")
        || !input.json_schema.is_silent()
}

/// What a part is to `preflight`, when it is given for `input`.
fn payload(input: Option<&Input>, content: &Content<'_>) -> Payload {
    let takes_a_file = input.is_some_and(takes_a_file);
    let file = |size, media_type: &Option<MediaType>| {
        // A file of no stated type may well be of the right one.
        let media_type = media_type.clone().or_else(|| input.map(|input| input.kind.mode()));
        Payload::File { size, media_type }
    };
    match content {
        Content::Text(text, media_type @ Some(_)) if takes_a_file => {
            file(text.len() as u64, media_type)
        }
        Content::Url(_, media_type)
            if input.is_some_and(|it| it.kind != Kind::Url && !it.is_grant()) =>
        {
            file(0, media_type)
        }
        Content::Text(text, _) | Content::Url(text, _) => Payload::Value((*text).into()),
        Content::Bytes(size, media_type) => file(*size, media_type),
        Content::Data(data) if takes_a_file && data.as_str().is_none() => {
            file(data.to_canonical().len() as u64, &"application/json".parse().ok())
        }
        Content::Data(data) => value(input, data),
    }
}

fn takes_a_file(input: &Input) -> bool {
    input.kind.is_file() && input.json_schema.is_silent() && !input.is_grant()
}

/// JSON has no other way to carry a file than as Base64 or as a `data:` URL.
fn encoded_file(text: &str, input: &Input) -> Option<Payload> {
    /// Anything shorter is more likely a word.
    const SHORTEST: usize = 16;
    let url = text.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let (stated, base64) = url.unwrap_or(("", text));
    let is_a_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(&byte);
    ((url.is_some() || base64.len() >= SHORTEST) && base64.bytes().all(is_a_digit)).then(|| {
        let media_type = Some(stated.parse().unwrap_or_else(|_| input.kind.mode()));
        Payload::File { size: decoded_size(base64), media_type }
    })
}

/// What a JSON value is to `preflight`, when it is given for `input`.
pub(crate) fn value(input: Option<&Input>, node: &Node<'_>) -> Payload {
    let encoded = node.as_str().zip(input.filter(|it| takes_a_file(it) && !can_be_words(it)));
    if let Some(file) = encoded.and_then(|(text, input)| encoded_file(text, input)) {
        return file;
    }
    // Writing a tree cannot fail.
    serde_json::to_value(node).unwrap_or_default().into()
}
