import { ceilSeconds, floorSeconds, millis, SECOND, type Clock } from '@contract/time';
import type { Firing } from '../../backends/backend';
import type { FaultOutcome, Observed } from '../../backends/safety';
import type { FaultOrder } from '../../backends/parts';
import type { Firings } from '../faults/firings';
import type { Database } from '../store/database';
import type { OpenFiring, Outcomes } from './outcomes';

/** Ground truth is in whole seconds, so a label is widened to cover all that was seen. */
function labelOf({ name, service, effect }: FaultOrder, { start, end, pods }: Observed): Firing {
  const first = millis(floorSeconds(start) * SECOND);
  const last = millis(Math.max(ceilSeconds(end) * SECOND, first + SECOND));
  return { name, service, effect, pods, start: first, end: last };
}

/** Writes what the fault runner observes into the history and the outcomes. */
export class Recorder {
  constructor(
    private readonly database: Database,
    private readonly firings: Firings,
    private readonly outcomes: Outcomes,
    private readonly now: Clock,
  ) {}

  /** While a fault acts, its label reaches to its deadline. */
  tookHold(order: FaultOrder, observed: Observed): void {
    const row = this.outcomes.withRunner(order.name);
    if (row) this.database.transaction(() => this.label(row, labelOf(order, observed)));
  }

  /** A leftover gets its row here. A label that is offered twice is kept once. */
  ended({ name, order, observed, undoFailure, ...ending }: FaultOutcome): void {
    const label = order && observed && labelOf(order, observed);
    this.database.transaction(() => {
      const row = this.outcomes.withRunner(name, order === null) ?? {
        id: this.outcomes.begin(name, label?.start ?? millis(Math.floor(this.now())), null),
        labelId: label && this.firings.find(label),
      };
      if (label) this.label(row, label);
      this.outcomes.end(row.id, ending, undoFailure);
    });
  }

  /** For a firing of the lab's last run that no journal accounts for. */
  lost({ id, labelId, seenAt }: OpenFiring): void {
    this.database.transaction(() => {
      if (labelId === null || seenAt === null) {
        // One that reached the runner may have acted, though no label says so.
        const result = seenAt === null ? 'missed' : 'recovered';
        this.outcomes.end(id, { result, probe: null, failure: null });
        return;
      }
      this.firings.cutShort(labelId, millis(ceilSeconds(seenAt) * SECOND));
      const failure = { code: 'firing-end-unseen', params: {} } as const;
      this.outcomes.end(id, { result: 'recovered', probe: null, failure });
    });
  }

  private label({ id, labelId }: Pick<OpenFiring, 'id' | 'labelId'>, label: Firing): void {
    if (labelId !== null) this.firings.correct(labelId, label);
    this.outcomes.setLabel(id, labelId ?? this.firings.add(label));
  }
}
