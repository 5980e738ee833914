/**
 * Keeps the last `max` answers about each store, by key. A store never changes, so they stay right.
 * Those who ask at once share the work, and a failure is not kept.
 */
export function storeCache<Answer>(
  max: number,
): (store: object, key: unknown, find: () => Promise<Answer>) => Promise<Answer> {
  const byStore = new WeakMap<object, Map<string, Promise<Answer>>>();
  return (store, key, find) => {
    const recent = byStore.get(store) ?? new Map<string, Promise<Answer>>();
    byStore.set(store, recent);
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
