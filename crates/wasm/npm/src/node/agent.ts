import type { Data } from "../encoding.js";
import type * as Schema from "../generated/operations.js";
import type { Requirements } from "../generated/requirements.js";
import { meets, preflight, quote } from "../judge.js";
import type { MeetsOptions, PreflightOptions, QuoteOptions } from "../options.js";

type Settings = Pick<MeetsOptions, "edition" | "listing" | "max_bytes">;

/** A verified agent about which nobody needs to look. `resolve` and `pin` make one. */
export class Agent {
  /** The verdict, any warnings, and all that the listing says. */
  readonly report: Schema.PinReport;
  /** The exact bytes of its current Descriptor. */
  readonly descriptor: Uint8Array;
  private readonly settings: Settings;

  constructor(report: Schema.PinReport, descriptor: Uint8Array, settings: Settings) {
    this.report = report;
    this.descriptor = descriptor;
    this.settings = settings;
  }

  /** The agent's key. */
  get subject(): string {
    return this.report.subject ?? "";
  }

  /** The signed endpoints. Those that were pinned come first. */
  get endpoints(): Schema.Endpoint[] {
    return this.report.endpoints ?? [];
  }

  /** The preferred endpoint for `a2a` or `mcp`. It throws if there is none. */
  endpoint(protocol: string): Schema.Endpoint {
    const found = this.endpoints.find((endpoint) => endpoint.protocol === protocol);
    if (found) return found;
    throw new RangeError(`the agent lists no ${protocol} endpoint; a private one needs \`allowPrivate\``);
  }

  /** Says whether a request fits an offering. */
  preflight(offering?: string, inputs?: Schema.PreflightRequest["inputs"], options?: PreflightOptions): Schema.PreflightReport {
    return preflight(this.descriptor, offering, inputs, { ...this.settings, ...options });
  }

  /** Works out what a revision costs. */
  quote(offering: string, options: QuoteOptions): Schema.QuoteReport {
    return quote(this.descriptor, offering, { ...this.settings, ...options });
  }

  /** Says whether its declarations meet more requirements than the pin's. */
  meets(requirements: Requirements | Data, options?: MeetsOptions): Schema.MeetsReport {
    return meets(this.descriptor, requirements, { ...this.settings, ...options });
  }
}
