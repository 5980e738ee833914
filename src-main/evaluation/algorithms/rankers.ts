import type { DatasetType } from '@contract/evaluation/algorithms';
import type { Bilingual } from '@contract/language';
import { sum } from '@contract/sum';
import { ranking } from './answers';
import { affectsAllCallers, gatherEvidence, type Finding } from './evidence';
import { severity, type Symptom } from './symptoms';
import type { BuiltInAlgorithm } from './types';

/** The share of the blame for slow calls that goes to the less likely end. */
const LESSER_BLAME = 0.5;
/** These spread from a faulty service to its callers, so they say less about the cause. */
const SPREADING: Symptom[] = ['meshServing', 'meshRefused', 'errorLines', 'lines'];
const SPREADING_WEIGHT = 0.3;

interface Blame {
  service: string;
  symptom: Symptom;
  amount: number;
}

function blame(finding: Finding, findings: readonly Finding[]): Blame[] {
  const { symptom, service, caller, z } = finding;
  // On a log scale, one extreme series does not outweigh several that agree.
  const amount =
    Math.log1p(severity(symptom, z)) * (SPREADING.includes(symptom) ? SPREADING_WEIGHT : 1);
  if (!caller || (symptom !== 'transit' && symptom !== 'meshTransit')) {
    return [{ service, symptom, amount }];
  }
  // The mesh's transit time leaves out the called pod. That of spans includes its port.
  const isCallee = symptom === 'transit' && affectsAllCallers(finding, findings);
  return [
    { service: isCallee ? service : caller, symptom, amount },
    { service: isCallee ? caller : service, symptom, amount: amount * LESSER_BLAME },
  ];
}

/** A service's score adds up its worst instance of each symptom. */
function scoreServices(findings: readonly Finding[]): Map<string, number> {
  const blames = findings.flatMap((finding) => blame(finding, findings));
  const worst = (alike: Blame[]): number => Math.max(...alike.map(({ amount }) => amount));
  return new Map(
    Array.from(
      Map.groupBy(blames, ({ service }) => service),
      ([service, own]) => [
        service,
        sum([...Map.groupBy(own, ({ symptom }) => symptom).values()].map(worst)),
      ],
    ),
  );
}

function ranker(
  name: string,
  signals: DatasetType[],
  description: Bilingual,
): BuiltInAlgorithm<'rca'> {
  return {
    name,
    type: 'rca',
    signals,
    isSplit: false,
    version: 1,
    description,
    async test(input) {
      return (await gatherEvidence({ name, signals }, input)).map((evidence) =>
        ranking(evidence.case, scoreServices(evidence.findings)),
      );
    },
  };
}

export const metricRanker = ranker('metric-ranker', ['metric'], {
  en: 'Ranks services by how far their resources and mesh metrics moved during the fault.',
  zh: '按故障期间资源指标和服务网格指标的偏离程度对服务排序。',
});

export const traceRanker = ranker('trace-ranker', ['trace'], {
  en: 'Ranks services by their own span time, and by slow or unanswered calls to them.',
  zh: '按服务自身的 Span 耗时，以及对其调用的变慢或无应答程度对服务排序。',
});

export const combinedRanker = ranker('combined-ranker', ['metric', 'log', 'trace'], {
  en: 'Ranks services by the evidence of metrics, logs and traces together.',
  zh: '综合指标、日志和调用链的证据对服务排序。',
});
