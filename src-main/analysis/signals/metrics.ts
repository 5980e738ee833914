import { COMPARABLE, NEGLIGIBLE, type Finding, type Topic } from '../finding';
import type { MetricChange } from '../metrics/changes';
import type { Observed } from '../observe';
import { ownerOf, type Link } from '../observe/series';
import { mapPhases } from '../phases';
import { largest } from '../statistics';
import { learnSpread } from './links';

/** Trouble with these begins where it is seen. */
const OWN: Topic[] = ['cpu', 'memory', 'disk', 'network', 'life'];
/** Trouble with these spreads from a service to its callers. */
const SPREADING: Topic[] = ['latency', 'errors', 'waiting', 'unknown'];
/** To pass trouble on, a service must show this much of it: in strength, and in the same metric. */
const SHOWN = { strength: 0.4, amount: 0.1 };
/** Spans tell the same as a service's latency and errors, and more exactly. */
const TRACED_WEIGHT = 0.5;
/** What the less likely end of a troubled link gets. */
const OTHER_END_WEIGHT = 0.4;

const spreads = ({ topic, isWorse }: MetricChange): boolean => isWorse && SPREADING.includes(topic);

/** The service whose work a series measures, from inside or at its door. */
const subjectOf = ({ move: { series } }: MetricChange): string =>
  series.link?.callee ?? ownerOf(series.ref);

/** The link, if the series includes its time on the network. */
const networkLinkOf = ({ move: { series } }: MetricChange): Link | null =>
  series.link?.isAtCallee === false ? series.link : null;

const amountOf = ({ during, move }: MetricChange): number => Math.abs(during - move.before);

function toFinding(change: MetricChange, { window }: Observed): Finding {
  const { move, topic, isWorse, during, strength } = change;
  const { series, before, isNewPod } = move;
  const { ref, link } = series;
  const rose = during > before;
  const levels = { series: ref, before, during };
  const halfway = (before + during) / 2;
  const isOwn = isWorse && !link && OWN.includes(topic);
  // Threads and sockets also pile up while a service waits for another.
  const mayBeWaiting = spreads(change) || (isWorse && topic === 'handles');
  return {
    service: subjectOf(change),
    facts: link
      ? { kind: 'link-changed', caller: link.caller, callee: link.callee, ...levels }
      : { kind: rose ? 'metric-rose' : 'metric-fell', ...levels, ...(isNewPod && { isNewPod }) },
    strength,
    topic,
    mayFollow: isOwn ? 'nothing' : mayBeWaiting ? 'callee' : 'any',
    link: { to: 'metric', series: ref, range: window },
    spans: [],
    looks: mapPhases(series, ({ time, value }) => ({ time, odd: value > halfway === rose })),
    isCoarse: true,
  };
}

/** A service that answers as quickly and surely as ever is not what its callers suffer from. */
function mayPassOn(symptom: MetricChange, own: MetricChange[]): boolean {
  const isStrong = ({ strength }: MetricChange): boolean =>
    strength >= SHOWN.strength * symptom.strength;
  const { name } = symptom.move.series.ref;
  const namesakes = own.filter(({ move }) => move.series.ref.name === name);
  // Without a meaning, only the same metric is known to be like trouble.
  if (symptom.topic === 'unknown') return namesakes.some(isStrong);
  if (namesakes.length > 0 && largest(namesakes.map(amountOf)) < SHOWN.amount * amountOf(symptom))
    return false;
  const answers = own.filter(({ topic }) => topic === 'latency' || topic === 'errors');
  return answers.length === 0 || answers.some(isStrong);
}

/** A finding for each series that moved. One of a link points to the end that has the trouble. */
export function findMetricChanges(observed: Observed, all: MetricChange[]): Finding[] {
  const changes = all.filter((one) => !one.move.series.mesh);
  const symptoms = changes.filter(spreads);
  const bySubject = Map.groupBy(symptoms, subjectOf);
  const byCaller = Map.groupBy(symptoms, (one) => networkLinkOf(one)?.caller);
  const spreadOf = learnSpread(
    symptoms.flatMap((one) => {
      const link = networkLinkOf(one);
      return link ? { ...link, strength: one.strength } : [];
    }),
  );
  const hasTraces = observed.baseline.traces.length > 0;
  const traced = new Set(hasTraces ? observed.spans.during.map(({ service }) => service) : []);

  /** Whether the callee's own work, or its own calls, account for a link's trouble. */
  const isInCallee = ({ callee }: Link, strength: number): boolean =>
    [
      ...(bySubject.get(callee) ?? []).filter((one) => !networkLinkOf(one)),
      ...(byCaller.get(callee) ?? []),
    ].some((one) => one.topic !== 'waiting' && one.strength >= COMPARABLE * strength);

  return changes.flatMap((change): Finding | Finding[] => {
    const { topic, strength } = change;
    if (strength < NEGLIGIBLE) return [];
    const finding = toFinding(change, observed);
    if (!spreads(change)) return finding;
    const isTraced = topic !== 'unknown' && traced.has(finding.service);
    const symptom: Finding = {
      ...finding,
      strength: isTraced ? TRACED_WEIGHT * strength : strength,
      mayFollowFrom: (service) => mayPassOn(change, bySubject.get(service) ?? []),
    };
    const link = networkLinkOf(change);
    if (!link || isInCallee(link, strength)) return symptom;

    const { caller, callee } = spreadOf({ ...link, strength });
    const [likelier, other] =
      caller.share > callee.share ? [link.caller, link.callee] : [link.callee, link.caller];
    const onLink: Finding = { ...symptom, topic: topic === 'latency' ? 'network' : topic };
    return [
      { ...onLink, service: likelier, mayFollow: 'nothing' },
      { ...onLink, service: other, mayFollow: 'any', strength: OTHER_END_WEIGHT * onLink.strength },
    ];
  });
}
