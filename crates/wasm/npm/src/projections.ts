// What is derived from a Descriptor. A projection comes as `document`, beside any warnings.

import { type Data, decodeText } from "./encoding.js";
import type { Imported, Operations, Produced } from "./generated/operations.js";
import type * as Options from "./options.js";
import { perform } from "./perform.js";

/**
 * A projection of any kind, with that kind's default settings.
 * @throws {RefusedError} If the Descriptor has an error, or the deployment lacks a fact.
 */
export function project(
  descriptor: Data,
  kind: Operations["project"]["request"]["as"],
  options?: Options.ProjectOptions,
): Produced {
  return perform("project", { descriptor, as: kind }, options);
}

/**
 * The A2A card. It is signed if a `seed` is given.
 * @throws {RefusedError} If the Descriptor has an error, or the deployment lacks a fact.
 */
export function projectA2a(descriptor: Data, options?: Options.ProjectA2aOptions): Produced {
  return perform("project-a2a", { descriptor }, options);
}

/**
 * The registration manifest of a bound Descriptor.
 * @throws {RefusedError} If the Descriptor has an error, or the deployment lacks a fact.
 */
export function projectRegistration(descriptor: Data, options?: Options.ProjectRegistrationOptions): Produced {
  return perform("project-registration", { descriptor }, options);
}

/**
 * The capability manifest of a bound Descriptor.
 * @throws {RefusedError} If the Descriptor has an error, or the deployment lacks a fact.
 */
export function projectManifest(descriptor: Data, options?: Options.ProjectManifestOptions): Produced {
  return perform("project-manifest", { descriptor }, options);
}

/**
 * The AgentDoc of a bound Descriptor, as JSON or as a page. The page takes a draft too.
 * @throws {RefusedError} If the Descriptor has an error, or a source cannot be read.
 */
export function projectAgentdoc(descriptor: Data, options?: Options.ProjectAgentdocOptions): Produced {
  return perform("project-agentdoc", { descriptor }, options);
}

/**
 * A SoW reference to the `members`, which are JSON pointers. With a `proposal`, that proposal, signed.
 * @throws {RefusedError} If the Descriptor has an error, or lacks one of the members.
 */
export function projectSow(descriptor: Data, members: string[], options?: Options.ProjectSowOptions): Produced {
  return perform("project-sow", { descriptor, members }, options);
}

/**
 * The AgentDoc as plain text. It takes a draft too.
 * @throws {RefusedError} If the Descriptor has an error.
 */
export function show(descriptor: Data, options?: Options.ShowOptions): string {
  return decodeText("document", perform("show", { descriptor }, options).document);
}

/**
 * The page that the AgentDoc would have. It takes a draft too.
 * @throws {RefusedError} If the Descriptor has an error.
 */
export function previewPage(descriptor: Data, options?: Options.PreviewPageOptions): string {
  return decodeText("document", perform("preview-page", { descriptor }, options).document);
}

/**
 * The A2A card, with a stand-in address if there is no `deployment`.
 * @throws {RefusedError} If the Descriptor has an error.
 */
export function previewCard(descriptor: Data, options?: Options.PreviewCardOptions): Produced {
  return perform("preview-card", { descriptor }, options);
}

/**
 * A draft Descriptor from an A2A card. The findings list what was guessed.
 * @throws {RefusedError} If the card cannot be read.
 */
export function importCard(card: Data, options?: Options.ImportCardOptions): Imported {
  return perform("import-card", { document: card }, options);
}
