//! One call of a request, and what is wrong with it.

use agent_descriptor_caller::Gate;
use agent_descriptor_checker::{
    json::{Node, Value},
    model::Offering,
};

use crate::{
    fit::{Fit, value},
    message::{Content, Message},
    refusal::{Code, Fault},
};

/// The bytes of a message's data times the inputs that it might be for. Past that, it must name its offering.
const MOST_GUESSWORK: usize = 64 << 20;

/// What a call is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    CallTool,
    SendMessage,
    /// It starts no work, so it is neither judged nor counted.
    Other,
}

pub(crate) struct Call<'n> {
    pub(crate) method: Method,
    pub(crate) id: Option<&'n Node<'n>>,
    params: Option<&'n Node<'n>>,
}

/// Why a call is refused, and the offering that it was for, if that is clear.
pub(crate) struct Objection<'d> {
    pub(crate) faults: Vec<Fault>,
    pub(crate) offering: Option<&'d Offering>,
}

impl From<Fault> for Objection<'_> {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault], offering: None }
    }
}

impl<'n> Call<'n> {
    pub(crate) fn of_json_rpc(call: &'n Node<'n>) -> Self {
        let method = match call.text("method") {
            Some("tools/call") => Method::CallTool,
            Some("SendMessage" | "SendStreamingMessage" | "message/send" | "message/stream") => {
                Method::SendMessage
            }
            _ => Method::Other,
        };
        Self { method, id: call.get("id"), params: call.get("params") }
    }

    pub(crate) fn of_rest(body: &'n Node<'n>) -> Self {
        Self { method: Method::SendMessage, id: None, params: Some(body) }
    }

    pub(crate) fn objection<'d>(&self, gate: &'d Gate) -> Option<Objection<'d>> {
        let objection = match self.method {
            Method::CallTool => to_a_tool_call(self.params?, gate),
            Method::SendMessage => match Message::of(self.params?)? {
                Ok(message) => to_a_message(&message, gate)?,
                Err(fault) => fault.into(),
            },
            Method::Other => return None,
        };
        Some(objection).filter(|objection| !objection.faults.is_empty())
    }
}

fn to_a_tool_call<'d>(params: &Node<'_>, gate: &'d Gate) -> Objection<'d> {
    let Some(name) = params.text("name") else {
        return Fault::new(Code::OfferingUnknown, "the call has no `name` of a tool").into();
    };
    let members = match params.get("arguments").map(Node::value) {
        None | Some(Value::Null) => &[],
        Some(Value::Object(arguments)) => arguments.members(),
        Some(_) => return Fault::new(Code::Invalid, "`arguments` is not an object").into(),
    };
    let offering = gate.descriptor().descriptor().offering(name).map(|(_, offering)| offering);
    let input = |name: &str| offering?.inputs.readable().find(|input| input.name == name);
    let inputs: Vec<_> =
        members.iter().map(|it| (it.name(), value(input(it.name()), it.value()))).collect();
    let faults = gate.faults(name, inputs.iter().map(|(name, payload)| (*name, payload)));
    Objection { faults: faults.iter().map(Fault::of).collect(), offering }
}

fn to_a_message<'d>(message: &Message<'_>, gate: &'d Gate) -> Option<Objection<'d>> {
    let model = gate.descriptor().descriptor();
    let against = |offering: (usize, &'d Offering)| Objection {
        faults: Fit { gate, offering, message }.faults(),
        offering: Some(offering.1),
    };
    if let Some(name) = message.offering {
        let unknown = || Objection {
            faults: gate.faults(name, []).iter().map(Fault::of).collect(),
            offering: None,
        };
        return Some(model.offering(name).map_or_else(unknown, against));
    }
    if model.offerings.lost_any() {
        return None;
    }
    let unclear = |why| {
        Some(
            Fault::new(
                Code::OfferingUnclear,
                format_args!("{why}; name one as `metadata.offering`"),
            )
            .into(),
        )
    };
    let weight = |content: &Content<'_>| {
        if let Content::Data(data) = content { data.span().range().len() } else { 0 }
    };
    let weight: usize = message.parts.iter().map(|part| weight(&part.content) + 256).sum();
    let inputs: usize =
        model.offerings.readable().map(|offering| offering.inputs.readable().count()).sum();
    match &*model.offerings.indexed().collect::<Vec<_>>() {
        [] => None,
        [only] => Some(against(*only)),
        _ if weight.saturating_mul(inputs) > MOST_GUESSWORK => {
            unclear("the message is too large to try against every offering")
        }
        all if all.iter().any(|offering| against(*offering).faults.is_empty()) => None,
        _ => unclear("the message names no offering, and fits none"),
    }
}
