import type { Waterfall } from '../evidence/evidencePage';
import { timeOfTarget, type Note, type NoteTarget } from '../evidence/notes';
import { faultEnd } from '../faults/faults';
import type { ProbeSeries } from '../faults/gameDay';
import { formatCount } from '../numbers';
import { timeRange, type TimeRange } from '../time';
import { formatMicros } from '../timeText';
import { aside, paragraph, type Block, type TimelineEntry } from './document';
import { impactPeriod, type IncidentFacts } from './incident';
import { labelText, firstEffectOf } from './summary';
import type { Wording } from './wording';

/** A probe that flaps must not bury the rest. */
const MAX_CHANGES_PER_PROBE = 6;

type Content = Pick<TimelineEntry, 'title' | 'blocks'>;
type Event = Partial<TimelineEntry> & { title: string; at: number | null };

export const traceBlocks = (id: string, waterfall: Waterfall, { say }: Wording): Block[] => [
  aside(
    say('traceFacts', {
      id,
      duration: formatMicros(waterfall.duration),
      shown: waterfall.rows.length,
      spans: formatCount(waterfall.spans),
    }),
  ),
  { type: 'waterfall', waterfall },
];

function logContent({ pod, excerpt, row }: NoteTarget & { kind: 'log' }, words: Wording): Content {
  const text = row?.text ?? excerpt;
  const details = [
    row?.traceId && words.say('traceId', { id: row.traceId }),
    // A structured line has said its fields already.
    ...(row?.attributes ?? []).map(([name, value]) => !text.includes(value) && `${name}=${value}`),
  ].filter(Boolean);
  return {
    title: words.say('logRow', { pod }) + (row && row.level !== 'none' ? ` · ${row.level}` : ''),
    blocks: [{ type: 'code', text }, ...(details.length > 0 ? [aside(details.join(' · '))] : [])],
  };
}

function contentOf(target: NoteTarget, marked: TimeRange, words: Wording): Content {
  const { say } = words;
  switch (target.kind) {
    case 'moment':
      return { title: say('note'), blocks: [] };
    case 'log':
      return logContent(target, words);
    case 'span':
      return {
        title: say('span', { name: target.excerpt }),
        blocks: [aside(say('traceId', { id: target.traceId }))],
      };
    case 'trace':
      return {
        title: say('trace', { name: target.excerpt }),
        blocks: traceBlocks(target.traceId, target.waterfall, words),
      };
    case 'chart': {
      const { unit, caption, lines, lineCount } = target.chart;
      const range = timeRange(target.time, target.end);
      const remarks = [
        caption,
        lines.length < lineCount && say('someLines', { shown: lines.length, count: lineCount }),
      ];
      return {
        title: say('chart'),
        blocks: [
          { type: 'chart', chart: { title: target.excerpt, unit, range, marked, lines } },
          ...remarks.flatMap((remark) => (remark ? aside(remark) : [])),
        ],
      };
    }
  }
}

function probeEvents({ probe, buckets }: ProbeSeries, { say }: Wording): Event[] {
  const turns = buckets
    .filter(({ failed }, index) => failed > 0 !== (buckets[index - 1]?.failed ?? 0) > 0)
    .map(({ start, failed }) => ({
      at: start,
      title: say(failed > 0 ? 'probeFailed' : 'probePassed', { probe }),
    }));
  const last = turns.at(-1);
  if (!last || turns.length <= MAX_CHANGES_PER_PROBE) return turns;
  const blocks = [aside(say('more', { count: turns.length - MAX_CHANGES_PER_PROBE }))];
  return [...turns.slice(0, MAX_CHANGES_PER_PROBE - 1), { ...last, blocks }];
}

function incidentEvents(incident: IncidentFacts, words: Wording): Event[] {
  const { faults, ranges, axis, timeToRecovery } = incident;
  const events = faults.flatMap((fault): Event[] => {
    const params = { fault: labelText(fault, words) };
    const pods = fault.pods.filter((pod) => pod !== fault.service);
    const blocks = pods.length > 0 ? [aside(pods.join(', '))] : [];
    const began = { at: fault.start, title: words.say('faultBegan', params), blocks };
    const ended = { at: faultEnd(fault), title: words.say('faultEnded', params) };
    return incident.ongoing && ended.at > axis.end ? [began] : [began, ended];
  });
  const first = firstEffectOf(incident);
  if (first === null) return events;
  events.push({ at: first, title: words.say('firstEffect') });
  if (timeToRecovery !== null) {
    const at = impactPeriod(ranges.during, incident).end;
    events.push({ at, title: words.say(timeToRecovery > 0 ? 'recovered' : 'recoveredBy') });
  }
  return events;
}

export function timelineOf(
  incident: IncidentFacts,
  notes: Note[],
  probes: ProbeSeries[],
  words: Wording,
): Block[] {
  const period = impactPeriod(incident.ranges.during, incident);
  const start = firstEffectOf(incident) ?? period.start;
  const noted = notes.map(({ target, text }): Event => {
    const { title, blocks } = contentOf(target, period, words);
    // A chart covers a stretch of time, and stands where the incident enters it.
    const at =
      target.kind === 'chart'
        ? Math.min(Math.max(start, target.time), target.end)
        : timeOfTarget(target);
    return { at, title, isNote: true, blocks: [...paragraph(text), ...blocks] };
  });
  const entries = [
    ...incidentEvents(incident, words),
    ...probes.flatMap((probe) => probeEvents(probe, words)),
    ...noted,
  ]
    .sort((a, b) => (a.at ?? Number.MAX_VALUE) - (b.at ?? Number.MAX_VALUE))
    .map(({ at, title, isNote = false, blocks = [] }) => ({
      time: at === null ? words.say('noTime') : words.clock(at, period.start),
      title,
      isNote,
      blocks,
    }));
  return entries.length > 0 ? [{ type: 'timeline', entries }] : [];
}
