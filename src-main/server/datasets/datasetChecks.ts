import { ALGORITHM_TYPE_KEYS } from '@contract/evaluation/scores';
import { LRUCache } from 'lru-cache';
import { findLeaks, trivialBaseline } from '../../evaluation/checks';
import type { DataFacts } from '../../evaluation/runner/jobProtocol';

// Not stored, so that older data sets get today's checks. The list is polled every second.
const known = new LRUCache<string, object, DataFacts>({
  max: 1000,
  memoMethod: (_key, _stale, { context: facts }) => ({
    full_rows: facts.presence !== undefined,
    leaks: findLeaks(facts),
    baselines: Object.fromEntries(
      ALGORITHM_TYPE_KEYS.map((type) => [type, trivialBaseline(type, facts)]),
    ),
  }),
});

/** What a finished data set lacks and gives away, as members of its `details`. */
export const checksWire = (facts: DataFacts): object =>
  known.memo(JSON.stringify([facts.hash, facts.range]), { context: facts });
