import { Button } from '@blueprintjs/core';
import { timeRange, type TimeRange } from '@contract/time';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { keepWithin, liveBounds } from '../../ui/range';
import { serverNow, useSource } from '../../ui/source';
import { DownloadDialog } from '../monitor';

/** Downloads the ground truth of the days in view. An archive is on disk already. */
export function DownloadButton({ days }: { days: TimeRange }): JSX.Element | null {
  const { t } = useTranslation('calendar');
  const [range, setRange] = useState<TimeRange | null>(null);
  if (useSource().archive) return null;
  const open = (): void => {
    const now = serverNow();
    const hasBegun = days.start < now;
    setRange(
      hasBegun ? timeRange(days.start, Math.min(days.end, now)) : keepWithin(days, liveBounds(now)),
    );
  };
  return (
    <>
      <Button icon="download" text={t('download')} onClick={open} />
      {range && <DownloadDialog signal="faults" range={range} onClose={() => setRange(null)} />}
    </>
  );
}
