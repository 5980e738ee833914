// Counts the rows that a search found, by time, level and pod.
import {
  LOG_LEVELS,
  type LogFilter,
  type LogLevel,
  type LogSearch,
  type PodFacet,
} from '@contract/telemetry/logs';
import { sum } from '@contract/sum';
import { millis } from '@contract/time';
import type { Store } from '../store';
import { blocksOver, writerBlock, type Writer, type WriterBlock } from './logBlocks';
import type { Stretch } from './logRange';

const MAX_PODS = 1000;

type Choices = Pick<LogFilter, 'service' | 'pods' | 'levels'>;
type Counts = Pick<LogSearch, 'buckets' | 'pods' | 'levels'>;

/** One block's part of the work. */
interface Pass {
  writerOf: WriterBlock['writerOf'];
  /** By writer: 1 where its rows are kept. */
  isKept: Uint8Array;
  /** By writer: how many of its rows have been found. */
  counts: Int32Array;
  found: DataView;
  kept: DataView;
}

/** Adds the found rows from `first` to `last` to the counts, and copies the kept ones' bits. */
function countRows(pass: Pass, first: number, last: number): void {
  const { writerOf, isKept, counts, found, kept } = pass;
  for (let index = first >> 5; index <= last >> 5; index++) {
    let word = found.getInt32(4 * index);
    if (word === 0) continue;
    if (index === first >> 5) word &= -1 >>> (first & 31);
    if (index === last >> 5) word &= -1 << (31 - (last & 31));
    let keptBits = kept.getInt32(4 * index);
    while (word !== 0) {
      const lowest = word & -word;
      const writer = writerOf[32 * index + Math.clz32(lowest)] as number;
      counts[writer] = (counts[writer] as number) + 1;
      keptBits |= lowest & -(isKept[writer] as number);
      word ^= lowest;
    }
    kept.setInt32(4 * index, keptBits);
  }
}

function add<Key>(counts: Map<Key, number>, key: Key, count: number): void {
  if (count > 0) counts.set(key, (counts.get(key) ?? 0) + count);
}

/** As DuckDB and the command line sort, and not by a language's rules. */
const inCodeOrder = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** The pods with most rows, by name. */
function podFacets(counts: [Writer, number][]): PodFacet[] {
  return Array.from(
    Map.groupBy(counts, ([{ pod }]) => pod),
    ([value, own]) => {
      const [service = '', ...others] = new Set(own.map(([writer]) => writer.service));
      const count = sum(own.map(([, rows]) => rows));
      return { value, service: others.length > 0 ? '' : service, count };
    },
  )
    .sort((a, b) => b.count - a.count || inCodeOrder(a.value, b.value))
    .slice(0, MAX_PODS)
    .sort((a, b) => inCodeOrder(a.value, b.value));
}

/**
 * Of the `found` rows, keeps those in the stretches that pass the choices. Each facet is counted as
 * if nothing were chosen in it.
 */
export async function tallyLogs(
  store: Store,
  found: Uint8Array,
  stretches: Stretch[],
  { service, pods, levels }: Choices,
): Promise<Counts & { kept: Uint8Array }> {
  const chosenPods = new Set(pods);
  const hasService = (writer: Writer): boolean => service === '' || writer.service === service;
  const hasPod = ({ pod }: Writer): boolean => pods.length === 0 || chosenPods.has(pod);
  const hasLevel = ({ level }: Writer): boolean => levels.length === 0 || levels.includes(level);

  const kept = new Uint8Array(found.length);
  const byWriter = new Map<Writer, number>();
  const bars = new Map(stretches.map(({ time }) => [time, new Map<LogLevel, number>()]));
  for await (const { start, block, parts } of blocksOver(store, stretches, writerBlock)) {
    const { writers, writerOf } = block;
    const isKept = Uint8Array.from(writers, (one) =>
      Number(hasService(one) && hasPod(one) && hasLevel(one)),
    );
    const counts = new Int32Array(writers.length);
    const fromStart = (bits: Uint8Array): DataView =>
      new DataView(bits.buffer, bits.byteOffset + start / 8);
    const pass = { writerOf, isKept, counts, found: fromStart(found), kept: fromStart(kept) };
    const keptByLevel = Map.groupBy(
      writers.keys().filter((index) => isKept[index]),
      (index) => (writers[index] as Writer).level,
    );
    const before = new Map<LogLevel, number>();
    for (const { time, first, last } of parts) {
      countRows(pass, first, last);
      for (const [level, own] of keptByLevel) {
        let count = 0;
        for (const index of own) count += counts[index] as number;
        add(bars.get(time) as Map<LogLevel, number>, level, count - (before.get(level) ?? 0));
        before.set(level, count);
      }
    }
    writers.forEach((writer, index) => add(byWriter, writer, counts[index] ?? 0));
  }

  const ofService = [...byWriter].filter(([writer]) => hasService(writer));
  const byLevel = new Map<LogLevel, number>();
  for (const [writer, count] of ofService) if (hasPod(writer)) add(byLevel, writer.level, count);
  return {
    kept,
    buckets: [...bars].flatMap(([time, own]) =>
      time === null
        ? []
        : [...own]
            .sort(([a], [b]) => inCodeOrder(a, b))
            .map(([level, count]) => ({ time: millis(time), level, count })),
    ),
    pods: podFacets(ofService.filter(([writer]) => hasLevel(writer))),
    levels: LOG_LEVELS.flatMap((value) => {
      const count = byLevel.get(value);
      return count ? { value, count } : [];
    }),
  };
}
