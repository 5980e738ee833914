// What a metric measures, by the words that monitoring systems share. Every series counts by how
// far it moved; its meaning says which way is trouble, and whether that trouble spreads.
import { labelsSayFailed } from '../../store/statusLabels';
import type { Topic } from '../finding';
import { valuesOf, type Series } from '../observe/series';
import { median, largest } from '../statistics';
import { successRateTop } from '../successRate';

export interface Meaning {
  topic: Topic;
  /** Trouble makes it fall, as it does a success rate or free memory. */
  isInverse: boolean;
}

const NODE = /^(node|host|system) /;
const INVERSE =
  /(?<!\b(un|not|non) )\b(free|idle|avail\w*|success\w*|ok|sr|apdex|up|ready|healthy)\b/;
const ERRORS = /\b(err\w*|fail\w*|5xx|timeouts?|exceptions?|reject\w*|refused|drop\w*|faults?)\b/;

/** The first match counts. Names are split into lower-case words first. */
const TOPICS: [RegExp, Topic][] = [
  // Settings, a runtime's own books, and what follows from other use.
  [
    /^(go|jvm|nodejs|python|scrape) |\b(spec|(resource|cpu|mem\w*) limits?|quota|gc|virtual|mapped|swap|load av\w*|page ?faults?|pg\w*fault)\b|throttl|periods|memory (cache|fail|max)/,
    'side-effect',
  ],
  [/\bup$|\b(ready|healthy|restart\w*|oom\w*|replicas available)\b/, 'life'],
  [/\b(net\w*|tcp|packets?)\b.*\b(err|drop|loss|lost)|retrans|packet loss/, 'network'],
  [ERRORS, 'errors'],
  [/cpu/, 'cpu'],
  [/\b(mem\w*|rss|heap|ram)\b|working set/, 'memory'],
  [/\b(disk\w*|fs|filesystem|blkio|io|iops)\b/, 'disk'],
  [
    /\b(lat|latenc\w*|duration|m?rt|rtt|delay|elapsed|p\d\d+)\b|\b(resp\w*|request|processing) (time|seconds)|seconds (sum|count)$/,
    'latency',
  ],
  [/\b(success\w*|availab\w*|sr|apdex)\b/, 'errors'],
  [/\b(threads?|sockets?|conn\w*|fds?|descriptors|processes|queue\w*|lag|pending)\b/, 'handles'],
  [
    /\b(req|requests?|[qrt]ps|throughput|workload|load|count|calls|ops|handled|net|network|packets|[rt]x)\b/,
    'traffic',
  ],
];
const OF_CALLS_MADE = /\b(client|outbound|outgoing|upstream)\b/;
const NOT_A_COUNT = /_(sum|bytes|seconds)(_total)?$/;

const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();

export const isNamedForNode = (name: string): boolean => NODE.test(wordsOf(name));

export function meaningOfName(name: string): Meaning {
  const words = wordsOf(name);
  const [, topic = 'unknown'] = TOPICS.find(([pattern]) => pattern.test(words)) ?? [];
  const isInverse = topic !== 'latency' && INVERSE.test(words) && !ERRORS.test(words);
  const isWaiting = topic === 'latency' && OF_CALLS_MADE.test(words);
  return { topic: isWaiting ? 'waiting' : topic, isInverse };
}

/** Whether it counts requests whose labels say that they failed. */
export const countsFailures = ({ ref, labels }: Series): boolean =>
  ref.isRate && !NOT_A_COUNT.test(ref.name) && labelsSayFailed(labels);

const isSuccessRate = ({ before, points }: Series): boolean =>
  successRateTop(median(valuesOf(before)), largest(valuesOf(points))) !== null;

/** `ofName` is what the series' name alone means. */
export function meaningOf(series: Series, ofName: Meaning): Meaning {
  if (countsFailures(series)) return { topic: 'errors', isInverse: false };
  if (ofName.topic === 'unknown' && isSuccessRate(series))
    return { topic: 'errors', isInverse: true };
  const isTimed = ofName.topic === 'latency' || ofName.topic === 'waiting';
  const countsCalls = isTimed && series.ref.isRate && series.ref.name.endsWith('_count');
  return countsCalls ? { topic: 'traffic', isInverse: false } : ofName;
}
