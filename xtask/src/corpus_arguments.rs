//! For generated arguments, `preflight` of an adopted tool agrees with the tool's own schema.

use agent_descriptor_caller::{Payload, preflight};
use agent_descriptor_checker::{Conforming, Options};
use anyhow::{anyhow, ensure};
use serde_json::{Value, json};

use crate::corpus_tally::Tally;

const CALLS_OF_A_TOOL: usize = 60;

/// `draft` was adopted from `listed`. No call has an argument that its tool does not name, since `preflight` refuses those.
pub(crate) fn agreement(draft: &Value, listed: &Value, tally: &mut Tally) -> anyhow::Result<()> {
    let draft = Conforming::check(draft.to_string(), &Options::new())?;
    let (mut dice, mut verdicts) = (Dice(1), [0, 0]);
    for tool in listed["tools"].as_array().into_iter().flatten() {
        let (name, schema) = (tool["name"].as_str().unwrap_or_default(), &tool["inputSchema"]);
        let oracle = jsonschema::options().should_validate_formats(false).build(schema);
        let oracle = oracle.map_err(|error| anyhow!("{name}: {error}"))?;
        let mut disagreements = Vec::new();
        for _ in 0..CALLS_OF_A_TOOL {
            let call = dice.object(schema, schema);
            let inputs: Vec<_> = (call.as_object().into_iter().flatten())
                .map(|(name, value)| (name.as_str(), Payload::from(value.clone())))
                .collect();
            let is_valid = oracle.is_valid(&call);
            verdicts[usize::from(is_valid)] += 1;
            if preflight(&draft, name, &inputs).report.conforms() != is_valid {
                disagreements.push(call);
            }
        }
        tally.compare(name, &disagreements.first(), &None);
    }
    let [invalid, valid] = verdicts;
    println!("preflight was given {valid} valid and {invalid} invalid calls");
    ensure!(valid > 0 && invalid > 0, "the calls must have both verdicts");
    Ok(())
}

/// Makes values that mostly follow a schema. It makes the same ones on every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound.max(1)
    }

    fn pick(&mut self, choices: &Value) -> Value {
        choices[self.below(choices.as_array().map_or(0, Vec::len))].clone()
    }

    fn object(&mut self, root: &Value, schema: &Value) -> Value {
        let mut object = json!({});
        for (name, member) in schema["properties"].as_object().into_iter().flatten() {
            let is_required =
                schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            if self.below(16) < if is_required { 15 } else { 8 } {
                object[name] = self.value(root, member);
            }
        }
        object
    }

    fn value(&mut self, root: &Value, schema: &Value) -> Value {
        let target = schema["$ref"].as_str().and_then(|to| root.pointer(to.strip_prefix('#')?));
        let schema = target.unwrap_or(schema);
        let union = schema.get("anyOf").or(schema.get("oneOf"));
        match schema["type"].as_str() {
            _ if self.below(8) == 0 => {
                self.pick(&json!([null, true, -1, 2.5, "", "7", [], [1], {}, {"size": 1}]))
            }
            _ if let Some(only) = schema.get("const") => only.clone(),
            _ if let Some(choices) = schema.get("enum") => self.pick(choices),
            _ if let Some(branches) = union => {
                let branch = self.pick(branches);
                self.value(root, &branch)
            }
            Some("object") => self.object(root, schema),
            Some("array") => {
                (0..self.below(3)).map(|_| self.value(root, &schema["items"])).collect()
            }
            Some("integer" | "number") => self.below(13).into(),
            Some("boolean") => (self.below(2) == 0).into(),
            Some("null") => Value::Null,
            _ => "word".into(),
        }
    }
}
