import { fillText, type Bilingual, type Language } from '../language';
import type { TelemetrySignal } from '../telemetry/gaps';
import { SECOND, type Millis, type TimeRange } from '../time';
import type { Confidence } from './evidence';

/** A window in which something happened, found without labels. */
export interface Incident {
  window: TimeRange;
  /** The data ends before the trouble does. */
  isOngoing: boolean;
}

export interface Scan {
  /** In order of time. One that lasts long may hold others. */
  incidents: Incident[];
  /** The signals that had enough data, each with its usual step. None: no incident means nothing. */
  scanned: { signal: TelemetrySignal; step: Millis }[];
  /** The signals that are there, but with too little data to tell what is normal. */
  thin: TelemetrySignal[];
}

/** The first suspect of an incident's diagnosis. */
export interface IncidentCause {
  service: string;
  confidence: Confidence | null;
}

const TEXTS = {
  metrics: { en: 'metrics', zh: '指标' },
  traces: { en: 'traces', zh: '调用链' },
  logs: { en: 'logs', zh: '日志' },
  inSteps: { en: '{signal} in steps of {seconds} s', zh: '{signal}（步长 {seconds} 秒）' },
  scanned: { en: 'Scanned {signals}.', zh: '已扫描{signals}。' },
  thin: { en: 'The {signals} are too few to judge.', zh: '{signals}太少，无法判断。' },
  none: {
    en: 'No incident stands out. Trouble that lasts throughout would look normal.',
    zh: '未发现明显的异常事件。若问题贯穿始终，则会被视为正常。',
  },
  tooLittle: {
    en: 'Too little data to look for incidents. It takes five minutes or more, with ten readings of a metric or a steady flow of spans or log lines.',
    zh: '数据太少，无法查找异常事件。至少需要五分钟的数据，且含某项指标的十个读数，或持续的 Span 或日志。',
  },
} satisfies Record<string, Bilingual>;

/** What a scan looked at and what it could not, and what an empty list means. */
export function describeScan({ incidents, scanned, thin }: Scan, language: Language): string {
  if (scanned.length === 0 && incidents.length === 0) return TEXTS.tooLittle[language];
  const sentence = (text: Bilingual, signals: string[]): string[] =>
    signals.length === 0
      ? []
      : [fillText(text[language], { signals: new Intl.ListFormat(language).format(signals) })];
  const steps = scanned.map(({ signal, step }) =>
    fillText(TEXTS.inSteps[language], {
      signal: TEXTS[signal][language],
      seconds: Math.round(step / SECOND),
    }),
  );
  return [
    ...(incidents.length === 0 ? [TEXTS.none[language]] : []),
    ...sentence(TEXTS.scanned, steps),
    ...sentence(
      TEXTS.thin,
      thin.map((signal) => TEXTS[signal][language]),
    ),
  ].join(language === 'zh' ? '' : ' ');
}
