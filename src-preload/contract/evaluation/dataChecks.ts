// What a data set gives away, and what that is worth without any method.
import { fillText, type Bilingual, type Language, type TextParams } from '../language';
import type { DatasetType } from './algorithms';
import type { AlgorithmType, IndicatorScores, ScoreMode, LeftOut, TrivialAlarms } from './scores';

/** A way to score well on a data set without reading what its telemetry says. */
export interface Leak {
  /** Such as `signal-around-faults`. docs/reference/scoring.md lists them. */
  kind: string;
  /** The type of algorithm that can gain from it. */
  type: AlgorithmType;
  params: TextParams;
  message: Bilingual;
}

/** The best rule that needs no method, scored as a blind run is. */
export interface Baseline {
  /** Such as `always-alarm`. docs/reference/scoring.md lists them. */
  rule: string;
  /** A short phrase, such as "Always alarm". */
  description: Bilingual;
  scores: Record<ScoreMode, IndicatorScores>;
}

export const SIGNAL_WORDS: Record<DatasetType, Bilingual> = {
  metric: { en: 'metrics', zh: '指标' },
  log: { en: 'logs', zh: '日志' },
  trace: { en: 'traces', zh: '调用链' },
};

const LEFT_OUT: Record<'time' | 'faults', Bilingual> = {
  time: {
    en: 'Scored on {scored} of {total} minutes. The rest is left out, because the data has no {signals} there.',
    zh: '仅对 {total} 分钟中的 {scored} 分钟评分。其余时间没有{signals}数据，未计入。',
  },
  faults: { en: ' Faults left out with it: {faults}.', zh: '随之未计入的故障：{faults} 个。' },
};

/** To a quarter of a minute, which is one step. */
export const minutesOf = (length: number): number => Math.round(length / 15) / 4;

export function describeLeftOut(leftOut: LeftOut, language: Language): string {
  const { seconds, ofSeconds, signals, faults } = leftOut;
  const words = signals.map((signal) => SIGNAL_WORDS[signal][language]);
  return fillText(LEFT_OUT.time[language] + (faults > 0 ? LEFT_OUT.faults[language] : ''), {
    scored: minutesOf(ofSeconds - seconds),
    total: minutesOf(ofSeconds),
    signals: new Intl.ListFormat(language, { type: 'disjunction' }).format(words),
    faults,
  });
}

export function describeTrivial(alarms: TrivialAlarms, language: Language): string {
  if (alarms === 'always') return { en: 'Always alarm', zh: '始终告警' }[language];
  const { en, zh } = SIGNAL_WORDS[alarms];
  return { en: `Alarm whenever there are ${en}`, zh: `只要有${zh}就告警` }[language];
}
