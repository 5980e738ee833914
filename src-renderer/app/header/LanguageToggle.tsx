import { Button } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAppState } from '../../ui/appState';
import { run } from '../../ui/commands';

export function LanguageToggle(): JSX.Element {
  const { t } = useTranslation('app');
  const language = useAppState().preferences.language === 'en' ? 'zh' : 'en';
  return (
    <Button
      variant="minimal"
      icon="translate"
      lang={language}
      text={t('otherLanguage')}
      onClick={() => run('app.setPreferences', { language })}
    />
  );
}
