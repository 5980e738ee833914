import type { Scan } from '@contract/evidence/incidents';
import { SECOND, toIso, type TimeRange } from '@contract/time';
import { warn } from './output';

/** A scan places a start only to within a step or two. */
const SLACK = { steps: 2, min: 30 * SECOND };

/** The time of a page is often well into the trouble, which then passes for normal. */
export function warnOfEarlierStart({ start }: TimeRange, { incidents, scanned }: Scan): void {
  const slack = Math.max(SLACK.min, ...scanned.map(({ step }) => SLACK.steps * step));
  const begun = incidents.find(({ window }) => window.start < start - slack && window.end > start);
  if (!begun) return;
  warn(
    `arena: An incident seems to begin earlier, at ${toIso(begun.window.start)}. Its start counts as normal here, ` +
      'so the trouble may look smaller than it was. Give that time to --at.',
  );
}
