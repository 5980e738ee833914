import { Button, SegmentedControl } from '@blueprintjs/core';
import type { FaultDefinition } from '@contract/faults/faultDefinition';
import { splitKind } from '@contract/faults/faults';
import { kindsOf } from '@contract/faults/inventory';
import type { Millis, TimeRange } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { useTimeZone } from '../../ui/appState';
import { PATHS } from '../../ui/links';
import { serverNow, useSource } from '../../ui/source';
import { toast } from '../../ui/toast';
import { useDraft } from '../../ui/useDraft';
import { useInventory } from '../../ui/useInventory';
import { useUrlParams } from '../../ui/useUrlParams';
import { FaultCalendar, MonthCalendar, useCalendar, useSavedFaults } from '../calendar';
import { changeDraft, cloneDraft, draggedFields, newDraft, type Draft } from './draft';
import { FaultPanel } from './FaultPanel';
import { InventoryView, offersFaults } from './InventoryView';
import { SavedList } from './SavedList';
import { TypeCards } from './TypeCards';
import './injection.css';

const PANES = ['calendar', 'list'];

interface Panel {
  isOpen: boolean;
  /** Kept while the panel is closed. Null until it is first opened, and after an injection. */
  draft: Draft | null;
}
const CLOSED_PANEL: Panel = { isOpen: false, draft: null };

export function InjectionPage(): JSX.Element {
  const { t } = useTranslation('injection');
  const zone = useTimeZone();
  const navigate = useNavigate();
  const calendar = useCalendar();
  const saved = useSavedFaults().data ?? [];
  const { ref, can } = useSource();
  const inventory = useInventory().data;
  const [params, changeParams] = useUrlParams();
  const pane = params.get('pane') === 'list' ? 'list' : 'calendar';
  const [{ isOpen, draft }, setPanel, forgetPanel] = useDraft(
    `fault:${ref.id}`,
    () => CLOSED_PANEL,
  );

  const soonest = can('inject-now') ? 'now' : 'asap';
  const mayInject = inventory !== undefined && offersFaults(inventory);

  const blankDraft = (): Draft => {
    const offered = inventory ? kindsOf(inventory) : [];
    const kind = offered.find((one) => one === 'cpu') ?? offered[0] ?? 'cpu';
    return { ...newDraft(serverNow(), zone, soonest), ...splitKind(kind) };
  };
  const edit = (fields: Partial<Draft>): void =>
    setPanel((panel) => ({
      isOpen: true,
      draft: changeDraft(panel.draft ?? blankDraft(), fields),
    }));
  const onClone = (definition: FaultDefinition): void =>
    edit(
      cloneDraft(
        definition,
        saved.map(({ name }) => name),
        serverNow(),
        zone,
        soonest,
      ),
    );
  const onCreate = (range: TimeRange): void => {
    if (range.end <= serverNow()) toast.notice(t('notices.draggedInPast'));
    else edit(draggedFields(range, serverNow(), zone));
  };
  const onInjected = (firstFiring: Millis, name: string): void => {
    forgetPanel();
    setPanel(CLOSED_PANEL);
    calendar.showTime(firstFiring, name);
  };
  return (
    <div className="page calendar-page">
      <div className="calendar-side stack">
        <SegmentedControl
          fill
          className="pane-choice"
          aria-label={t('panes.label')}
          value={pane}
          options={PANES.map((value) => ({ value, label: t(`panes.${value}`) }))}
          onValueChange={(value) => changeParams({ pane: value })}
        />
        <MonthCalendar
          calendar={calendar}
          onPick={() => changeParams({ pane: null }, { replace: true })}
        />
        <section className="type-cards panel padded stack grow scroll" aria-label={t('add')}>
          <h2 className="title">{t('add')}</h2>
          <InventoryView>
            {(found) => (
              <>
                <TypeCards inventory={found} drafted={draft} onPick={edit} />
                {pane === 'calendar' && <span className="muted">{t('dragHint')}</span>}
              </>
            )}
          </InventoryView>
        </section>
        <Button
          icon="multi-select"
          text={t('campaigns')}
          onClick={() => void navigate(PATHS.campaigns)}
        />
      </div>
      {pane === 'list' ? (
        <SavedList now={calendar.now} onClone={mayInject ? onClone : undefined} />
      ) : (
        <FaultCalendar calendar={calendar} planning={mayInject ? { onCreate, onClone } : {}} />
      )}
      {isOpen && draft && inventory && (
        <FaultPanel
          draft={draft}
          inventory={inventory}
          change={edit}
          onInjected={onInjected}
          onClose={() => setPanel({ isOpen: false, draft })}
        />
      )}
    </div>
  );
}
