import type { ByPhase } from '@contract/evidence';
import type { TimeRange } from '@contract/time';
import { evidenceOf, sharesOf, testSpans, type Finding, type SpanTest } from '../finding';
import type { Observed } from '../observe';
import { isComplaint, type LogLine } from '../observe/logs';
import { serverOf, type Span } from '../observe/spans';
import { filterPhases, groupPhases, keyOf, PHASES } from '../phases';
import { bestBy, commonest, tally } from '../statistics';
import type { CalleeOf } from './calls';

/** A step is usual when at least this share of the baseline's runs has it. */
const USUAL = 0.5;
const FEWEST_RUNS = 5;
/** An added step that is no error may be only another branch of healthy code. */
const HARMLESS_WEIGHT = 0.5;

/** A child span or a log line. */
interface Step {
  name: string;
  time: number;
  line?: LogLine;
}

/** Steps that went missing from, or were added to, the usual runs of each operation. */
export function findChangedSteps({ spans, window }: Observed, calleeOf: CalleeOf): Finding[] {
  const all = PHASES.flatMap((phase) => spans[phase]);
  const logged = new Set(all.filter(({ logs }) => logs.length > 0).map(({ traceId }) => traceId));
  const work = filterPhases(spans, (span) => span.type !== 'external' && calleeOf(span) === null);
  return groupPhases(work, (span) => keyOf(span.service, span.operation)).flatMap((group) => {
    // Lines that an archive lacks are not steps that a request left out.
    const withLogs = filterPhases(group, ({ traceId }) => logged.has(traceId));
    const readsLogs = withLogs.before.length >= FEWEST_RUNS && withLogs.during.length > 0;
    const runs = readsLogs ? withLogs : group;
    if (runs.before.length < FEWEST_RUNS || runs.during.length === 0) return [];
    const stemOf = learnStems(runs.before);
    const stepsOf = (span: Span): Step[] =>
      [
        ...span.children.map((child) => ({ name: nameCall(child, calleeOf), time: child.time })),
        ...(readsLogs ? span.logs : []).map((line) => ({
          name: stemOf(line.pattern),
          time: line.time,
          line,
        })),
      ].sort((a, b) => a.time - b.time);
    return [...findMissing(runs, stepsOf, window), ...(readsLogs ? findAdded(runs, window) : [])];
  });
}

function nameCall(child: Span, calleeOf: CalleeOf): string {
  if (child.type !== null) return child.operation;
  const callee = serverOf(child)?.service ?? calleeOf(child);
  return callee === null ? child.operation : `${child.operation} → ${callee}`;
}

/**
 * Patterns keep words that vary, such as the name of a town. The stem of a pattern is its longest
 * beginning that is usual for the operation, which makes such lines one step.
 */
function learnStems(baseline: Span[]): (pattern: string) => string {
  const beginningsOf = remember((pattern) => [
    ...Array.from(pattern.matchAll(/[^\p{L}<*>]+/gu), (gap) =>
      pattern.slice(0, gap.index + gap[0].length),
    ),
    pattern,
  ]);
  const alike = Map.groupBy(baseline, ({ logs }) => keyOf(...patternsOf(logs)));
  const runsWith = new Map<string, number>();
  for (const runs of alike.values()) {
    for (const beginning of new Set(patternsOf(runs[0]?.logs ?? []).flatMap(beginningsOf))) {
      runsWith.set(beginning, (runsWith.get(beginning) ?? 0) + runs.length);
    }
  }
  const isUsual = (beginning: string): boolean =>
    (runsWith.get(beginning) ?? 0) >= USUAL * baseline.length;
  return remember((pattern) => beginningsOf(pattern).findLast(isUsual) ?? pattern);
}

const patternsOf = (lines: LogLine[]): string[] => [...new Set(lines.map((line) => line.pattern))];

function remember<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
}

function findMissing(
  runs: ByPhase<Span[]>,
  stepsOf: (span: Span) => Step[],
  window: TimeRange,
): Finding[] {
  const sequences = new Map(
    PHASES.flatMap((phase) => runs[phase]).map((span) => [
      span,
      new Set(stepsOf(span).map(({ name }) => name)),
    ]),
  );
  const has = (span: Span, name: string): boolean => sequences.get(span)?.has(name) ?? false;
  const baseline = runs.before.map((span) => [...(sequences.get(span) ?? [])]);
  const usual = [...tally(baseline.flat())].filter(([, count]) => count >= USUAL * baseline.length);

  const tests = usual.flatMap(([name]) => {
    // Asking only of runs that got as far as the step before leaves out ordinary early exits.
    const previous = commonest(baseline.flatMap((names) => names[names.indexOf(name) - 1] ?? []));
    const reached = filterPhases(runs, (span) => previous !== undefined && has(span, previous));
    return [runs, reached].flatMap((some) => {
      const test = testSpans(some, (span) => !has(span, name), window);
      return test ? { name, test } : [];
    });
  });
  const best = bestBy(tests, ({ test }) => strengthOf(test));
  return best ? [toFinding('step-missing', best.name, best.test, 1)] : [];
}

function findAdded(runs: ByPhase<Span[]>, window: TimeRange): Finding[] {
  const lines = new Map(
    runs.during.flatMap(({ logs }) => logs).map((line) => [line.pattern, line]),
  );
  const findings = [...lines].flatMap(([pattern, line]): Finding | [] => {
    const test = testSpans(runs, ({ logs }) => logs.some((own) => own.pattern === pattern), window);
    if (!test || test.before.hits >= USUAL * test.before.of) return [];
    return {
      ...toFinding('step-added', pattern, test, isComplaint(line) ? 1 : HARMLESS_WEIGHT),
      link: { to: 'line', line, pattern, range: window },
    };
  });
  const best = bestBy(findings, ({ strength }) => strength);
  return best ? [best] : [];
}

const strengthOf = ({ size, confidence }: SpanTest): number => size * confidence;

function toFinding(
  kind: 'step-missing' | 'step-added',
  step: string,
  test: SpanTest,
  weight: number,
): Finding {
  const { service = '', operation = '' } = test.spans[0] ?? {};
  return {
    ...evidenceOf(test),
    service,
    facts: { kind, operation, step, ...sharesOf(test) },
    strength: weight * strengthOf(test),
    mayFollow: 'callee',
  };
}
