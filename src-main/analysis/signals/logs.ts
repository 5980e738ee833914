import type { ByPhase, PatternChange } from '@contract/evidence/evidence';
import { riseOf, shareOf, type Finding, type Look } from '../finding';
import type { Observed } from '../observe';
import { CELL, perMinute } from '../observe/coverage';
import { isErrorLine, type LogLine } from '../observe/logs';
import { byPhase, groupPhases, keyOf } from '../phases';
import { median, tally } from '../statistics';

/** A pattern has surged or vanished when its rate changed by this factor. */
const FACTOR = 3;
const MIN_LINES = 3;
/** Victims log as loudly as causes, and fall as silent, so logs alone say little about the cause. */
const WEIGHTS = { error: 0.6, other: 0.4 };

export interface ChangedPattern extends Pick<PatternChange, 'change' | 'counts' | 'perMinute'> {
  line: LogLine;
  /** These are the errors of a pattern that has other lines too. */
  isAsError: boolean;
  strength: number;
  looks: ByPhase<Look[]>;
}

/** Compares cells of time and not lines, so that one stack trace is one event. */
export function findChangedPatterns(observed: Observed): ChangedPattern[] {
  const { logs, logSamples, window } = observed;
  if (observed.baseline.logs.length === 0) return [];
  const cellOf = ({ time }: LogLine): number =>
    window.start + Math.floor((time - window.start) / CELL) * CELL;

  const groups = groupPhases(logs, ({ patternKey }) => patternKey);
  const textOf = ({ service, pattern }: LogLine): string => keyOf(service, pattern);
  const levelsOf = tally(groups.map(({ first }) => textOf(first)));

  const changed = groups.flatMap((lines): ChangedPattern | [] => {
    if (Math.max(lines.before.length, lines.during.length) < MIN_LINES) return [];
    const rates = byPhase((phase) => perMinute(lines[phase].length, logSamples[phase]));
    const rose = rates.during > rates.before;
    const inCells = byPhase((phase) => {
      const { coverage, stride } = logSamples[phase];
      const counts = tally(lines[phase].map(cellOf));
      return coverage.cells.map((time) => ({ time, count: (counts.get(time) ?? 0) * stride }));
    });
    const usual = median(inCells.before.map(({ count }) => count));
    if (!rose && rates.during * FACTOR > rates.before) return [];
    const looks = byPhase((phase) =>
      inCells[phase].map(({ time, count }) => ({
        time,
        odd: rose ? count > FACTOR * usual : count * FACTOR <= usual,
      })),
    );
    const { size, confidence } = riseOf(shareOf(looks.before), shareOf(looks.during));
    const line = lines.during[0] ?? lines.first;
    const isNew = lines.before.length === 0;
    if (confidence === 0 && !isNew) return [];
    const weight = rose && isErrorLine(line) ? WEIGHTS.error : WEIGHTS.other;
    return {
      line,
      isAsError: isErrorLine(line) && levelsOf.get(textOf(line)) === 2,
      change: rose ? (isNew ? 'appeared' : 'surged') : 'vanished',
      counts: byPhase((phase) => lines[phase].length * logSamples[phase].stride),
      perMinute: rates,
      strength: weight * Math.sqrt(size) * confidence,
      looks,
    };
  });
  // Lines that turned into errors did not vanish.
  const turned = new Set(
    changed.flatMap((one) => (one.isAsError && one.change !== 'vanished' ? textOf(one.line) : [])),
  );
  return changed.filter(({ line, change }) => change !== 'vanished' || !turned.has(textOf(line)));
}

export function toLogFinding(changed: ChangedPattern, observed: Observed): Finding {
  const { line, isAsError, change, strength, looks, perMinute: rates } = changed;
  const { pattern, service } = line;
  const { window, baseline } = observed;
  // The lines of a pattern that vanished are in the baseline.
  const range = change === 'vanished' ? (baseline.logs.at(-1) ?? window) : window;
  return {
    service,
    facts: {
      kind: `log-${change}`,
      pattern,
      before: rates.before,
      during: rates.during,
      ...(isAsError && { isAsError }),
    },
    strength,
    mayFollow: 'any',
    link: { to: 'line', line, pattern, range },
    spans: [],
    looks,
    isCoarse: false,
  };
}
