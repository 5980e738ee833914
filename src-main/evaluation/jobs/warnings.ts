// What was lost or assumed in reading an archive, and so bears on every score from it.
import type { Bilingual, Language } from '@contract/language';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import { describeAssumptions } from '@contract/telemetry/assumptions';
import { describeGap } from '@contract/telemetry/gaps';
import { gapsOfArchive } from '@contract/telemetry/manifest';

export function warningsOf(
  summary: ArchiveSummary,
  labelsLeftOut: number,
): Record<Language, string[]> {
  const { logs, spans, metrics, problemCount } = summary;
  const rejected = logs.rejected + spans.rejected + metrics.rejected;
  const problems: Bilingual = {
    en: `Problems in the input: ${problemCount}; rows rejected: ${rejected}. "arena inspect" lists them.`,
    zh: `输入中有 ${problemCount} 个问题，${rejected} 行被拒绝。可用“arena inspect”查看。`,
  };
  const labels: Bilingual = {
    en: `Labelled faults left out, because they lie outside the telemetry: ${labelsLeftOut}.`,
    zh: `因不在监控数据的时间范围内而未计入的已标注故障：${labelsLeftOut} 个。`,
  };
  const inLanguage = (language: Language): string[] => [
    ...describeAssumptions(summary, language),
    ...gapsOfArchive(summary).map((gap) => describeGap(gap, language)),
    ...(problemCount > 0 ? [problems[language]] : []),
    ...(labelsLeftOut > 0 ? [labels[language]] : []),
  ];
  return { en: inLanguage('en'), zh: inLanguage('zh') };
}
