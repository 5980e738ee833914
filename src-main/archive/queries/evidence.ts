import type { Evidence, EvidenceInput } from '@contract/evidence';
import { gatherEvidence } from '../../analysis/page';
import type { WorkContext } from '../../jobs/work';
import type { Store } from '../store';

export const evidenceQueries = {
  evidence: (store: Store, input: EvidenceInput, { signal }: WorkContext): Promise<Evidence> =>
    gatherEvidence({ ...input, store, signal }),
};
