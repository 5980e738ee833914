import { describeReason, describeVerdict } from '../evidence/evidenceTexts';
import { describeConfidence, describeExamined, describeFault } from '../evidence/verdictTexts';
import { faultEnd, faultWindow, type Fault } from '../faults/faults';
import { faultTypeName } from '../faults/faultTypeNames';
import { formatCount, formatShare } from '../numbers';
import { describeGap } from '../telemetry/gaps';
import { millis, MINUTE, timeRange, type Millis } from '../time';
import { paragraph, warning, type Block } from './document';
import { impactPeriod, type IncidentFacts } from './incident';
import type { Wording } from './wording';

const MAX_LABELS = 5;
/** Traces that begin this late, or end this early, leave a part of the incident uncounted. */
const UNTRACED = { length: MINUTE / 2, share: 0.1 };
/** A count is raised when it is this far above so many times the usual one. */
const RAISED = { count: 10, times: 2 };

type Fact = [string, string];

export const causeOf = ({
  verdict,
  suspects,
}: IncidentFacts): IncidentFacts['suspects'][0] | undefined =>
  verdict === 'effect' ? suspects[0] : undefined;

export const firstEffectOf = ({ verdict, ranges, timeToEffect }: IncidentFacts): Millis | null =>
  verdict === 'effect' && timeToEffect !== null ? millis(ranges.during.start + timeToEffect) : null;

export function labelText(fault: Fault, { say, language }: Wording): string {
  const text = say('fault', { type: faultTypeName(fault.type, language), service: fault.service });
  return fault.unconfirmed ? say('unconfirmed', { fault: text }) : text;
}

/** What a reader must know before trusting any figure. */
export function warningsOf(incident: IncidentFacts, simulated: boolean, words: Wording): Block[] {
  const { gaps = [], ongoing, skipped, ranges } = incident;
  const { say } = words;
  const lacking = [say('incomplete'), ...gaps.map((gap) => describeGap(gap, words.language))];
  return [
    simulated && say('simulated'),
    gaps.length > 0 && lacking.join('\n'),
    ongoing && say('ongoing', { time: words.time(ranges.during.end) }),
    skipped && say('skipped', { range: words.range(skipped) }),
  ].flatMap((text) => (text ? warning(text) : []));
}

function causeFacts(incident: IncidentFacts, { say, language }: Wording): Fact[] {
  const cause = causeOf(incident);
  if (!cause) {
    const verdict = describeVerdict(incident.verdict, language);
    const examined = describeExamined(incident.examined, language);
    return [[say('cause'), `${say('causeUnknown', { verdict })}\n${examined}`.trim()]];
  }
  const reasons = cause.reasons.slice(0, 1).map((reason) => describeReason(reason, language));
  const { confidence } = incident;
  const name = [cause.service, confidence && describeConfidence(confidence, language)];
  const lines = [name.filter(Boolean).join(' · '), describeFault(cause, language), ...reasons];
  return [[say('cause'), lines.filter(Boolean).join('\n')]];
}

function labelFacts({ faults, ranges: { during } }: IncidentFacts, words: Wording): Fact[] {
  const labels = faults.filter(
    (fault) => fault.start < during.end && faultEnd(fault) > during.start,
  );
  const lines = labels.slice(0, MAX_LABELS).map((fault) =>
    words.say('labelled', {
      fault: labelText(fault, words),
      time: words.clock(fault.start, during.start),
      length: words.length(faultWindow(fault)),
    }),
  );
  if (labels.length > MAX_LABELS) {
    lines.push(words.say('more', { count: labels.length - MAX_LABELS }));
  }
  return lines.length > 0 ? [[words.say('label'), lines.join('\n')]] : [];
}

function timeFacts(incident: IncidentFacts, words: Wording): Fact[] {
  const { say } = words;
  const { timeToRecovery, ranges } = incident;
  const first = firstEffectOf(incident);
  const start = first ?? ranges.during.start;
  const end = Math.max(start, impactPeriod(ranges.during, incident).end);
  const ending =
    timeToRecovery === null
      ? 'lengthOpen'
      : timeToRecovery > 0
        ? 'lengthRecovered'
        : 'lengthAtMost';
  const params = { length: words.length(timeRange(start, end)), time: words.clock(end, start) };
  return [
    [
      say('start'),
      say(first === null ? 'startOfWindow' : 'startOfEffect', { time: words.time(start) }),
    ],
    [say('length'), say(first === null ? 'lengthOfWindow' : ending, params)],
  ];
}

function impactFacts({ impact }: IncidentFacts, { say }: Wording): Fact[] {
  const share = <Name extends string>(
    name: Name,
    during: Record<Name | 'requests', number>,
    usual: Record<Name | 'requests', number> | null,
  ): string => {
    const text = say('share', {
      count: formatCount(during[name]),
      of: formatCount(during.requests),
      share: formatShare(during[name] / during.requests),
    });
    return usual
      ? say('usually', { text, share: formatShare(usual[name] / usual.requests) })
      : text;
  };
  const facts = (failed: string, slowed: string): Fact[] => [
    [say('failedRequests'), failed],
    [say('slowedRequests'), slowed],
  ];
  if (!impact) return facts(say('noRequests'), say('noTraces'));
  const failed = share('failed', impact.during, impact.usual);
  if (impact.from === 'metrics')
    return facts(say('fromMetrics', { text: failed }), say('noTraces'));
  return facts(
    failed,
    impact.usual ? share('slowed', impact.during, impact.usual) : say('noBaseline'),
  );
}

function coverageWarning(incident: IncidentFacts, words: Wording): Block[] {
  const { impact, ranges } = incident;
  if (impact?.from !== 'traces') return [];
  const { start, end } = impactPeriod(ranges.during, incident);
  const untraced = end - start - (impact.counted.end - impact.counted.start);
  return untraced > Math.max(UNTRACED.length, UNTRACED.share * (end - start))
    ? [warning(words.say('partlyTraced', { range: words.range(impact.counted) }))]
    : [];
}

/** The diagnosis dates the recovery by the cause, but its callers may take longer. */
function aftermath({ impact, axis, ranges }: IncidentFacts, words: Wording): Block[] {
  if (impact?.from !== 'traces' || !impact.usual) return [];
  const { after, usual } = impact;
  const isRaised = (name: 'failed' | 'slowed'): boolean =>
    after[name] >= RAISED.count + (RAISED.times * after.requests * usual[name]) / usual.requests;
  if (!isRaised('failed') && !isRaised('slowed')) return [];
  const [failed, slowed] = [formatCount(after.failed), formatCount(after.slowed)];
  const time = words.clock(axis.end, ranges.during.start);
  return paragraph(words.say('aftermath', { failed, slowed, time }));
}

export function summaryOf(incident: IncidentFacts, words: Wording): Block[] {
  const rows = [causeFacts, labelFacts, timeFacts, impactFacts].flatMap((facts) =>
    facts(incident, words),
  );
  return [
    { type: 'facts', rows },
    ...coverageWarning(incident, words),
    ...aftermath(incident, words),
  ];
}
