// The functions that judge. Each returns a report, whatever the documents hold.

import type { Data } from "./encoding.js";
import type * as Schema from "./generated/operations.js";
import type { Requirements } from "./generated/requirements.js";
import type * as Options from "./options.js";
import { perform } from "./perform.js";

/** Checks a Descriptor, or with `as` another kind of document. A finding carries its fix, if it has one. */
export function check(document: Data, options?: Options.CheckOptions): Schema.Report {
  return perform("check", { document }, options);
}

/** Is `ok` when a Descriptor conforms, its signature holds, and it has the `subject` and `digest` that are given. */
export function verify(document: Data, options?: Options.VerifyOptions): Schema.Report {
  return perform("verify", { document }, options);
}

/** Holds an agent to a buyer's requirements. What the Descriptor does not state is not met. */
export function meets(
  descriptor: Data,
  requirements: Requirements | Data,
  options?: Options.MeetsOptions,
): Schema.MeetsReport {
  return perform("meets", { descriptor, requirements }, options);
}

/** Says whether a request fits an offering, before it is sent. A file is given as `{size, media_type}`. */
export function preflight(
  descriptor: Data,
  offering?: string,
  inputs?: Schema.PreflightRequest["inputs"],
  options?: Options.PreflightOptions,
): Schema.PreflightReport {
  return perform("preflight", { descriptor, offering, inputs }, options);
}

/** Works out the settings that a run gets. */
export function config(descriptor: Data, options?: Options.ConfigOptions): Schema.ConfigReport {
  return perform("config", { descriptor }, options);
}

/** Works out what a revision costs. */
export function quote(descriptor: Data, offering: string, options: Options.QuoteOptions): Schema.QuoteReport {
  return perform("quote", { descriptor, offering }, options);
}

/** Lists what changed between two versions, and what that means to a caller. */
export function diff(before: Data, after: Data, options?: Options.DiffOptions): Schema.DiffReport {
  return perform("diff", { old: before, new: after }, options);
}

/** Says whether one version may follow another. */
export function succession(before: Data, after: Data, options?: Options.SuccessionOptions): Schema.Report {
  return perform("succession", { old: before, new: after }, options);
}

/** Finds where a card, a manifest, a proposal or an AgentDoc disagrees with its Descriptor. */
export function drift(descriptor: Data, projection: Data, options?: Options.DriftOptions): Schema.DriftReport {
  return perform("drift", { descriptor, projection }, options);
}

/** Says which URLs to read for `judgePin`. In Node, `resolve` of `agent-descriptor/node` does both. */
export function locatePin(options: Options.LocatePinOptions): Schema.Addresses {
  return perform("locate-pin", {}, options);
}

/** Judges what an agent publishes now against its pin, as `pin check` does. */
export function judgePin(descriptor: Data, options: Options.JudgePinOptions): Schema.PinReport {
  return perform("judge-pin", { descriptor }, options);
}

/** Verifies an agent's listing against its Descriptor, and gives the endpoints, the sign-in and the operator. */
export function readListing(descriptor: Data, listing: Data, options?: Options.ReadListingOptions): Schema.ListingReport {
  return perform("read-listing", { descriptor, listing }, options);
}
