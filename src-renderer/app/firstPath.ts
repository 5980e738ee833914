import type { AppState } from '@contract/app/appState';
import { PATHS } from '../ui/links';

/** Where `/` leads. */
export const firstPath = ({ session, archive }: AppState): string =>
  session || archive ? PATHS.home : PATHS.login;
