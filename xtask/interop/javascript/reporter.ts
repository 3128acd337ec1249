// Prints one JSON value for each test: `null` if it passed, and else why it did not.

import type { TestEvent } from "node:test/reporters";
import { inspect } from "node:util";

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  for await (const { type, data } of events) {
    if (type === "test:pass") yield "null\n";
    if (type === "test:fail") yield `${JSON.stringify(`${data.name}: ${inspect(data.details.error.cause)}`)}\n`;
  }
}
