export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** A text that main, the command line and the window all need, in both languages. */
export type Bilingual = Record<Language, string>;

export type TextParams = Record<string, string | number>;

/** Fills each `{name}` of a text. */
export function fillText(text: string, params: TextParams): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    String(params[name] ?? placeholder),
  );
}
