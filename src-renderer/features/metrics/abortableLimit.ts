import pLimit from 'p-limit';

type Limit = <T>(signal: AbortSignal, work: () => Promise<T>) => Promise<T>;

/** Runs `limit` pieces of work at a time. Work that is called off while it waits never starts. */
export function abortableLimit(limit: number): Limit {
  const limited = pLimit(limit);
  return (signal, work) =>
    limited(() => {
      signal.throwIfAborted();
      return work();
    });
}
