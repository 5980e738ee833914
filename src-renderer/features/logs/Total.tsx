import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount } from '../../ui/formatting';

export function Total({ rows }: { rows: number }): JSX.Element {
  const { t } = useTranslation('logs');
  return (
    <strong role="status" className="log-total">
      {t('total', { count: rows, rows: formatCount(rows) })}
    </strong>
  );
}
