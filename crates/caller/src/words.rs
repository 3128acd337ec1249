//! The closed lists of words in this crate's answers.

use agent_descriptor_model::__private::vocabulary;

vocabulary! {
    /// Whether a sender seals its request.
    pub enum Seal {
        /// A request in the clear is refused.
        Must = "must",
        /// Seal when you can.
        Should = "should",
        /// The agent has not asked to be sealed to, even if it has a key.
        MustNot = "must_not",
    }
}

vocabulary! {
    /// Who gives a value, from the furthest to the closest.
    pub enum Layer {
        /// The agent's author: the defaults, then the chosen named run config.
        Author = "author",
        /// Whoever built the agent into a solution.
        SolutionAuthor = "solution_author",
        /// The owning organization.
        Organization = "organization",
        /// A team in it.
        Team = "team",
        /// The person who sends the job.
        Person = "person",
        /// This one run.
        Run = "run",
    }
}

vocabulary! {
    /// Why a value is refused.
    pub enum Reason {
        /// The agent has no such setting.
        NotDeclared = "not_declared",
        /// Only the agent's owner may set it.
        NotSettable = "not_settable",
        /// The rule in force does not allow the value.
        NotAllowed = "not_allowed",
        /// A further layer has locked it.
        Locked = "locked",
    }
}

vocabulary! {
    /// How one requirement comes out, worst first.
    pub enum Verdict {
        /// The agent declares something else.
        NotMet = "not_met",
        /// The agent does not say, which fails too.
        NotStated = "not_stated",
        /// What the agent declares meets it.
        Met = "met",
    }
}
