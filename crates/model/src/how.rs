//! How the work of an offering or a step gets done (edition 0.42, 12.3).

use agent_descriptor_json::Node;

use crate::{
    List, Stated,
    macros::{record, vocabulary},
    people::read_at_least_one,
};

record! {
    /// How the work gets done.
    pub struct How as "`how`" {
        optional {
            /// What decides the next step.
            control: Control {
                diff: All(&[Weakens(Becomes("model")), Weakens(Silenced), Review]),
                shown: detail("control: {}"),
            },
            /// What part a model has in it.
            intelligence: Intelligence { diff: Weakens(Heightened), shown: detail("intelligence: {}") },
            /// Whether its cost is known beforehand.
            cost: Cost { diff: Weakens(Heightened), shown: detail("cost: {}") },
            /// How much of it is specified.
            contract: Contract { diff: Weakens(Heightened), shown: detail("contract: {}") },
        }
    }
}

vocabulary! {
    /// What decides the next step.
    pub enum Control {
        /// A program.
        Script = "script",
        /// An AI model.
        Model = "model",
        /// A person.
        Person = "person",
    }
}

vocabulary! {
    /// What part a model has in the work, least first.
    pub enum Intelligence {
        /// No model is used.
        None = "none",
        /// A model is asked set questions.
        Called = "called",
        /// A model works freely.
        Open = "open",
    }
}

vocabulary! {
    /// Whether the cost of the work is known beforehand, best known first.
    pub enum Cost {
        /// It costs nothing to run.
        None = "none",
        /// It is counted by use.
        Metered = "metered",
        /// Nothing bounds it.
        Unbounded = "unbounded",
    }
}

vocabulary! {
    /// How much of the work is specified, most first.
    pub enum Contract {
        /// All that happens.
        Full = "full",
        /// What goes in and what comes out.
        Ends = "ends",
        /// Only the aim.
        Goal = "goal",
    }
}

record! {
    /// The command that a host runs for a scripted offering.
    pub struct Run as "`run`" {
        expected {
            /// The program and its arguments.
            #[schemars(length(min = 1))]
            command: List<String> => read_at_least_one {
                diff: Review,
                version: InOrder,
                shown: NEVER,
            },
            /// Where the host finds the answer.
            #[schemars(with = "serde_json::Value")]
            reply: Node<'static> { diff: Review, shown: NEVER },
        }
        optional {
            /// What is added to the command for each file.
            #[schemars(with = "serde_json::Value")]
            per_file: Node<'static> { diff: Review, shown: NEVER },
            /// How the message reaches the command.
            #[schemars(with = "serde_json::Value")]
            message_file: Node<'static> { diff: Review, shown: NEVER },
            /// When the host hands the job to a person.
            #[schemars(with = "serde_json::Value")]
            escalate_when: Node<'static> { diff: Review, shown: NEVER },
        }
    }
}
