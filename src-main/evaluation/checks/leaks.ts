import { minutesOf, SIGNAL_WORDS, type Leak } from '@contract/evaluation/dataChecks';
import { ALGORITHM_TYPE_KEYS, type AlgorithmType } from '@contract/evaluation/scores';
import type { Fault } from '@contract/faults/faults';
import { sum } from '@contract/sum';
import { SECOND } from '@contract/time';
import { runsOf, type Marks } from '../scoring/anomaly';
import { ratio } from '../scoring/arithmetic';
import { fitsGrid, STEP } from '../scoring/grid';
import { both, MINUTE_STEPS, Timeline, type TimelineFacts } from '../scoring/timeline';
import { ANSWERS, commonest } from './answers';

/** Fewer faults show no pattern. */
const MIN_FAULTS = 4;
/** The shares from which something counts as most, and as nearly all. */
const [MOST, NEARLY_ALL] = [2 / 3, 0.8];
const NEAR_STEPS = 2 * MINUTE_STEPS;

const percent = (share: number): number => Math.round(100 * share);
const shareIn = (marks: Marks, part: Marks): number => ratio(sum(both(marks, part)), sum(marks));

function signalsAroundFaults({ grid, faulty, signals }: Timeline): Leak[] {
  const near = grid.marks(
    runsOf(faulty).map(({ start, end }) => ({ start: start - NEAR_STEPS, end: end + NEAR_STEPS })),
  );
  const byChance = sum(near) / grid.length;
  return signals.flatMap(({ signal, covered }) => {
    const share = shareIn(covered, near);
    // Where most of the time is near a fault, so is most of any signal.
    if (share < MOST || 1 - share >= (1 - byChance) / 2) return [];
    const [minutes, total] = [minutesOf(sum(covered) * STEP), minutesOf(grid.length * STEP)];
    const { en, zh } = SIGNAL_WORDS[signal];
    return {
      kind: 'signal-around-faults',
      type: 'anomaly',
      params: { signal, minutes, total, percent: percent(share) },
      message: {
        en: `The ${en} cover ${minutes} of ${total} minutes, ${percent(share)}% of them around faults, so their presence gives the faults away.`,
        zh: `${zh}只覆盖 ${total} 分钟中的 ${minutes} 分钟，其中 ${percent(share)}% 在故障前后，因此有无${zh}就泄露了故障时间。`,
      },
    };
  });
}

function mostlyFaulty({ scored, faulty }: Timeline): Leak | [] {
  const share = shareIn(scored, faulty);
  if (share < MOST) return [];
  return {
    kind: 'mostly-faulty',
    type: 'anomaly',
    params: { percent: percent(share) },
    message: {
      en: `${percent(share)}% of the scored time is faulty, so an alarm that never stops scores well.`,
      zh: `参与评分的时间中有 ${percent(share)}% 处于故障期，因此始终告警也能得高分。`,
    },
  };
}

function regularTimes(faults: readonly Fault[]): Leak | [] {
  const starts = [...new Set(faults.map(({ start }) => start))].sort((a, b) => a - b);
  const distances = starts.slice(1).map((start, index) => (start - (starts[index] ?? 0)) / SECOND);
  const period = distances.toSorted((a, b) => a - b)[distances.length >> 1] ?? 0;
  const onTime = distances.filter((distance) => Math.abs(distance - period) < STEP);
  if (distances.length < MIN_FAULTS || onTime.length < NEARLY_ALL * distances.length) return [];
  const minutes = minutesOf(period);
  return {
    kind: 'regular-times',
    type: 'anomaly',
    params: { minutes },
    message: {
      en: `The faults start ${minutes} minutes apart, so a clock can predict them.`,
      zh: `故障每隔 ${minutes} 分钟发生一次，仅凭时钟即可预测。`,
    },
  };
}

type CaseType = keyof typeof ANSWERS;

const ANSWER_WORDS = {
  rca: { en: 'root cause', zh: '根因' },
  classification: { en: 'type', zh: '类型' },
};

const commonestCount = (faults: readonly Fault[], type: CaseType): number =>
  commonest(faults, ANSWERS[type])[0]?.count ?? 0;

function commonAnswer(faults: readonly Fault[], type: CaseType): Leak | [] {
  const [first] = commonest(faults, ANSWERS[type]);
  const total = faults.length;
  if (!first || total < MIN_FAULTS || first.count < MOST * total) return [];
  const { name, count } = first;
  const { en, zh } = ANSWER_WORDS[type];
  return {
    kind: `common-${ANSWERS[type]}`,
    type,
    params: { name, count, total },
    message: {
      en: `${name} is the ${en} of ${count} of the ${total} faults, so always answering that scores well.`,
      zh: `${total} 个故障中有 ${count} 个的${zh}是 ${name}，因此始终这样回答也能得高分。`,
    },
  };
}

/** A blind algorithm is told each case's duration. */
function tellingDuration(faults: readonly Fault[], type: CaseType): Leak | [] {
  const total = faults.length;
  // A duration that occurs once would tell its answer only to one who had seen it.
  const count = sum(
    [...Map.groupBy(faults, ({ duration }) => Math.round(duration)).values()]
      .filter(({ length }) => length > 1)
      .map((alike) => commonestCount(alike, type)),
  );
  const gain = count - commonestCount(faults, type);
  if (total < MIN_FAULTS || count < NEARLY_ALL * total || gain < (1 - NEARLY_ALL) * total)
    return [];
  const { en, zh } = ANSWER_WORDS[type];
  return {
    kind: `duration-tells-${ANSWERS[type]}`,
    type,
    params: { count, total },
    message: {
      en: `A case's duration alone tells the ${en} of ${count} of the ${total} faults.`,
      zh: `仅凭持续时间就能判断 ${total} 个故障中 ${count} 个的${zh}。`,
    },
  };
}

function labelledRows(attributes: readonly string[]): Leak[] {
  const names = attributes.join(', ');
  const message = {
    en: `The rows have attributes that look like labels (${names}), and a blind package can read them in the Parquet files.`,
    zh: `数据行带有疑似标签的属性（${names}），盲测算法也能从 Parquet 文件中读到。`,
  };
  const types = attributes.length > 0 ? ALGORITHM_TYPE_KEYS : [];
  return types.map((type) => ({ kind: 'label-attribute', type, params: { names }, message }));
}

function leaksOfTime(facts: TimelineFacts): Leak[] {
  if (!fitsGrid(facts.range)) return [];
  const timeline = new Timeline(facts);
  return [signalsAroundFaults(timeline), mostlyFaulty(timeline), regularTimes(facts.faults)].flat();
}

/** The ways in which a data set gives its answers away: to one type of algorithm, or to any. */
export function findLeaks(
  facts: TimelineFacts & { labelAttributes?: readonly string[] },
  type?: AlgorithmType,
): Leak[] {
  const ofCases = (['rca', 'classification'] as const).flatMap((one) =>
    [commonAnswer(facts.faults, one), tellingDuration(facts.faults, one)].flat(),
  );
  return [...leaksOfTime(facts), ...ofCases, ...labelledRows(facts.labelAttributes ?? [])].filter(
    (leak) => leak.type === (type ?? leak.type),
  );
}
