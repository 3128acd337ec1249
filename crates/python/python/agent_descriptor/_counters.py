"""Counts each caller's requests for the guard."""

import asyncio
import math
import secrets
import time
from collections import OrderedDict
from collections.abc import Awaitable
from typing import Any, Protocol

_HOUR = 3600

_MOST_CALLERS = 100_000

# The JavaScript package runs the same scripts, so workers in both languages can share a server.
_TAKE = """
if tonumber(redis.call('GET', KEYS[1]) or '0') + ARGV[1] > tonumber(ARGV[2]) then
  local left = redis.call('TTL', KEYS[1])
  return left < 0 and 3600 or math.max(left, 1)
end
if redis.call('INCRBY', KEYS[1], ARGV[1]) == tonumber(ARGV[1]) then
  redis.call('EXPIRE', KEYS[1], 3600)
end
return 0
"""

_ENTER = """
local now = redis.call('TIME')[1]
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - 3600)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
redis.call('ZADD', KEYS[1], now, ARGV[1])
return redis.call('EXPIRE', KEYS[1], 3600)
"""

_LEAVE = "return redis.call('ZREM', KEYS[1], ARGV[1])"


class Counter(Protocol):
    """Where the guard counts. Each method must be one atomic step."""

    async def take(self, caller: str, calls: int, per_hour: int) -> int:
        """Count the calls and return 0, or count none and return the seconds to wait."""

    async def enter(self, caller: str, most: int) -> str | None:
        """Return a ticket for one running request, or None if the caller has `most` already."""

    async def leave(self, caller: str, ticket: str) -> None:
        """Take a ticket back."""


class MemoryCounter:
    """Counts in this process. Past 100,000 callers in an hour, it forgets the earliest."""

    def __init__(self) -> None:
        self._hours: OrderedDict[str, tuple[float, int]] = OrderedDict()
        self._running: dict[str, int] = {}

    async def take(self, caller: str, calls: int, per_hour: int) -> int:
        """See `Counter`."""
        now = time.monotonic()
        end, used = self._hours.get(caller, (now, 0))
        if end <= now:
            end, used = now + _HOUR, 0
            self._hours.pop(caller, None)
        if used + calls > per_hour:
            return min(math.ceil(end - now), _HOUR)
        self._hours[caller] = (end, used + calls)
        if len(self._hours) > _MOST_CALLERS:
            self._hours.popitem(last=False)
        return 0

    async def enter(self, caller: str, most: int) -> str | None:
        """See `Counter`."""
        running = self._running.get(caller, 0)
        if running >= most:
            return None
        self._running[caller] = running + 1
        return caller

    async def leave(self, caller: str, ticket: str) -> None:
        """See `Counter`."""
        del ticket
        running = self._running.pop(caller) - 1
        if running:
            self._running[caller] = running


class _Redis(Protocol):
    def eval(self, script: str, numkeys: int, /, *keys_and_args: str) -> Awaitable[Any] | str: ...


class RedisCounter:
    """Counts in Redis, for several workers. The ticket of a worker that died lapses in an hour.

    Args:
        redis: A `redis.asyncio.Redis`.
        prefix: The start of every key. Give each agent its own.

    """

    def __init__(self, redis: _Redis, prefix: str = "agent-descriptor") -> None:
        self._redis, self._prefix = redis, prefix

    async def take(self, caller: str, calls: int, per_hour: int) -> int:
        """See `Counter`."""
        return await self._run(_TAKE, f"hour:{caller}", str(calls), str(per_hour))

    async def enter(self, caller: str, most: int) -> str | None:
        """See `Counter`."""
        ticket = secrets.token_hex(16)
        return ticket if await self._run(_ENTER, f"running:{caller}", ticket, str(most)) else None

    async def leave(self, caller: str, ticket: str) -> None:
        """See `Counter`."""
        # A request that is cancelled must still give its ticket back.
        await asyncio.shield(self._run(_LEAVE, f"running:{caller}", ticket))

    async def _run(self, script: str, key: str, *arguments: str) -> int:
        answer = self._redis.eval(script, 1, f"{self._prefix}:{key}", *arguments)
        if not isinstance(answer, Awaitable):
            message = "give a `redis.asyncio.Redis`, and not the blocking client"
            raise TypeError(message)
        return int(await answer)
