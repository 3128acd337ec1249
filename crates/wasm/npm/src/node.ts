// `agent-descriptor/node`: what needs files or the network.

export { RefusedError } from "./error.js";
export { Agent } from "./node/agent.js";
export { type Counter, MemoryCounter } from "./node/counter.js";
export { guard, type GuardOptions } from "./node/guard.js";
export { NetworkError } from "./node/network-error.js";
export { RedisCounter, type RedisLike } from "./node/redis.js";
export { pin, resolve, type ResolveOptions, ReviewNeededError } from "./node/resolve.js";
