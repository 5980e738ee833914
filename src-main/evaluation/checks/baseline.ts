import { describeTrivial, type Baseline } from '@contract/evaluation/dataChecks';
import type { AlgorithmType, TrivialAlarms } from '@contract/evaluation/scores';
import type { Marks } from '../scoring/anomaly';
import { scoreLabels } from '../scoring/classification';
import { fitsGrid } from '../scoring/grid';
import { rankOf, scoreRanks, TOP_COLUMNS } from '../scoring/rootCause';
import { Timeline, type TimelineFacts } from '../scoring/timeline';
import { commonest } from './answers';

function bestAlarms(facts: TimelineFacts): Baseline | null {
  if (!fitsGrid(facts.range)) return null;
  const timeline = new Timeline(facts);
  const baseline = (alarms: TrivialAlarms, marks: Marks): Baseline => ({
    rule: alarms === 'always' ? 'always-alarm' : `${alarms}-rows-exist`,
    description: { en: describeTrivial(alarms, 'en'), zh: describeTrivial(alarms, 'zh') },
    scores: timeline.score(marks),
  });
  const f1Of = ({ scores }: Baseline): number => scores.textbook.point_based_f1?.f1_score ?? 0;
  return timeline.signals
    .map(({ signal, rows }) => baseline(signal, rows))
    .reduce(
      (best, one) => (f1Of(one) > f1Of(best) ? one : best),
      baseline('always', timeline.scored),
    );
}

function commonestServices({ faults }: TimelineFacts): Baseline {
  const names = commonest(faults, 'service').map(({ name }) => name);
  const answer = names.slice(0, TOP_COLUMNS.length);
  const scores = scoreRanks(faults.map(({ service }) => rankOf([service], answer)));
  const [first = ''] = answer;
  return {
    rule: 'commonest-services',
    description: {
      en: `Always name the commonest causes, ${first} first`,
      zh: `始终回答最常见的根因，首位为 ${first}`,
    },
    scores: { textbook: scores, reference: scores },
  };
}

function commonestType({ faults }: TimelineFacts): Baseline {
  const name = commonest(faults, 'type')[0]?.name ?? '';
  const pairs = faults.map(({ type }) => [type, name] as const);
  return {
    rule: 'commonest-type',
    description: { en: `Always answer ${name}`, zh: `始终回答 ${name}` },
    scores: {
      textbook: scoreLabels(pairs, 'textbook'),
      reference: scoreLabels(pairs, 'reference'),
    },
  };
}

const BASELINES: Record<AlgorithmType, (facts: TimelineFacts) => Baseline | null> = {
  anomaly: bestAlarms,
  rca: commonestServices,
  classification: commonestType,
};

/** The best that a rule without a method scores on a data set. Null where nothing can be scored. */
export const trivialBaseline = (type: AlgorithmType, facts: TimelineFacts): Baseline | null =>
  facts.faults.length > 0 ? BASELINES[type](facts) : null;
