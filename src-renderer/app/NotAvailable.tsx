import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Empty } from '../ui/states';

export function NotAvailable(): JSX.Element {
  const { t } = useTranslation('app');
  return <Empty icon="build" title={t('notAvailable.title')} hint={t('notAvailable.hint')} />;
}
