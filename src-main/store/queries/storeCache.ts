/**
 * Keeps the last `max` answers about each store, by key. They hold for as long as its summary does,
 * which changes only during an import. Those who ask at once share the work. A failure is not kept.
 */
export function storeCache<Answer>(
  max: number,
): (store: { summary: object }, key: unknown, find: () => Promise<Answer>) => Promise<Answer> {
  const bySummary = new WeakMap<object, Map<string, Promise<Answer>>>();
  return ({ summary }, key, find) => {
    const recent = bySummary.get(summary) ?? new Map<string, Promise<Answer>>();
    bySummary.set(summary, recent);
    const name = JSON.stringify(key);
    const answer = recent.get(name) ?? find();
    answer.catch(() => recent.get(name) === answer && recent.delete(name));
    // A map keeps the order of insertion. lru-cache takes longer to load than a count takes.
    recent.delete(name);
    recent.set(name, answer);
    for (const old of [...recent.keys()].slice(0, -max)) recent.delete(old);
    return answer;
  };
}
