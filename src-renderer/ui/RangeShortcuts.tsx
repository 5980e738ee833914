import { Button } from '@blueprintjs/core';
import { MINUTE, type TimeRange } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { lastOf } from './range';
import { serverNow } from './source';

const SHORTCUT_MINUTES = [1, 5, 15];

interface RangeShortcutsProps {
  onPick: (range: TimeRange) => void;
  /** Offered after the last minutes. */
  extra?: { text: string; range: TimeRange };
}

/** Fills the range fields of a dialog on a live source. */
export function RangeShortcuts({ onPick, extra }: RangeShortcutsProps): JSX.Element {
  const { t } = useTranslation('ui');
  const shortcut = (text: string, range: () => TimeRange): JSX.Element => (
    <Button
      key={text}
      size="small"
      variant="outlined"
      text={text}
      onClick={() => onPick(range())}
    />
  );
  return (
    <div className="toolbar">
      {SHORTCUT_MINUTES.map((count) =>
        shortcut(t('range.lastMinutes', { count }), () => lastOf(count * MINUTE, serverNow())),
      )}
      {extra && shortcut(extra.text, () => extra.range)}
    </div>
  );
}
