import type { CallInput } from '@contract/calls';
import type { EvidenceInput } from '@contract/evidence/evidence';
import type { EvidencePage, GatheredEvidence } from '@contract/evidence/evidencePage';
import { faultWindow, type Fault } from '@contract/faults/faults';
import { onlyServices, withGaps } from '@contract/telemetry/gaps';
import { HOUR, SECOND, timeRange } from '@contract/time';
import { onAxis } from '../analysis/page/archivePage';
import { inputFor } from '../analysis/windows';
import { planFetch } from './evidencePlan';
import type { LiveRanges, LiveStores } from './LiveStores';
import { ofService } from './liveWindows';
import type { Sessions } from './session/Sessions';

/** How far around a window a live source is asked for other faults. */
const NEARBY = 12 * HOUR;
/** A recent window's ranges end at the present. For so long, the page takes the prepared ones. */
const PREPARED_FOR = 10 * SECOND;

type Asked = CallInput<'evidence.page'>;
export type EvidenceQuery<Found> = (storeId: string, input: EvidenceInput) => Promise<Found>;

interface Plan {
  faults: Fault[];
  input: EvidenceInput;
  wanted: LiveRanges;
  limits: Pick<EvidencePage, 'ongoing' | 'skipped'>;
}

const keyOf = ({ source, window, service }: Asked): string =>
  JSON.stringify([source.id, window.start, window.end, service]);

/** The evidence for a window of a server or lab. */
export class LiveEvidence {
  private prepared: { key: string; madeAt: number; plan: Plan } | null = null;
  /** A store never changes, so the same question has the same answer. */
  private latest: { key: string; evidence: Promise<GatheredEvidence> } | null = null;

  constructor(
    private readonly stores: LiveStores,
    private readonly sessions: Sessions,
    private readonly history: (asked: CallInput<'faults.history'>) => Fault[] | Promise<Fault[]>,
    private readonly gather: EvidenceQuery<GatheredEvidence>,
  ) {}

  /** Starts on a page that may be asked for next. No real system is read on a guess. */
  async prepare(asked: Asked): Promise<void> {
    const isSimulated = this.sessions.require().capabilities.includes('simulated');
    if (!isSimulated || asked.window.end > this.sessions.now()) return;
    const plan = await this.planFor(asked);
    if (this.prepared?.plan !== plan) {
      this.prepared = { key: keyOf(asked), madeAt: this.sessions.now(), plan };
    }
    this.stores.prepare(asked.source.id, plan.wanted, (id) => this.gatherOnce(id, plan.input));
  }

  page(asked: Asked): Promise<EvidencePage> {
    return this.explain(asked, (id, input) => this.gatherOnce(id, input));
  }

  async explain<Found extends GatheredEvidence>(
    asked: Asked,
    query: EvidenceQuery<Found>,
  ): Promise<Found & EvidencePage> {
    const { faults, input, wanted, limits } = await this.planFor(asked);
    const found = await this.stores.use(asked.source.id, wanted, async (id, gaps) =>
      withGaps(await query(id, input), [...gaps, ...onlyServices(wanted.filter?.services)]),
    );
    return { ...found, ...limits, faults: onAxis(faults, found) };
  }

  private async planFor(asked: Asked): Promise<Plan> {
    const { prepared, sessions } = this;
    const isFresh = prepared && Math.abs(sessions.now() - prepared.madeAt) < PREPARED_FOR;
    if (isFresh && prepared.key === keyOf(asked)) return prepared.plan;

    const { start, end } = asked.window;
    const range = timeRange(Math.max(0, start - NEARBY), end + NEARBY);
    const faults = await this.history({ source: asked.source, range });
    const windows = faults.map(faultWindow);
    const { window, fetched, ...limits } = planFetch(asked.window, windows, sessions.now());
    const filter = ofService(this.stores.isTarget ? asked.service : null);
    return {
      faults,
      input: inputFor(window, faults),
      wanted: { signals: ['traces', 'logs', 'metrics'], ranges: fetched, filter, renews: true },
      limits,
    };
  }

  private gatherOnce(storeId: string, input: EvidenceInput): Promise<GatheredEvidence> {
    const key = JSON.stringify([storeId, input]);
    if (this.latest?.key === key) return this.latest.evidence;
    const own = (this.latest = { key, evidence: this.gather(storeId, input) });
    own.evidence.catch(() => {
      if (this.latest === own) this.latest = null;
    });
    return own.evidence;
  }
}
