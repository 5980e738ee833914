import type { Bilingual, Language } from '../language';
import { findByType } from './templates';

const CONTROL: Bilingual = { en: 'Control', zh: '对照' };

/** A type that we do not know is shown as it is. */
export const faultTypeName = (type: string, language: Language): string =>
  (type === 'control' ? CONTROL : findByType(type)?.name)?.[language] ?? type;
