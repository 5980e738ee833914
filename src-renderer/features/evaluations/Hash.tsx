import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { CopyButton } from '../../ui/CopyButton';

export function Hash({ name, value }: { name: string; value: string }): JSX.Element {
  const { t } = useTranslation('evaluations');
  return (
    <span className="row">
      <span className="mono clip" title={value}>
        {value}
      </span>
      <CopyButton text={value} label={t('copyNamed', { name })} />
    </span>
  );
}
