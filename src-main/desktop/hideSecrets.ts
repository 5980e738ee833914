import { URL_CREDENTIALS } from '../backends/http/redact';

const HIDDEN = '[hidden]';

const SECRET_FORMS: [RegExp, string][] = [
  [URL_CREDENTIALS, `${HIDDEN}@`],
  // A JSON web token.
  [/\beyJ[\w-]+\.[\w.-]+/g, HIDDEN],
  // An Authorization header's value.
  [/\b(bearer|basic|token|apikey) [\w.+/=-]{16,}/gi, `$1 ${HIDDEN}`],
  // A named field, in JSON or a query.
  [
    /((?:password\w*|token|secret|api[_-]?key)["']?\s*[:=]\s*)(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s&,]+)/gi,
    `$1${HIDDEN}`,
  ],
  // An API key, as servers and the lab issue them.
  [/\b[0-9a-f]{40}\b/g, HIDDEN],
];

/** We log no credential ourselves, but a server's error message may echo one. */
export const hideSecrets = (text: string): string =>
  SECRET_FORMS.reduce((rest, [form, replacement]) => rest.replace(form, replacement), text);
