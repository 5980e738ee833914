import { CHANGE_TEXTS } from '../evidence/changeTexts';
import type { ByPhase, CallStats, Change } from '../evidence/evidence';
import { describeReason } from '../evidence/evidenceTexts';
import { clipText } from '../evidence/pins';
import { describeExamined } from '../evidence/verdictTexts';
import { formatNumber, formatShare } from '../numbers';
import { metricUnit } from '../telemetry/metrics';
import { formatMicros } from '../timeText';
import { aside, heading, section, table, type Block } from './document';
import { impactPeriod, type IncidentFacts } from './incident';
import { traceBlocks } from './timeline';
import type { Wording } from './wording';

const MAX_SUSPECTS = 4;
const REASONS_OF_CAUSE = 5;
const REASONS_OF_OTHERS = 2;
const MAX_METRICS = 4;
const MAX_ROWS = 8;
const MAX_PATTERNS_PER_CHANGE = 4;
const MAX_RANGES = 3;
const MAX_PATTERN_LENGTH = 300;

type Part = (incident: IncidentFacts, words: Wording) => Block[];

const rest = (all: unknown[], shown: number, { say }: Wording): Block[] =>
  all.length > shown ? [aside(say('more', { count: all.length - shown }))] : [];

const suspects: Part = (incident, words) => {
  if (incident.verdict !== 'effect') return [];
  const { say, language } = words;
  const ranked = incident.suspects.filter(({ reasons }) => reasons.length > 0);
  const shown = ranked.slice(0, MAX_SUSPECTS).flatMap((one, place): Block[] => {
    const { service, score, victimOf, reasons } = one;
    const suspect = say('suspect', { rank: place + 1, service, score: score.toFixed(2) });
    const items = reasons
      .slice(0, place === 0 ? REASONS_OF_CAUSE : REASONS_OF_OTHERS)
      .map((reason) => describeReason(reason, language));
    return [
      heading(3, victimOf === null ? suspect : say('victim', { suspect, service: victimOf })),
      { type: 'list', items },
    ];
  });
  const basis = `${describeExamined(incident.examined, language)}\n${say('suspects')}`.trim();
  return [aside(basis), ...shown, ...rest(ranked, MAX_SUSPECTS, words)];
};

const metrics: Part = (incident, { say }) =>
  section(
    3,
    say('metrics'),
    incident.metrics.slice(0, MAX_METRICS).map(({ series, peer, points }) => ({
      type: 'chart',
      chart: {
        title: series.shortName ?? series.kpiName,
        unit: metricUnit(series.name, series.isRate ? 'rate' : 'gauge'),
        range: incident.axis,
        marked: impactPeriod(incident.ranges.during, incident),
        lines: [{ name: `${series.pod ?? series.cmdbId} ${peer ?? ''}`.trim(), points }],
      },
    })),
  );

const FIGURES: ((stats: CallStats) => string)[] = [
  ({ perMinute }) => formatNumber(perMinute),
  ({ errors, calls }) => (calls > 0 ? formatShare(errors / calls) : '–'),
  ({ p50 }) => (p50 === null ? '–' : formatMicros(p50)),
  ({ p95 }) => (p95 === null ? '–' : formatMicros(p95)),
];

function changedCalls(
  column: string,
  all: { name: string; change: Change; stats: ByPhase<CallStats> }[],
  words: Wording,
): Block[] {
  const { say, language } = words;
  const changed = all.filter(({ change }) => change !== 'none');
  const shown = changed.slice(0, MAX_ROWS);
  if (shown.length === 0) return [];
  const hasMeans = shown.some(({ stats }) => stats.before.p50 && stats.before.p95 === null);
  return [
    aside(hasMeans ? `${say('shift')} ${say('meshMean')}` : say('shift')),
    ...table(
      [column, say('change'), say('callsAMinute'), say('errorShare'), say('median'), say('p95')],
      2,
      shown.map(({ name, change, stats: { before, during } }) => [
        name,
        CHANGE_TEXTS[change][language],
        ...FIGURES.map((figure) => `${figure(before)} → ${figure(during)}`),
      ]),
    ),
    ...rest(changed, MAX_ROWS, words),
  ];
}

const calls: Part = ({ edges }, words) => {
  const named = edges.map((edge) => ({ ...edge, name: `${edge.caller} → ${edge.callee}` }));
  return section(3, words.say('calls'), changedCalls(words.say('call'), named, words));
};

const operations: Part = (incident, words) => {
  const named = incident.operations.map(({ service, operation, type, ...figures }) => ({
    ...figures,
    name:
      type === 'external'
        ? words.say('calling', { service, operation })
        : `${service} ${operation}`,
  }));
  return section(3, words.say('operations'), changedCalls(words.say('operation'), named, words));
};

const patterns: Part = (incident, words) => {
  const { say, language } = words;
  const rows = [...Map.groupBy(incident.patterns, ({ change }) => change).values()]
    .flatMap((group) => group.slice(0, MAX_PATTERNS_PER_CHANGE))
    .map(({ service, pattern, change, perMinute: { before, during } }) => [
      service,
      clipText(pattern, MAX_PATTERN_LENGTH),
      CHANGE_TEXTS[change][language],
      `${formatNumber(before)} → ${formatNumber(during)}`,
    ]);
  return section(3, say('patterns'), [
    ...table([say('service'), say('pattern'), say('change'), say('linesAMinute')], 3, rows),
    ...rest(incident.patterns, rows.length, words),
  ]);
};

const typicalTraces: Part = ({ verdict, traces, waterfalls }, words) =>
  (verdict === 'effect' ? (['during', 'before'] as const) : []).flatMap((phase) => {
    const [trace, waterfall] = [traces[phase], waterfalls[phase]];
    const title = words.say(phase === 'before' ? 'traceBefore' : 'traceDuring');
    return trace && waterfall
      ? section(3, title, traceBlocks(trace.traceId, waterfall, words))
      : [];
  });

const baseline: Part = (incident, words) => {
  const { say } = words;
  const row = (name: string, signal: keyof IncidentFacts['baseline']): [string, string] => {
    const ranges = incident.baseline[signal];
    const lines = ranges.slice(0, MAX_RANGES).map(words.range);
    if (ranges.length > MAX_RANGES) lines.push(say('more', { count: ranges.length - MAX_RANGES }));
    return [name, lines.join('\n') || say('notCompared')];
  };
  const rows = [
    row(say('traces'), 'traces'),
    row(say('logs'), 'logs'),
    row(say('metricsSignal'), 'metrics'),
  ];
  return [
    heading(3, say('baseline')),
    { type: 'facts', rows },
    ...(incident.sampled ? [aside(say('sampled'))] : []),
  ];
};

export const evidenceOf: Part = (incident, words) =>
  [suspects, metrics, calls, operations, patterns, typicalTraces, baseline].flatMap((part) =>
    part(incident, words),
  );
