// Every entry of a query. Loki has no cursor: a page can only start at a time.
import type { ReportGap } from '../gaps';
import { quoted } from '../queryText';
import { nextWindow, type Entry, type LokiApi, type Window } from './lokiApi';

/** Each makes the query longer. */
const MAX_SPLITS = 24;
/** Of one line's characters, so many near each end are tried as the start of a filter. */
const TRIED_CHARACTERS = 40;

interface Split {
  /** Two filters, of which each entry passes exactly one. */
  filters: [string, string];
  passes(entry: Entry): boolean;
}

function splitsAround({ labels, text }: Entry): Split[] {
  const byLabel = Object.entries(labels).map(([name, value]): Split => {
    const wanted = quoted(String(value));
    return {
      filters: [`| ${name}=${wanted}`, `| ${name}!=${wanted}`],
      passes: (entry) => entry.labels[name] === value,
    };
  });
  const characters = Array.from(text);
  const pieces = characters.flatMap((character, at) =>
    at < TRIED_CHARACTERS || at >= characters.length - TRIED_CHARACTERS
      ? [character, character + (characters[at + 1] ?? '')]
      : character,
  );
  const byText = [...new Set([...pieces, text])].map((piece): Split => ({
    filters: [`|= ${quoted(piece)}`, `!= ${quoted(piece)}`],
    passes: (entry) => entry.text.includes(piece),
  }));
  return [...byLabel, ...byText];
}

/** The filters that part the entries most evenly, or none if nothing tells them apart. */
function bestSplit(entries: Entry[]): string[] {
  const examples = [0, entries.length >> 1, -1].flatMap((at) => entries.at(at) ?? []);
  let best = { filters: [] as string[], smaller: 0 };
  for (const split of examples.flatMap(splitsAround)) {
    const passing = entries.filter((entry) => split.passes(entry)).length;
    const smaller = Math.min(passing, entries.length - passing);
    if (smaller > best.smaller) best = { filters: split.filters, smaller };
  }
  return best.filters;
}

export async function* entriesOf(
  api: LokiApi,
  logql: string,
  whole: Window,
  reportGap: ReportGap,
  signal?: AbortSignal,
): AsyncGenerator<Entry[]> {
  /** A full page of one nanosecond is asked for again in two parts, by label or by text. */
  async function* untied(query: string, tied: Entry[], depth: number): AsyncGenerator<Entry[]> {
    const start = tied[0]?.nanos ?? 0n;
    const filters = depth < MAX_SPLITS ? bestSplit(tied) : [];
    if (filters.length === 0) {
      const time = new Date(Number(start / 1_000_000n)).toISOString();
      reportGap({ code: 'loki-too-many-ties', params: { time, limit: tied.length } });
      yield tied;
    }
    for (const filter of filters) {
      const part = `${query} ${filter}`;
      const { entries, isFull } = await api.page(
        part,
        { start, end: start + 1n },
        reportGap,
        signal,
      );
      if (isFull) yield* untied(part, entries, depth + 1);
      else yield entries;
    }
  }

  let length = whole.end - whole.start;
  for (let window = whole; window.start < window.end;) {
    const { entries, isFull, end } = await api.page(logql, window, reportGap, signal);
    if (end < window.end) length = end - window.start;
    const last = entries.at(-1)?.nanos ?? end;
    let next = end;
    if (!isFull) yield entries;
    else if (entries[0]?.nanos === last) {
      yield* untied(logql, entries, 0);
      next = last + 1n;
    } else {
      // The last nanosecond may go on, so all of it comes with the next page. Nothing has to be
      // recognised as seen, and lines that truly repeat are kept.
      yield entries.filter(({ nanos }) => nanos < last);
      next = last;
    }
    window = nextWindow(whole, next, length);
  }
}
