// Serves one of the manual's servers on loopback. usage: listen.js NAME PORT

import { serve } from "@hono/node-server";

const [name, port] = process.argv.slice(2);
const { default: app } = await import(`./programs/${name}.js`);
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(port) });
