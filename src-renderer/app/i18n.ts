import { LANGUAGES } from '@contract/language';
import i18next, { type Resource, type ResourceKey } from 'i18next';
import { initReactI18next } from 'react-i18next';
import { currentAppState, watchAppState } from '../ui/appState';

/** Each folder with a `locales/` is a namespace of its own name. */
function gatherTexts(): Resource {
  const files = import.meta.glob<ResourceKey>('/**/locales/*.json', {
    eager: true,
    import: 'default',
  });
  const texts: Resource = {};
  for (const [path, content] of Object.entries(files)) {
    const [namespace = '', , file = ''] = path.split('/').slice(-3);
    (texts[file.replace('.json', '')] ??= {})[namespace] = content;
  }
  return texts;
}

export async function startTranslations(): Promise<void> {
  await i18next.use(initReactI18next).init({
    resources: gatherTexts(),
    supportedLngs: LANGUAGES,
    lng: currentAppState().preferences.language,
    fallbackLng: false,
    // React escapes on its own.
    interpolation: { escapeValue: false },
    saveMissing: true,
    missingKeyHandler: (_languages, namespace, key) =>
      console.error(`Untranslated: ${namespace}:${key}`),
  });
  const follow = (): void => {
    const { language } = currentAppState().preferences;
    document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
    if (i18next.language !== language) void i18next.changeLanguage(language);
  };
  follow();
  watchAppState(follow);
}
