import { Button, Tag } from '@blueprintjs/core';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAppState } from '../../ui/appState';
import { run } from '../../ui/commands';
import { formatNumber } from '../../ui/formatting';
import { useSource } from '../../ui/source';
import { Empty, Failed, Loading } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import {
  addDays,
  dayOf,
  FiringDetails,
  firingKey,
  follow,
  isDetected,
  PodNames,
  spanOfDays,
  TypeLabel,
  useFirings,
  type Calendar,
  type Firing,
} from '../calendar';

const HISTORY_DAYS = 7;

function HistoryItem({ firing, onOpen }: { firing: Firing; onOpen: () => void }): JSX.Element {
  const { t } = useTranslation('home');
  const format = useFormat();
  return (
    <li>
      <button type="button" className="history-item" onClick={onOpen}>
        <span className="row">
          <strong className="grow row">
            <TypeLabel type={firing.type} />
          </strong>
          {format.time(firing.start, 'HH:mm:ss')}
        </span>
        <span className="row">
          <span className="grow clip">{firing.service}</span>
          {t('history.seconds', { seconds: formatNumber(firing.duration) })}
        </span>
        <span className="muted">
          <PodNames pods={firing.pods} />
        </span>
      </button>
    </li>
  );
}

function HistoryDays({ calendar }: { calendar: Calendar }): JSX.Element {
  const { t } = useTranslation('home');
  const { zone } = useFormat();
  const { archive } = useSource();
  const { now, today, origin } = calendar;
  const lastDay = today ?? dayOf(archive?.summary.faults.at(-1)?.start ?? origin, zone);
  const range = spanOfDays(addDays(lastDay, 1 - HISTORY_DAYS), lastDay, zone);
  const { firings, history } = useFirings(range, now);
  const [opened, setOpened] = useState<Firing | null>(null);

  if (history.isPending) return <Loading />;
  if (!history.data) return <Failed error={history.error} retry={() => void history.refetch()} />;
  const detected = firings.filter((firing) => isDetected(firing) && firing.start >= range.start);
  if (detected.length === 0) {
    return (
      <Empty
        icon="history"
        title={t('history.empty')}
        hint={t(archive ? 'history.noTruth' : 'history.injectOne')}
      />
    );
  }
  const days = Map.groupBy(detected.toReversed(), ({ start }) => dayOf(start, zone));
  return (
    <div className="grow scroll">
      {[...days].map(([day, ofDay]) => (
        <details key={day} open className="history-day">
          <summary>
            {day.slice(5)}{' '}
            <Tag minimal round>
              {ofDay.length}
            </Tag>
          </summary>
          <ul>
            {ofDay.map((firing) => (
              <HistoryItem
                key={firingKey(firing)}
                firing={firing}
                onOpen={() => {
                  calendar.showTime(firing.start);
                  setOpened(firing);
                }}
              />
            ))}
          </ul>
        </details>
      ))}
      {opened && (
        <FiringDetails firing={follow(opened, firings)} now={now} onClose={() => setOpened(null)} />
      )}
    </div>
  );
}

export function History({ calendar }: { calendar: Calendar }): JSX.Element {
  const { t } = useTranslation('home');
  const { sidebarOpen } = useAppState().preferences;
  const title = t(calendar.today ? 'history.title' : 'history.archiveTitle', {
    days: HISTORY_DAYS,
  });
  return (
    <section className={sidebarOpen ? 'history panel grow' : 'history panel'} aria-label={title}>
      <Button
        variant="minimal"
        alignText="start"
        endIcon={sidebarOpen ? 'chevron-up' : 'chevron-down'}
        text={<strong>{title}</strong>}
        aria-expanded={sidebarOpen}
        onClick={() => run('app.setPreferences', { sidebarOpen: !sidebarOpen })}
      />
      {sidebarOpen && <HistoryDays calendar={calendar} />}
    </section>
  );
}
