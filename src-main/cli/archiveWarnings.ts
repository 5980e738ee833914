import type { ArchiveSummary } from '@contract/telemetry/archive';
import { describeAssumptions } from '@contract/telemetry/assumptions';
import { describeGap } from '@contract/telemetry/gaps';
import { gapsOfArchive } from '@contract/telemetry/manifest';
import { warn } from './output';

export function warnAbout(summary: ArchiveSummary): void {
  const { logs, spans, metrics, problemCount, simulated, assumptions } = summary;
  for (const sentence of describeAssumptions(summary, 'en')) warn(`arena: ${sentence}`);
  if (assumptions.some(({ zone }) => zone !== null)) warn('arena: --zone and --year change that.');
  if (simulated) warn('arena: This data is simulated.');
  for (const gap of gapsOfArchive(summary)) warn(`arena: Incomplete. ${describeGap(gap, 'en')}`);
  if (problemCount === 0) return;
  const rejected = logs.rejected + spans.rejected + metrics.rejected;
  warn(
    `arena: Problems in the input: ${problemCount}; rows rejected: ${rejected}. "arena inspect" lists them.`,
  );
}
