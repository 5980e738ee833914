import { Button, ButtonGroup, Menu, MenuItem, PopoverNext } from '@blueprintjs/core';
import { MINUTE, SECOND, seconds } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { useRefresh } from './useRefresh';

const INTERVALS = [0, 5 * SECOND, 10 * SECOND, 30 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE];
/** Each read of AIOpsArena's traces leaves a file there, and its metrics have a point a minute. */
const MIN_COSTLY_INTERVAL = MINUTE;

interface RefreshControlProps {
  chosen: number;
  isCheap?: boolean;
  onChoose: (interval: number) => void;
}

export function RefreshControl({ chosen, isCheap, onChoose }: RefreshControlProps): JSX.Element {
  const { t } = useTranslation('monitor');
  const format = useFormat();
  const shortest = useSource().can('rows') || isCheap ? 0 : MIN_COSTLY_INTERVAL;
  const interval = chosen && Math.max(chosen, shortest);
  const { refresh, isPaused } = useRefresh(interval);
  const nameOf = (length: number): string =>
    length === 0 ? t('refresh.off') : format.length(seconds(length / SECOND));
  const state = isPaused ? t('refresh.paused') : nameOf(interval);

  return (
    <ButtonGroup className="unbroken">
      <Button
        icon="refresh"
        aria-label={t('refresh.now')}
        title={t('refresh.now')}
        onClick={() => void refresh()}
      />
      <PopoverNext
        placement="bottom-end"
        content={
          <>
            <Menu aria-label={t('refresh.auto')}>
              {INTERVALS.map((length) => (
                <MenuItem
                  key={length}
                  icon={length === interval ? 'tick' : 'blank'}
                  text={nameOf(length)}
                  disabled={length > 0 && length < shortest}
                  onClick={() => onChoose(length)}
                />
              ))}
            </Menu>
            {shortest > 0 && <p className="muted refresh-note">{t('refresh.costly')}</p>}
          </>
        }
      >
        <Button
          endIcon="caret-down"
          aria-label={`${t('refresh.auto')}: ${state}`}
          title={t(isPaused ? 'refresh.pausedWhy' : 'refresh.auto')}
          text={interval > 0 ? state : undefined}
        />
      </PopoverNext>
    </ButtonGroup>
  );
}
