import type { Report } from "./generated/operations.js";

function summary({ findings }: Report): string {
  const errors = findings.filter(({ severity }) => severity === "error");
  const more = errors.length > 1 ? `, and ${errors.length - 1} more` : "";
  return errors[0] ? `${errors[0].message} (${errors[0].rule}${more})` : "the request was refused";
}

/** A function that produces something has refused to. */
export class RefusedError extends Error {
  override readonly name: string = "RefusedError";
  /** Every reason, each with its place. */
  readonly report: Report;

  constructor(report: Report) {
    super(summary(report));
    this.report = report;
  }
}
