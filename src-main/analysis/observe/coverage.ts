import { EVIDENCE_MARGIN, type ByPhase, type EvidenceInput } from '@contract/evidence/evidence';
import { sum } from '@contract/sum';
import { HOUR, MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { Store } from '../../store/store';
import type { WorkContext } from '../../jobs/work';
import { byPhase } from '../phases';
import { largest, smallest } from '../statistics';

/** Time is counted in cells of this length, laid from the start of the window. */
export const CELL = 5 * SECOND;
/** A system is not yet itself for this long after a fault. */
export const SETTLING = MINUTE;
const MIN_SHARE_OF_WHOLE_CELL = 2 / 3;
const LEAD_IN = MINUTE;
/** Later data may still bear the fault's mark, so it counts as this much further away. */
const LATER_PENALTY = 4;

export interface BlindScope extends EvidenceInput, WorkContext {
  /** Queries alone: a store's summary, which lists the faults, is out of reach. */
  store: Pick<Store, 'all'>;
}

export interface Scope extends BlindScope {
  store: Store;
}

/** Where a signal's rows are, and how much of a baseline it needs. */
export interface SignalTable {
  table: string;
  column: string;
  unitsPerMilli: number;
  /** SQL for the cost of loading a row. */
  weight: string;
  lookBack: number;
  enough: { rows: number; cells: number };
  /** More than enough, so that an unlabelled fault among them is outvoted. */
  cellsToBorrow: number;
}

/** The part of a phase in which a signal has data. */
export interface Coverage {
  ranges: TimeRange[];
  /** The start of each cell that has rows, in time order. */
  cells: number[];
  weight: number;
  /** How much of the outermost cell seems to lie beyond the recording. */
  unrecorded: number;
}

const cellSchema = z.object({ start: z.number(), rows: z.number(), weight: z.number() });
type Cell = z.infer<typeof cellSchema>;

/** The stretches on either side of the window, as far as the next fault. Ends are left out. */
export function phaseRanges({ window, otherWindows }: EvidenceInput): ByPhase<TimeRange> {
  const later = otherWindows.map(({ start }) => start).filter((start) => start >= window.end);
  return {
    before: timeRange(Math.max(0, window.start - EVIDENCE_MARGIN), window.start),
    during: window,
    after: timeRange(window.end, smallest([window.end + EVIDENCE_MARGIN, ...later])),
  };
}

export const isWithin = (time: number, ranges: TimeRange[]): boolean =>
  ranges.some(({ start, end }) => time >= start && time < end);

export const hullOf = (ranges: TimeRange[]): TimeRange =>
  timeRange(smallest(ranges.map(({ start }) => start)), largest(ranges.map(({ end }) => end)));

/** SQL for "the column lies in one of the ranges". The hull lets DuckDB skip blocks. */
export function withinSql(column: string, ranges: TimeRange[], unitsPerMilli = 1): string {
  if (ranges.length === 0) return 'false';
  const inRange = ({ start, end }: TimeRange): string =>
    `(${column} >= ${toSql(start, unitsPerMilli)} AND ${column} < ${toSql(end, unitsPerMilli)})`;
  return `${inRange(hullOf(ranges))} AND (${ranges.map(inRange).join(' OR ')})`;
}

const toSql = (time: number, unitsPerMilli: number): bigint =>
  BigInt(Math.ceil(time)) * BigInt(unitsPerMilli);

/** Finds each phase's data. Where the minutes before hold too little, other data stands in. */
export async function findCoverage(
  scope: BlindScope,
  table: SignalTable,
): Promise<ByPhase<Coverage>> {
  const { window } = scope;
  const { after } = phaseRanges(scope);
  const faults = [window, ...scope.otherWindows];
  const isCalm = ({ start }: Cell): boolean =>
    faults.every((fault) => start + CELL <= fault.start || start >= fault.end + SETTLING);

  const near = await countCells(scope, table, timeRange(window.start - table.lookBack, after.end));
  const recent = near.filter((cell) => cell.start < window.start && isCalm(cell));
  const baseline = reaches(recent, table.enough)
    ? recent
    : borrow(await calmCells(scope, table, isCalm), window, table);

  const ranges = { before: joinCells(baseline, faults), during: [window], after: [after] };
  return byPhase((phase) => {
    const cells =
      phase === 'before' ? baseline : near.filter(({ start }) => isWithin(start, ranges[phase]));
    return {
      ranges: ranges[phase],
      cells: cells.map(({ start }) => start),
      weight: sum(cells.map(({ weight }) => weight)),
      unrecorded: {
        before: unrecordedOf(cells),
        during: 0,
        after: unrecordedOf(cells.toReversed()),
      }[phase],
    };
  });
}

const rowsIn = (cells: Cell[]): number => sum(cells.map(({ rows }) => rows));

/** A recording starts and stops within a cell, which then has far fewer rows than the others. */
function unrecordedOf([outermost, ...others]: Cell[]): number {
  const share = ((outermost?.rows ?? 0) * others.length) / rowsIn(others);
  return share < MIN_SHARE_OF_WHOLE_CELL ? (1 - share) * CELL : 0;
}

const reaches = (cells: Cell[], min: SignalTable['enough']): boolean =>
  cells.length >= min.cells && rowsIn(cells) >= min.rows;

/** Keeps the ranges of a very sparse archive few enough for one query. */
const MAX_BASELINE_CELLS = 400;

/** Where a baseline is sought first, so that the work does not grow with the archive. */
const NEARBY = 8 * HOUR;

/** At least those that `borrow` would choose among all. */
async function calmCells(
  scope: BlindScope,
  table: SignalTable,
  isCalm: (cell: Cell) => boolean,
): Promise<Cell[]> {
  const { start } = scope.window;
  const nearby = timeRange(start - NEARBY, start + NEARBY / LATER_PENALTY);
  const calm = (await countCells(scope, table, nearby)).filter(isCalm);
  if (calm.length >= MAX_BASELINE_CELLS + LEAD_IN / CELL) return calm;
  return (await countCells(scope, table, null)).filter(isCalm);
}

/** The calm cells nearest to the window, in time order. */
function borrow(calm: Cell[], window: TimeRange, table: SignalTable): Cell[] {
  // A fault may begin before its recorded time, which would taint most of a short lead-in.
  const isLeadIn = ({ start }: Cell): boolean =>
    start < window.start && start >= window.start - LEAD_IN;
  const safe = calm.filter((cell) => !isLeadIn(cell));
  const distance = ({ start }: Cell): number =>
    start < window.start ? window.start - start : LATER_PENALTY * (start - window.start);
  const offered = (safe.length >= calm.length / 2 ? safe : calm)
    .toSorted((a, b) => distance(a) - distance(b))
    .slice(0, MAX_BASELINE_CELLS);
  const taken: Cell[] = [];
  for (const cell of offered) {
    if (reaches(taken, { ...table.enough, cells: table.cellsToBorrow })) break;
    taken.push(cell);
  }
  return taken.sort((a, b) => a.start - b.start);
}

function countCells(
  { store, window, signal }: BlindScope,
  { table, column, unitsPerMilli, weight }: SignalTable,
  range: TimeRange | null,
): Promise<Cell[]> {
  return store.all(
    `SELECT $origin + floor((${column} / ${unitsPerMilli} - $origin) / ${CELL}) * ${CELL} AS start,
       count(*) AS rows, sum(${weight}) AS weight
     FROM ${table} WHERE ${range ? withinSql(column, [range], unitsPerMilli) : 'true'}
     GROUP BY ALL ORDER BY start`,
    { origin: window.start },
    cellSchema,
    { signal },
  );
}

/** Joins cells across short silences, but never across a fault. */
function joinCells(cells: Cell[], faults: TimeRange[]): TimeRange[] {
  const ranges: TimeRange[] = [];
  for (const { start } of cells) {
    const last = ranges.at(-1);
    const joins =
      last &&
      start - last.end <= 2 * MINUTE &&
      !faults.some((fault) => fault.start < start && fault.end >= last.end);
    if (joins) ranges.pop();
    ranges.push(timeRange(joins ? last.start : start, start + CELL));
  }
  return ranges;
}

/** The rows read for a phase: one in `stride` of those there are. */
export interface Sample {
  coverage: Coverage;
  stride: number;
}

export const sampleOf = (coverage: Coverage, budget: number): Sample => ({
  coverage,
  stride: Math.max(1, Math.ceil(coverage.weight / budget)),
});

/** Counts only time with data, since some archives hold scattered minutes. */
export function perMinute(
  count: number,
  { coverage: { cells, ranges, unrecorded }, stride }: Sample,
): number {
  const end = ranges.at(-1)?.end ?? Infinity;
  const lengths = cells.map((start, index) => {
    const untilNext = (cells[index + 1] ?? Infinity) - start;
    return untilNext <= MINUTE ? untilNext : Math.min(CELL, end - start);
  });
  return (count * stride * MINUTE) / (sum(lengths) - unrecorded || CELL);
}
