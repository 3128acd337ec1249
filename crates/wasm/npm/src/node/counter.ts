const HOUR = 3_600_000;
const MOST_CALLERS = 100_000;

/** Where the guard counts. Each method must be one atomic step. */
export interface Counter {
  /** Counts the calls and gives 0, or counts none and gives the seconds to wait. */
  take(caller: string, calls: number, perHour: number): number | Promise<number>;
  /** Gives a ticket for one running request, or none if the caller has `most` already. */
  enter(caller: string, most: number): string | undefined | Promise<string | undefined>;
  /** Takes a ticket back. */
  leave(caller: string, ticket: string): void | Promise<void>;
}

/** Counts in this process. Past 100,000 callers in an hour, it forgets the earliest. */
export class MemoryCounter implements Counter {
  private readonly hours = new Map<string, { end: number; used: number }>();
  private readonly running = new Map<string, number>();

  take(caller: string, calls: number, perHour: number): number {
    const now = performance.now();
    let hour = this.hours.get(caller);
    if (hour === undefined || hour.end <= now) {
      hour = { end: now + HOUR, used: 0 };
      this.hours.delete(caller);
      this.hours.set(caller, hour);
      if (this.hours.size > MOST_CALLERS) this.hours.delete(this.hours.keys().next().value ?? "");
    }
    if (hour.used + calls > perHour) return Math.ceil(Math.min(hour.end - now, HOUR) / 1000);
    hour.used += calls;
    return 0;
  }

  enter(caller: string, most: number): string | undefined {
    const running = this.running.get(caller) ?? 0;
    if (running >= most) return undefined;
    this.running.set(caller, running + 1);
    return caller;
  }

  leave(caller: string): void {
    const running = (this.running.get(caller) ?? 1) - 1;
    if (running === 0) this.running.delete(caller);
    else this.running.set(caller, running);
  }
}
