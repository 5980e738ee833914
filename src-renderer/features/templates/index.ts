export const TemplatesPage = (): null => null;
