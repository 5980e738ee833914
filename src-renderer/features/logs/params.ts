import {
  LOG_LEVELS,
  logAddressSchema,
  type LogAddress,
  type LogFilter,
} from '@contract/telemetry/logs';
import type { TimeRange } from '@contract/time';
import type { ParamChanges } from '../../ui/useUrlParams';

export const NO_FILTERS: ParamChanges = {
  q: null,
  not: null,
  query: null,
  pod: null,
  service: null,
  level: null,
  pattern: null,
  template: null,
};

export function filterFromParams(params: URLSearchParams, range: TimeRange): LogFilter {
  return {
    range,
    text: params.get('q') ?? '',
    exclude: params.get('not') ?? '',
    regex: params.has('regex'),
    query: params.get('query') ?? undefined,
    foldsStacks: params.has('fold') || undefined,
    pods: params.getAll('pod'),
    service: params.get('service') ?? '',
    levels: LOG_LEVELS.filter((level) => params.getAll('level').includes(level)),
    pattern: params.get('pattern'),
    template: params.get('template') ?? undefined,
  };
}

export const VIEWS = ['scroll', 'pages', 'patterns'] as const;

/** How the rows are listed. */
export const listFromParams = (
  params: URLSearchParams,
): { view: (typeof VIEWS)[number]; newestFirst: boolean } => ({
  view: oneOf(VIEWS, params.get('view'), 'scroll'),
  newestFirst: params.get('order') === 'newest',
});

export const hasFilters = (params: URLSearchParams): boolean =>
  Object.keys(NO_FILTERS).some((name) => params.has(name));

export const NO_ADDRESS: ParamChanges = { row: null, log: null, like: null };

function likenessIn(json: string): LogAddress | null {
  try {
    return logAddressSchema.parse({ like: JSON.parse(json) as unknown });
  } catch {
    return null;
  }
}

/** The row whose details are open: `row` when chosen here, `log` or `like` when a link leads to it. */
export function addressFromParams(params: URLSearchParams): LogAddress | null {
  const [row, id] = [params.get('row') ?? '', params.get('log')];
  if (/^\d{1,9}$/.test(row)) return { position: Number(row) };
  const like = params.get('like');
  if (like !== null) return likenessIn(like);
  return id === null ? null : { id, pods: params.getAll('pod') };
}

export function oneOf<Choice extends string | number>(
  choices: readonly Choice[],
  text: string | null,
  fallback: Choice,
): Choice {
  return choices.find((choice) => String(choice) === text) ?? fallback;
}
