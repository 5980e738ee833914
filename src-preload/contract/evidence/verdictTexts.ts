import type { Bilingual, Language } from '../language';
import { formatCount } from '../numbers';
import type { Confidence, Examined, LikelyFault, Lack, Suspect } from './evidence';

const CONFIDENCES: Record<Confidence, Bilingual> = {
  high: { en: 'High confidence', zh: '置信度高' },
  medium: { en: 'Medium confidence', zh: '置信度中等' },
  low: { en: 'Low confidence', zh: '置信度低' },
};

export const describeConfidence = (confidence: Confidence, language: Language): string =>
  CONFIDENCES[confidence][language];

const LIKELY_FAULTS: Record<LikelyFault, Bilingual> = {
  cpu: { en: 'heavy use of CPU', zh: 'CPU 占用过高' },
  memory: { en: 'heavy use of memory', zh: '内存占用过高' },
  disk: { en: 'heavy use of the disk', zh: '磁盘负载过高' },
  network: { en: 'a network fault', zh: '网络故障' },
  outage: { en: 'an outage', zh: '服务中断' },
  errors: { en: 'failing requests', zh: '请求失败' },
  slowdown: { en: 'a slowdown', zh: '处理变慢' },
  logic: { en: 'a change in what its code does', zh: '代码行为改变' },
  release: { en: 'a bad release', zh: '有问题的发布' },
};

/** The likely kind of fault, and its pod and node. Empty where none of them is known. */
export function describeFault({ faultKind, pod, node }: Suspect, language: Language): string {
  const kind = faultKind && LIKELY_FAULTS[faultKind];
  const sentences: (Bilingual | '' | null)[] = [
    kind && { en: `It looks like ${kind.en}.`, zh: `看起来是${kind.zh.replace(/^\w/, ' $&')}。` },
    pod && { en: `Of its pods, only ${pod} is affected.`, zh: `其 Pod 中只有 ${pod} 受到影响。` },
    node && {
      en: `Other services on the node ${node} share the trouble, so check that node.`,
      zh: `节点 ${node} 上的其他服务也有异常，请检查该节点。`,
    },
  ];
  return joinSentences(sentences, language);
}

const LACKS: Record<Lack, Bilingual> = {
  traces: { en: 'There were no traces to compare.', zh: '没有可比较的调用链。' },
  logs: { en: 'There were no logs to compare.', zh: '没有可比较的日志。' },
  metrics: { en: 'There were no metrics to compare.', zh: '没有可比较的指标。' },
  baseline: {
    en: 'Some data has under 15 s without a fault to compare with, and was left out.',
    zh: '部分数据的无故障时段不足 15 秒，无法比较，因此未予采用。',
  },
  'call-graph': {
    en: 'Nothing says who calls whom, so a caller may outrank the cause.',
    zh: '数据中没有调用关系，调用方可能排在根因之前。',
  },
  readings: { en: 'The metrics have very few readings.', zh: '指标的读数很少。' },
  requests: { en: 'There are very few traces.', zh: '调用链数量很少。' },
};

/** What was looked at, and what was missing. */
export function describeExamined(examined: Examined, language: Language): string {
  const counted = (count: number, one: string, many: string, zh: string): string | [] => {
    const words = language === 'zh' ? zh : count === 1 ? one : many;
    return count > 0 ? `${formatCount(count)} ${words}` : [];
  };
  const parts = [
    counted(examined.spans, 'span', 'spans', '个 Span'),
    counted(examined.logLines, 'log line', 'log lines', '条日志'),
    counted(examined.series, 'metric series', 'metric series', '个指标序列'),
  ].flat();
  const list = new Intl.ListFormat(language).format(parts);
  const services = String(counted(examined.services, 'service', 'services', '个服务'));
  const looked = parts.length > 0 &&
    services !== '' && {
      en: `Looked at ${list} of ${services}.`,
      zh: `已检查 ${services}的 ${list}。`,
    };
  return joinSentences([looked || null, ...examined.lacks.map((lack) => LACKS[lack])], language);
}

const joinSentences = (sentences: (Bilingual | '' | null)[], language: Language): string =>
  sentences.flatMap((one) => (one ? one[language] : [])).join(language === 'en' ? ' ' : '');
