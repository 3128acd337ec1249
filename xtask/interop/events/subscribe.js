// An ordinary subscriber, which leaves resuming to the library. It prints a line for all that it hears.
import process from "node:process";
import { EventSource } from "eventsource";

const events = new EventSource(`${process.argv[2]}/v1/events`);

/**
 * @param {MessageEvent<string>} event
 * @returns {void}
 */
function print(event) {
  /** @type {{ digest?: string }} */
  const data = JSON.parse(event.data);
  console.log(data.digest ?? event.type);
}

for (const name of ["descriptor_updated", "history_rewound", "message"]) {
  events.addEventListener(name, print);
}
events.addEventListener("open", () => {
  console.log("open");
});

// It ends when whoever started it closes its input.
process.stdin.resume().on("end", () => {
  events.close();
});
