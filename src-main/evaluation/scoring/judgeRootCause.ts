import {
  indicatorsOf,
  type CaseResult,
  type IndicatorIntervals,
  type IndicatorScores,
  type RootCauseLevel,
} from '@contract/evaluation/scores';
import { sum } from '@contract/sum';
import { serviceOf } from '@contract/telemetry/serviceName';
import { matchRows, numberFaults, type NumberedFault } from './cases';
import { byFault, cautiousInterval, mapScores } from './intervals';
import { checkColumns, readLabel, readRows } from './reading';
import { rankOf, readLabelledRows, readTops, scoreRanks, scoreRootCauseResult } from './rootCause';
import type { Judge, ListedFault } from './run';

/** The level of most of the labels that name a faulty service or one of its pods. */
function levelOf(labels: string[], faults: readonly ListedFault[]): RootCauseLevel {
  const services = new Set(
    faults.flatMap(({ service, listedAs = service }) => [service, listedAs]),
  );
  const pods = new Set(faults.flatMap((fault) => fault.pods));
  const asServices = labels.filter((label) => services.has(label));
  const asPods = labels.filter(
    (label) => !services.has(label) && (pods.has(label) || services.has(serviceOf(label))),
  );
  if (asPods.length !== asServices.length) {
    return asPods.length > asServices.length ? 'pod' : 'service';
  }
  return labels.some((label) => serviceOf(label) !== label) ? 'pod' : 'service';
}

/** The ground truth's name for a service is right too, unless it stands for several. */
function namesOf(
  { service, listedAs = service }: ListedFault,
  faults: readonly ListedFault[],
): string[] {
  const isVague = faults.some(
    (other) => other.service !== service && [other.service, other.listedAs].includes(listedAs),
  );
  return listedAs === service || isVague ? [service] : [service, listedAs];
}

function caseResult(one: NumberedFault, truth: string[], answer: string[] = []): CaseResult {
  const rank = rankOf(truth, answer);
  return { ...one, truth, answer, rank, hit: rank === 1 };
}

const scoreCases = (cases: CaseResult[]): IndicatorScores =>
  scoreRanks(cases.map(({ rank }) => rank));

/** Every one of these scores is a mean on a fixed scale. */
function intervalsOf(cases: CaseResult[]): IndicatorIntervals {
  const trials = byFault(cases).length;
  return mapScores(scoreCases(cases), (_indicator, field, value) =>
    cautiousInterval(field, value ?? 0, trials),
  );
}

const unscored = (): IndicatorScores =>
  Object.fromEntries(
    indicatorsOf('rca').map(({ name, fields }) => [
      name,
      Object.fromEntries(fields.map((field) => [field, null])),
    ]),
  );

interface LabelledCase {
  one: NumberedFault;
  label: string;
  truth: string[];
}

/** The ground truth has a row for each pod, and a service's rows in a result may mirror those. */
function rowCountsOf(cases: LabelledCase[], labels: string[], level: RootCauseLevel): number[] {
  const told = Map.groupBy(
    cases.filter(({ one }) => !one.fault.withheld),
    ({ label }) => label,
  );
  const rows = Map.groupBy(labels, (label) => label);
  return cases.map(({ one: { fault }, label }) => {
    if (fault.withheld) return 0;
    const pods = sum((told.get(label) ?? []).map(({ one }) => one.fault.pods.length));
    return level === 'service' && rows.get(label)?.length === pods ? fault.pods.length : 1;
  });
}

/** Rows carry a ground-truth label each. The reference scores take those on trust. */
export const judgeLabelledRootCause: Judge = ({ result, faults }) => {
  const rows = readLabelledRows(result);
  const labels = rows.map(({ label }) => label);
  const level = levelOf(labels, faults);
  const expected = numberFaults(faults).flatMap((one): LabelledCase | LabelledCase[] => {
    const { pods, service, listedAs = service } = one.fault;
    if (level === 'pod') return pods.map((label) => ({ one, label, truth: [label] }));
    const label = labels.includes(service) ? service : listedAs;
    return { one, label, truth: namesOf(one.fault, faults) };
  });
  // Simultaneous faults are numbered by a hash, but answered in the ground truth's order.
  const listed = expected.toSorted(
    ({ one: { fault: a } }, { one: { fault: b } }) =>
      a.start - b.start || faults.indexOf(a) - faults.indexOf(b),
  );
  const caseLabels = listed.map(({ label }) => label);
  const { matches, ignoredRows } = matchRows(caseLabels, rows, rowCountsOf(listed, labels, level));
  const answers = new Map(listed.map((one, index) => [one, matches[index]?.answer]));
  const cases = expected.map((each) => caseResult(each.one, each.truth, answers.get(each)));
  const reference = rows.length > 0 ? scoreRootCauseResult(result, 'reference') : unscored();
  const scores = { textbook: scoreCases(cases), reference };
  return { level, scores, intervals: intervalsOf(cases), cases, ignoredRows };
};

/** Rows name their case. At pod level, any pod of the fault is right. */
export const judgeBlindRootCause: Judge = ({ result, faults }) => {
  const table = readRows(result, '[{"case", "top1", …, "top5"}]');
  checkColumns(table, ['top1']);
  const rows = table.map((row, index) => ({
    label: readLabel(row.case, `[${index}].case`),
    answer: readTops(row, index),
  }));
  const expected = numberFaults(faults);
  const ids = expected.map((one) => one.case);
  const { matches, ignoredRows } = matchRows(ids, rows);
  const candidates = matches.flatMap((row) => row?.answer ?? []);
  const level = levelOf(candidates, faults);
  const cases = expected.map((one, index) =>
    caseResult(
      one,
      level === 'pod' ? one.fault.pods : namesOf(one.fault, faults),
      matches[index]?.answer,
    ),
  );
  const scores = { textbook: scoreCases(cases), reference: scoreCases(cases) };
  return { level, scores, intervals: intervalsOf(cases), cases, ignoredRows };
};
