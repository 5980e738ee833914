import type { Choice } from '@contract/evaluation/algorithms';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';

/** Looks up a name that came from a server, which may be one that we have no text for. */
function useServerNames(section: string): (name: string) => string | undefined {
  const { t } = useTranslation('evaluations');
  const texts = t(section, { returnObjects: true }) as Record<string, string>;
  return (name) => (Object.hasOwn(texts, name) ? texts[name] : undefined);
}

/** Translates a type's name on the platform. */
export function useTypeName(): (name: string) => string {
  const lookUp = useServerNames('types');
  return (name) => lookUp(name) ?? name;
}

/** The server's algorithm types, named in the user's language. */
export function useTypeOptions(): {
  choices: Choice[];
  nameOf: (id: number) => string;
  error: unknown;
} {
  const typeName = useTypeName();
  const { data = [], error } = useCall('algorithms.types', null);
  const choices = data.map(({ id, name }) => ({ id, name: typeName(name) }));
  return { choices, error, nameOf: (id) => choices.find((type) => type.id === id)?.name ?? '–' };
}

/** What an indicator measures, in a sentence. */
export const useIndicatorTexts = (): ((name: string) => string | undefined) =>
  useServerNames('indicators');
