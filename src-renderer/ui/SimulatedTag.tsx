import { Tag } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';

export function SimulatedTag(): JSX.Element {
  const { t } = useTranslation('ui');
  return (
    <Tag minimal intent="warning" style={{ flex: 'none' }}>
      {t('source.simulated')}
    </Tag>
  );
}
