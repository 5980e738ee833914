export const InjectionPage = (): null => null;
