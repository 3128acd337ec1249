import { randomUUID } from "node:crypto";
import type { Counter } from "./counter.js";

// The Python package runs the same scripts, so workers in both languages can share a server.
const TAKE = `
if tonumber(redis.call('GET', KEYS[1]) or '0') + ARGV[1] > tonumber(ARGV[2]) then
  local left = redis.call('TTL', KEYS[1])
  return left < 0 and 3600 or math.max(left, 1)
end
if redis.call('INCRBY', KEYS[1], ARGV[1]) == tonumber(ARGV[1]) then
  redis.call('EXPIRE', KEYS[1], 3600)
end
return 0
`;

const ENTER = `
local now = redis.call('TIME')[1]
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - 3600)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
redis.call('ZADD', KEYS[1], now, ARGV[1])
return redis.call('EXPIRE', KEYS[1], 3600)
`;

const LEAVE = "return redis.call('ZREM', KEYS[1], ARGV[1])";

/** A connected client of the package `redis`, or anything else that sends one command. */
export interface RedisLike {
  sendCommand(command: string[]): Promise<unknown>;
}

/** Counts in Redis, for several workers. The ticket of a worker that died lapses in an hour. */
export class RedisCounter implements Counter {
  private readonly redis: RedisLike;
  private readonly prefix: string;

  /** `prefix` is the start of every key. Give each agent its own. */
  constructor(redis: RedisLike, prefix = "agent-descriptor") {
    this.redis = redis;
    this.prefix = prefix;
  }

  take(caller: string, calls: number, perHour: number): Promise<number> {
    return this.run(TAKE, `hour:${caller}`, String(calls), String(perHour));
  }

  async enter(caller: string, most: number): Promise<string | undefined> {
    const ticket = randomUUID();
    return (await this.run(ENTER, `running:${caller}`, ticket, String(most))) === 0 ? undefined : ticket;
  }

  async leave(caller: string, ticket: string): Promise<void> {
    await this.run(LEAVE, `running:${caller}`, ticket);
  }

  private async run(script: string, key: string, ...values: string[]): Promise<number> {
    return Number(await this.redis.sendCommand(["EVAL", script, "1", `${this.prefix}:${key}`, ...values]));
  }
}
