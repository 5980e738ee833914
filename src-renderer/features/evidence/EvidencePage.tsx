import { Button } from '@blueprintjs/core';
import type { EvidencePage as Page } from '@contract/evidencePage';
import { MINUTE, systemClock } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { invoke, useCall } from '../../ui/bridge';
import { SimulatedTag } from '../../ui/SimulatedTag';
import { useSource } from '../../ui/source';
import { QueryView } from '../../ui/states';
import { toast } from '../../ui/toast';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';
import { NoteButton, useNotes } from '../notes';
import { Sections } from './Sections';
import type { View } from './view';
import './evidence.css';
import './charts.css';

export function EvidencePage(): JSX.Element {
  const { t } = useTranslation('evidence');
  const { range } = useRange();
  const { ref, archive } = useSource();
  // Coming back from the rows behind a reason does not run the analysis again.
  const staleTime = archive ? Infinity : MINUTE;
  const page = useCall('evidence.page', { source: ref, window: range }, { staleTime });
  return (
    <div className="page scroll evidence-page" key={`${range.start}-${range.end}`}>
      {page.isPending && !archive && <p className="muted fetching">{t('fetching')}</p>}
      <QueryView query={page}>{(evidence) => <Loaded evidence={evidence} />}</QueryView>
    </div>
  );
}

function Loaded({ evidence }: { evidence: Page }): JSX.Element {
  const { t } = useTranslation('evidence');
  const format = useFormat();
  const { name, simulated } = useSource();
  const { setRange } = useRange();
  const { axis, ranges } = evidence;
  const notes = useNotes().filter(
    ({ target }) => target.time >= axis.start && target.time <= axis.end,
  );
  const view: View = { evidence, notes, t, format, onChoose: setRange };

  async function saveReport(): Promise<void> {
    const { renderReport } = await import('./report/renderReport');
    const start = format.time(ranges.during.start, 'yyyyMMdd-HHmmss');
    await invoke('app.saveFile', {
      suggestedName: `evidence-${simulated ? 'simulated-' : ''}${start}`,
      format: 'html',
      content: renderReport(view, { source: name, simulated, savedAt: systemClock() }),
    });
  }

  const actions = (
    <>
      {simulated && <SimulatedTag />}
      <div className="stack verdict-actions">
        <NoteButton target={{ kind: 'moment', time: ranges.during.start }} />
        <Button
          size="small"
          icon="document"
          text={t('report.save')}
          onClick={() => void saveReport().catch((error: unknown) => toast.failure(error))}
        />
      </div>
    </>
  );
  return <Sections view={view} actions={actions} />;
}
