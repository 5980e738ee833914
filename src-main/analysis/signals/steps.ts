import type { ByPhase } from '@contract/evidence/evidence';
import type { TimeRange } from '@contract/time';
import { evidenceOf, rate, sharesOf, testSpans, type Finding, type SpanTest } from '../finding';
import type { Observed } from '../observe';
import { isErrorLine } from '../observe/logs';
import { serverOf, type Span } from '../observe/spans';
import { filterPhases, groupPhases, keyOf, PHASES } from '../phases';
import { bestBy, commonest, tally } from '../statistics';
import type { CalleeOf } from './calls';
import { learnStems, USUAL_SHARE } from './stems';

const MIN_RUNS = 5;
/** An added step that is no error may be only another branch of healthy code. */
const HARMLESS_WEIGHT = 0.5;
/** A pair also breaks when its lines only change places. */
const PAIR_WEIGHT = 0.9;

/** A child span or a log line. */
interface Step {
  name: string;
  time: number;
  isLine?: true;
}

/** Steps that went missing from, or were added to, the usual runs of each operation. */
export function findChangedSteps({ spans, window }: Observed, calleeOf: CalleeOf): Finding[] {
  const all = PHASES.flatMap((phase) => spans[phase]);
  const logged = new Set(all.filter(({ logs }) => logs.length > 0).map(({ traceId }) => traceId));
  const work = filterPhases(spans, (span) => span.type !== 'external' && calleeOf(span) === null);
  return groupPhases(work, (span) => keyOf(span.service, span.operation)).flatMap((group) => {
    // Lines that an archive lacks are not steps that a request left out.
    const withLogs = filterPhases(group, ({ traceId }) => logged.has(traceId));
    const readsLogs = withLogs.before.length >= MIN_RUNS && withLogs.during.length > 0;
    const runs = readsLogs ? withLogs : group;
    if (runs.before.length < MIN_RUNS || runs.during.length === 0) return [];
    const stemOf = learnStems(runs.before);
    const stepsOf = (span: Span): Step[] =>
      [
        ...span.children.map((child) => ({ name: nameCall(child, calleeOf), time: child.time })),
        // An error that is no longer logged is no trouble.
        ...span.logs
          .filter((line) => readsLogs && !isErrorLine(line))
          .map((line) => ({
            name: stemOf(line.pattern),
            time: line.time,
            isLine: true as const,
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

/** A step, or with `after` a step straight after another, which tells like lines apart. */
interface Expected {
  step: string;
  after?: string;
}

function findMissing(
  runs: ByPhase<Span[]>,
  stepsOf: (span: Span) => Step[],
  window: TimeRange,
): Finding[] {
  const expected = new Map<string, Expected>();
  const keysOf = (span: Span): Set<string> => {
    const steps = stepsOf(span);
    // Spans and lines are stamped by different clocks, so only lines are paired.
    const lines = steps.filter(({ isLine }) => isLine);
    const pairs = lines.slice(1).map(({ name }, at) => ({ step: name, after: lines[at]?.name }));
    return new Set(
      [...steps.map(({ name }): Expected => ({ step: name })), ...pairs].map((one) => {
        const key = one.after === undefined ? one.step : keyOf(one.after, one.step);
        expected.set(key, one);
        return key;
      }),
    );
  };
  const keys = new Map(PHASES.flatMap((phase) => runs[phase]).map((span) => [span, keysOf(span)]));
  const has = (span: Span, key: string): boolean => keys.get(span)?.has(key) ?? false;
  const baseline = runs.before.map((span) => [...(keys.get(span) ?? [])]);

  const findings = [...tally(baseline.flat())].flatMap(([key, count]) => {
    const one = expected.get(key);
    if (!one || count < USUAL_SHARE * baseline.length) return [];
    // Asking only of runs that got as far as the step before leaves out ordinary early exits.
    const previous =
      one.after ?? commonest(baseline.flatMap((run) => run[run.indexOf(key) - 1] ?? []));
    const reached = filterPhases(runs, (span) => previous !== undefined && has(span, previous));
    return (one.after === undefined ? [runs, reached] : [reached]).flatMap((some) => {
      const test = testSpans(some, (span) => !has(span, key), window);
      const weight = one.after === undefined ? 1 : PAIR_WEIGHT;
      if (!test) return [];
      // A step of handling an error goes missing when the errors stop.
      const complete = some.before.filter((span) => has(span, key));
      if (mostlyLogErrors(complete) && !mostlyLogErrors(test.spans)) return [];
      return toFinding('step-missing', one, test, weight);
    });
  });
  return strongest(findings);
}

const mostlyLogErrors = (runs: Span[]): boolean =>
  runs.filter(({ logs }) => logs.some(isErrorLine)).length > runs.length / 2;

function strongest(findings: Finding[]): Finding[] {
  const best = bestBy(findings, ({ strength }) => strength);
  return best ? [best] : [];
}

function findAdded(runs: ByPhase<Span[]>, window: TimeRange): Finding[] {
  const lines = new Map(
    runs.during.flatMap(({ logs }) => logs).map((line) => [line.pattern, line]),
  );
  const findings = [...lines].flatMap(([pattern, line]): Finding | [] => {
    const test = testSpans(runs, ({ logs }) => logs.some((own) => own.pattern === pattern), window);
    if (!test || test.before.hits >= USUAL_SHARE * test.before.of) return [];
    return {
      ...toFinding('step-added', { step: pattern }, test, isErrorLine(line) ? 1 : HARMLESS_WEIGHT),
      link: { to: 'line', line, pattern, range: window },
    };
  });
  return strongest(findings);
}

function toFinding(
  kind: 'step-missing' | 'step-added',
  step: Expected,
  test: SpanTest,
  weight: number,
): Finding {
  const { service = '', operation = '' } = test.spans[0] ?? {};
  return {
    ...evidenceOf(test),
    service,
    facts: { kind, operation, ...step, ...sharesOf(test) },
    // A step that came and went before is likely to follow the users' choices.
    strength: weight * test.size * (1 - rate(test.before)) * test.confidence,
    mayFollow: 'callee',
  };
}
