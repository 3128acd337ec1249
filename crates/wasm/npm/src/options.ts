import type { Operations } from "./generated/operations.js";

/** An operation's request, without the members that its function takes as parameters of their own. */
type Rest<Name extends keyof Operations, Taken extends keyof Operations[Name]["request"]> = Omit<
  Operations[Name]["request"],
  Taken
>;

/** The options of a decision also take `allow_unsigned` in the spelling that is usual in JavaScript. */
interface Deciding {
  /** The same as `allow_unsigned`. */
  allowUnsigned?: boolean;
}

export type CanonicalOptions = Rest<"canonical", "document">;
export type CheckOptions = Rest<"check", "document">;
export type CompleteOptions = Rest<"complete", "document" | "offset">;
export type ConfigOptions = Rest<"config", "descriptor"> & Deciding;
export type DiffOptions = Rest<"diff", "old" | "new">;
export type DigestOptions = Rest<"digest", "document">;
export type DriftOptions = Rest<"drift", "descriptor" | "projection">;
export type FitsSchemaOptions = Rest<"fits-schema", "document">;
export type FixOptions = Rest<"fix", "document">;
export type HoverOptions = Rest<"hover", "document" | "offset">;
export type ImportCardOptions = Rest<"import-card", "document">;
export type JudgePinOptions = Rest<"judge-pin", "descriptor">;
export type LocatePinOptions = Rest<"locate-pin", never>;
export type MeetsOptions = Rest<"meets", "descriptor" | "requirements"> & Deciding;
export type PreflightOptions = Rest<"preflight", "descriptor" | "offering" | "inputs"> & Deciding;
export type PreviewCardOptions = Rest<"preview-card", "descriptor">;
export type PreviewPageOptions = Rest<"preview-page", "descriptor">;
export type ProjectA2aOptions = Rest<"project-a2a", "descriptor">;
export type ProjectAgentdocOptions = Rest<"project-agentdoc", "descriptor">;
export type ProjectManifestOptions = Rest<"project-manifest", "descriptor">;
export type ProjectOptions = Rest<"project", "descriptor" | "as">;
export type ProjectRegistrationOptions = Rest<"project-registration", "descriptor">;
export type ProjectSowOptions = Rest<"project-sow", "descriptor" | "members">;
export type QuoteOptions = Rest<"quote", "descriptor" | "offering"> & Deciding;
export type ReadListingOptions = Rest<"read-listing", "descriptor" | "listing">;
export type ReadOptions = Rest<"read", "document">;
export type ShowOptions = Rest<"show", "descriptor">;
export type SignOptions = Rest<"sign", "document" | "seed">;
export type SuccessionOptions = Rest<"succession", "old" | "new">;
export type VerifyOptions = Rest<"verify", "document">;
