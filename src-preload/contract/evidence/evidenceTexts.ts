import { formatWholeShare } from '../shares';
import type { Reason, SeriesRef, Share, Verdict } from './evidence';
import type { Bilingual, Language } from '../language';
import { metricUnit } from '../telemetry/metrics';
import { formatCount, formatNumber, formatValue } from '../numbers';

const VERDICTS: Record<Verdict, Bilingual> = {
  effect: { en: 'Visible effect', zh: '有明显影响' },
  'no-effect': { en: 'No visible effect', zh: '无明显影响' },
  'no-data': { en: 'Not enough data', zh: '数据不足' },
};

export const describeVerdict = (verdict: Verdict, language: Language): string =>
  VERDICTS[verdict][language];

/** Plain sentences. They quote the user's data, so show them as text. */
export function describeReason(reason: Reason, language: Language): string {
  const text = word(reason)[language];
  if (reason.explainedBy === null) return text;
  return language === 'en'
    ? `${text} This probably follows from ${reason.explainedBy}.`
    : `${text}这很可能是受 ${reason.explainedBy} 的影响。`;
}

const MAX_QUOTE_LENGTH = 160;

function time(micros: number): string {
  const millis = Math.max(0, micros) / 1000;
  return millis >= 1000 ? `${formatNumber(millis / 1000)} s` : `${formatNumber(millis)} ms`;
}

const quote = (text: string): string =>
  `“${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH).toWellFormed()}…` : text}”`;

const percent = ({ hits, of }: Share): string => formatWholeShare(hits / Math.max(1, of));

function wordLevels({ series, before, during }: Extract<Reason, { series: SeriesRef }>): {
  name: string;
  from: string;
  to: string;
  verb: Bilingual;
} {
  const unit = metricUnit(series.name, series.isRate ? 'rate' : 'gauge');
  return {
    name: series.shortName ?? series.kpiName,
    from: formatValue(before, unit),
    to: formatValue(during, unit),
    verb: during > before ? { en: 'rose', zh: '升至' } : { en: 'fell', zh: '降至' },
  };
}

const quoteLine = ({ pattern, isAsError }: { pattern: string; isAsError?: true }): Bilingual => ({
  en: `${quote(pattern)}${isAsError ? ' as an error' : ''}`,
  zh: `${isAsError ? '错误' : ''}日志${quote(pattern)}`,
});

function word(reason: Reason): Bilingual {
  switch (reason.kind) {
    case 'metric-rose':
    case 'metric-fell': {
      const { pod, cmdbId } = reason.series;
      const { name, from, to, verb } = wordLevels(reason);
      return reason.isNewPod
        ? {
            en: `On the new pod ${pod ?? cmdbId}, ${name} is ${to}, against ${from} on the pods before it.`,
            zh: `新 Pod ${pod ?? cmdbId} 的 ${name} 为 ${to}，而此前的 Pod 为 ${from}。`,
          }
        : {
            en: `On ${pod ?? cmdbId}, ${name} ${verb.en} from ${from} to ${to}.`,
            zh: `${pod ?? cmdbId} 的 ${name} 从 ${from} ${verb.zh} ${to}。`,
          };
    }
    case 'link-changed': {
      const { name, from, to, verb } = wordLevels(reason);
      return {
        en: `For calls from ${reason.caller} to ${reason.callee}, ${name} ${verb.en} from ${from} to ${to}.`,
        zh: `${reason.caller} 对 ${reason.callee} 的调用，其 ${name} 从 ${from} ${verb.zh} ${to}。`,
      };
    }
    case 'pod-started':
      return reason.replaces === null
        ? { en: `The pod ${reason.pod} is new.`, zh: `${reason.pod} 是新启动的 Pod。` }
        : {
            en: `The new pod ${reason.pod} replaced ${reason.replaces}.`,
            zh: `新 Pod ${reason.pod} 替换了 ${reason.replaces}。`,
          };
    case 'metrics-stopped':
      return {
        en: `${reason.pod} stopped reporting metrics while other pods went on.`,
        zh: `${reason.pod} 停止上报指标，而其他 Pod 仍在上报。`,
      };
    case 'mesh-slow-inside': {
      const [from, to] = [time(reason.before * 1000), time(reason.during * 1000)];
      return {
        en: `Its mean time for a request, leaving out the calls it makes, rose from ${from} to ${to}.`,
        zh: `不计下游调用，其每个请求的平均耗时从 ${from} 升至 ${to}。`,
      };
    }
    case 'mesh-slow-link': {
      const [from, to] = [time(reason.before * 1000), time(reason.during * 1000)];
      return {
        en: `The mean time on the network between ${reason.caller} and ${reason.callee} rose from ${from} to ${to}.`,
        zh: `${reason.caller} 与 ${reason.callee} 之间的平均网络耗时从 ${from} 升至 ${to}。`,
      };
    }
    case 'log-appeared':
      return {
        en: `It began to log ${quoteLine(reason).en}, ${formatNumber(reason.during)} times a minute.`,
        zh: `开始出现${quoteLine(reason).zh}，每分钟 ${formatNumber(reason.during)} 条。`,
      };
    case 'log-surged':
      return {
        en: `The log line ${quoteLine(reason).en} rose from ${formatNumber(reason.before)} to ${formatNumber(reason.during)} a minute.`,
        zh: `${quoteLine(reason).zh}从每分钟 ${formatNumber(reason.before)} 条增至 ${formatNumber(reason.during)} 条。`,
      };
    case 'log-vanished':
      return {
        en: `The log line ${quoteLine(reason).en} fell from ${formatNumber(reason.before)} to ${formatNumber(reason.during)} a minute.`,
        zh: `${quoteLine(reason).zh}从每分钟 ${formatNumber(reason.before)} 条降至 ${formatNumber(reason.during)} 条。`,
      };
    default:
      return wordShares(reason);
  }
}

function wordShares(reason: Extract<Reason, { before: Share }>): Bilingual {
  const [hits, of] = [formatCount(reason.during.hits), formatCount(reason.during.of)];
  const usually = percent(reason.before);
  const en = (things: string): string => `${hits} of ${of} ${things}`;
  const zh = (things: string): string => `${of} 次${things}中有 ${hits} 次`;
  switch (reason.kind) {
    case 'unanswered':
      return {
        en: `It never served ${en('calls')} from ${reason.caller} (usually ${usually}).`,
        zh: `来自 ${reason.caller} 的 ${zh('调用')}未被它处理（平时为 ${usually}）。`,
      };
    case 'errors':
      return {
        en: `${en('runs')} of ${reason.operation} failed, with no failure further down (usually ${usually}).`,
        zh: `${reason.operation} 的 ${zh('执行')}失败，且下游没有失败（平时为 ${usually}）。`,
      };
    case 'mesh-errors':
      return {
        en: `${en('calls')} from ${reason.caller} to ${reason.callee} failed (usually ${usually}).`,
        zh: `${reason.caller} 对 ${reason.callee} 的 ${zh('调用')}失败（平时为 ${usually}）。`,
      };
    case 'step-missing': {
      const place = placeOf(reason.step, reason.after);
      return {
        en: `${en('runs')} of ${reason.operation} left out the step ${quote(reason.step)}${place.en} (usually ${usually}).`,
        zh: `${reason.operation} 的 ${zh('执行')}${place.zh}缺少步骤${quote(reason.step)}（平时为 ${usually}）。`,
      };
    }
    case 'step-added':
      return {
        en: `${en('runs')} of ${reason.operation} had the unusual step ${quote(reason.step)} (usually ${usually}).`,
        zh: `${reason.operation} 的 ${zh('执行')}出现了异常步骤${quote(reason.step)}（平时为 ${usually}）。`,
      };
    case 'slow-inside':
      return {
        en: `${en('runs')} of ${reason.operation} spent about ${time(reason.slow)} in the service itself (usually ${time(reason.usual)}).`,
        zh: `${reason.operation} 的 ${zh('执行')}在服务自身耗时约 ${time(reason.slow)}（平时为 ${time(reason.usual)}）。`,
      };
    case 'slow-untraced-call':
      return {
        en: `${en('calls')} to ${reason.operation}, whose other end is not traced, took about ${time(reason.slow)} (usually ${time(reason.usual)}).`,
        zh: `对 ${reason.operation}（对端没有调用链）的 ${zh('调用')}耗时约 ${time(reason.slow)}（平时为 ${time(reason.usual)}）。`,
      };
    case 'slow-request':
      return {
        en: `${en('requests')} from ${reason.caller} took about ${time(reason.slow)} to reach ${reason.callee} (usually ${time(reason.usual)}).`,
        zh: `${reason.caller} 的 ${zh('请求')}用了约 ${time(reason.slow)} 才到达 ${reason.callee}（平时为 ${time(reason.usual)}）。`,
      };
    case 'slow-port':
      return {
        en: `${en('requests')} from ${reason.caller} waited about ${time(reason.slow)} at ${reason.callee} before work began (usually ${time(reason.usual)}).`,
        zh: `来自 ${reason.caller} 的 ${zh('请求')}在 ${reason.callee} 等待约 ${time(reason.slow)} 后才开始处理（平时为 ${time(reason.usual)}）。`,
      };
    case 'slow-answer':
      return {
        en: `${en('answers')} from ${reason.callee} took about ${time(reason.slow)} to reach ${reason.caller} (usually ${time(reason.usual)}).`,
        zh: `${reason.callee} 的 ${zh('响应')}用了约 ${time(reason.slow)} 才到达 ${reason.caller}（平时为 ${time(reason.usual)}）。`,
      };
  }
}

function placeOf(step: string, after: string | undefined): Bilingual {
  if (after === undefined) return { en: '', zh: '' };
  return after === step
    ? { en: ' the second time in a row', zh: '在应当重复之处' }
    : { en: ` after ${quote(after)}`, zh: `在${quote(after)}之后` };
}
