// Places a suspect's trouble below its service: on one pod, or on a node.
import type { Suspect } from '@contract/evidence/evidence';
import { COMPARABLE, VISIBLE, type Finding } from './finding';
import type { Observed } from './observe';
import { serverOf } from './observe/spans';
import type { Ranked } from './rank';
import { tally } from './statistics';

/** A pod with a smaller share of a finding's odd spans has only its usual outliers. */
const MIN_SPAN_SHARE = 0.1;

interface Pod {
  name: string;
  service: string;
  node: string | null;
}

function podsIn({ series, spans }: Observed): Map<string, Pod> {
  const pods = new Map<string, Pod>();
  const add = (name: string | null, service: string | null, node: string | null): void => {
    // Data that tells no replicas apart has the service's name in place of a pod's.
    if (name === null || service === null || name === service || pods.get(name)?.node) return;
    pods.set(name, { name, service, node });
  };
  for (const { ref, node, link, points } of series) {
    if (!link && points.length > 0) add(ref.pod, ref.service, node);
  }
  for (const { pod, service, node } of [...spans.before, ...spans.during]) add(pod, service, node);
  return pods;
}

function podNamesOf({ facts, service, spans }: Finding): (string | null)[] {
  if ('pod' in facts) return [facts.pod];
  if (facts.kind === 'metric-rose' || facts.kind === 'metric-fell') return [facts.series.pod];
  const own = spans.flatMap((span) =>
    [span, serverOf(span)].flatMap((end) => (end?.service === service ? [end.pod] : [])),
  );
  return [...tally(own)].flatMap(([pod, count]) =>
    count >= MIN_SPAN_SHARE * own.length ? [pod] : [],
  );
}

export function suspectLocator(
  observed: Observed,
  ranked: Ranked[],
): (suspect: Ranked) => Pick<Suspect, 'pod' | 'node'> {
  const pods = podsIn(observed);
  const replicas = tally(Array.from(pods.values(), ({ service }) => service));
  const troubledOf = ({ ownFindings }: Ranked): Pod[] => {
    const least = COMPARABLE * (ownFindings[0]?.strength ?? 0);
    const names = ownFindings.filter(({ strength }) => strength >= least).flatMap(podNamesOf);
    return [...new Set(names)].flatMap((name) => pods.get(name ?? '') ?? []);
  };
  const visible = ranked.filter(({ ownFindings }) => (ownFindings[0]?.strength ?? 0) >= VISIBLE);
  const troubled = new Map(visible.map((suspect) => [suspect, troubledOf(suspect)]));
  const node = sharedNode([...pods.values()], [...troubled.values()].flat());
  return (suspect) => {
    const own = troubled.get(suspect) ?? [];
    const isOneOfSeveral = own.length === 1 && (replicas.get(suspect.service) ?? 0) > 1;
    return {
      pod: isOneOfSeveral ? (own[0]?.name ?? null) : null,
      node: own.length > 0 && own.every((pod) => pod.node === node) ? node : null,
    };
  };
}

/** The node on which several services, and at least half of the pods, have trouble that others lack. */
function sharedNode(pods: Pod[], troubled: Pod[]): string | null {
  const placed = pods.filter(({ node }) => node !== null);
  const sizes = tally(placed.map(({ node }) => node));
  const hit = troubled.filter(({ node }) => node !== null);
  const [shared] = [...Map.groupBy(hit, ({ node }) => node)].filter(([node, here]) => {
    const size = sizes.get(node) ?? 0;
    const share = here.length / size;
    const shareElsewhere = (hit.length - here.length) / (placed.length - size);
    const services = new Set(here.map(({ service }) => service));
    return services.size > 1 && share >= 0.5 && shareElsewhere < share / 2;
  });
  return shared?.[0] ?? null;
}
