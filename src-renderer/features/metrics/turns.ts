type Turns = <T>(signal: AbortSignal, work: () => Promise<T>) => Promise<T>;

/** Runs `limit` pieces of work at a time. Work that is called off while it waits never starts. */
export function takeTurns(limit: number): Turns {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (signal, work) => {
    if (running < limit) running++;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
