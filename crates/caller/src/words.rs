//! The closed lists of words in this crate's answers.

use crate::formats::vocabulary;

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
    /// The sort of refusal that an agent gives at its boundary.
    pub enum RefusalCode {
        /// It has no such offering.
        OfferingNotFound = "OFFERING_NOT_FOUND",
        /// The request reaches past what the offering declares.
        ScopeRefused = "SCOPE_REFUSED",
    }
}

vocabulary! {
    /// The check at an agent's boundary that a request fails, in the order in which they are made.
    pub enum ScopeReason {
        /// A resource is of a sort, or has an access, that the workspace lacks.
        Workspace = "workspace",
        /// The request allows an authority that the offering does not declare.
        Authority = "authority",
        /// The spend limit is missing, or above the ceiling.
        SpendLimit = "spend_limit",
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
