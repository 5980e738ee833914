import { Button, Menu, MenuItem, PopoverNext } from '@blueprintjs/core';
import { LOG_FILE_FORMATS, type LogFilter } from '@contract/telemetry/logs';
import { MINUTE, SECOND } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { run } from '../../ui/commands';
import { useSource } from '../../ui/source';
import { FieldList } from './FieldList';
import { FOLLOW_LENGTH, FOLLOW_PAUSE, type Follow } from './useFollow';

function SaveMenu({ filter, disabled }: { filter: LogFilter; disabled: boolean }): JSX.Element {
  const { t } = useTranslation('logs');
  const source = useSource().ref;
  const items = LOG_FILE_FORMATS.map((format) => (
    <MenuItem
      key={format}
      text={t(`save.${format}`)}
      onClick={() => run('logs.save', { source, filter, format })}
    />
  ));
  return (
    <PopoverNext placement="bottom-end" disabled={disabled} content={<Menu>{items}</Menu>}>
      <Button icon="export" endIcon="caret-down" text={t('save.button')} disabled={disabled} />
    </PopoverNext>
  );
}

export interface SearchToolsProps {
  filter: LogFilter;
  follow: Follow;
  hasRows: boolean;
}

/** The buttons beside the query. */
export function SearchTools({ filter, follow, hasRows }: SearchToolsProps): JSX.Element {
  const { t } = useTranslation('logs');
  const { archive } = useSource();
  return (
    <>
      <FieldList filter={filter} />
      {!archive && (
        <Button
          icon={follow.isOn ? 'pause' : 'play'}
          text={t('follow.button')}
          title={t('follow.about', {
            minutes: FOLLOW_LENGTH / MINUTE,
            seconds: FOLLOW_PAUSE / SECOND,
          })}
          active={follow.isOn}
          aria-pressed={follow.isOn}
          onClick={follow.isOn ? follow.stop : follow.start}
        />
      )}
      <SaveMenu filter={filter} disabled={!hasRows} />
    </>
  );
}
