import type { LogFilter } from '@contract/telemetry/logs';
import { useEffect, useEffectEvent, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { IconButton } from '../../ui/IconButton';
import { isTyping } from '../../ui/isTyping';
import { useSource } from '../../ui/source';
import { useUrlParams } from '../../ui/useUrlParams';
import { NO_ADDRESS } from './params';

/** Walks the matching rows, in the order of the list, while one is open. */
export function RowStepper(props: { filter: LogFilter; position: number }): JSX.Element {
  const { t } = useTranslation('logs');
  const [params, changeParams] = useUrlParams();
  const { data } = useCall('logs.neighbours', { source: useSource().ref, ...props });
  const inTime = [data?.earlier ?? null, data?.later ?? null];
  const [previous = null, next = null] =
    params.get('order') === 'newest' ? inTime.reverse() : inTime;
  const open = (row: number | null): void => {
    if (row !== null) changeParams({ ...NO_ADDRESS, row }, { replace: true });
  };
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'k') open(previous);
    if (event.key === 'j') open(next);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
  // Not disabled while the next answer loads, which would drop the focus.
  return (
    <>
      <IconButton
        icon="chevron-up"
        label={t('detail.previous')}
        disabled={data && previous === null}
        onClick={() => open(previous)}
      />
      <IconButton
        icon="chevron-down"
        label={t('detail.next')}
        disabled={data && next === null}
        onClick={() => open(next)}
      />
    </>
  );
}
