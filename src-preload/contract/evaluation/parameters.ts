import { z } from 'zod';
import { Failure } from '../failure';
import type { Bilingual } from '../language';

export const paramValueSchema = z.json();
export type ParamValue = z.infer<typeof paramValueSchema>;

/** The parameters of one run, as the package reads them from `ARENA_PARAMS`. */
export const paramsSchema = z.record(z.string(), paramValueSchema);
export type Params = Record<string, ParamValue>;

/** Which version of an algorithm to run, and how. The newest and the defaults where left out. */
export const variantChoiceSchema = z.strictObject({
  version: z.int().min(1).optional(),
  params: paramsSchema.optional(),
  /** Several values for a parameter. Each combination is one run. */
  sweep: z.record(z.string(), z.array(paramValueSchema).min(1)).optional(),
});
export type VariantChoice = z.infer<typeof variantChoiceSchema>;

const MAX_SWEEP_RUNS = 100;

export const PARAMETER_TYPES = ['integer', 'number', 'boolean', 'string', 'json'] as const;
export type ParameterType = (typeof PARAMETER_TYPES)[number];

/** A parameter that a package declares in its config.yaml. */
export interface Parameter {
  name: string;
  type: ParameterType;
  default: ParamValue;
  min: number | null;
  max: number | null;
  choices: ParamValue[] | null;
  description: Bilingual | null;
}

/** Windows holds 32,767 characters in an environment variable. */
const MAX_PARAMS_BYTES = 30_000;
const MAX_QUOTED_LENGTH = 60;

const HAS_TYPE: Record<ParameterType, (value: unknown) => boolean> = {
  integer: Number.isSafeInteger,
  number: Number.isFinite,
  boolean: (value) => typeof value === 'boolean',
  string: (value) => typeof value === 'string',
  json: (value) => paramValueSchema.safeParse(value).success,
};

function quoted(value: unknown): string {
  const text = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : '';
  return (text || String(value)).slice(0, MAX_QUOTED_LENGTH);
}

type Rules = Pick<Parameter, 'name' | 'type'> & Partial<Parameter>;

/** Why a parameter cannot have this value, or null if it can. */
export function paramProblem(rules: Rules, value: unknown): Failure | null {
  const { name, type, min = null, max = null, choices } = rules;
  const about = { name, found: quoted(value) };
  if (!HAS_TYPE[type](value)) return new Failure(`param-not-${type}`, about);
  if (choices && !choices.some((choice) => JSON.stringify(choice) === JSON.stringify(value))) {
    return new Failure('param-not-choice', { ...about, choices: choices.map(quoted).join(', ') });
  }
  if (typeof value !== 'number') return null;
  if (min !== null && value < min) return new Failure('param-too-small', { ...about, min });
  if (max !== null && value > max) return new Failure('param-too-large', { ...about, max });
  return null;
}

export function checkParamsSize(params: Record<string, unknown>): void {
  if (new TextEncoder().encode(JSON.stringify(params)).length <= MAX_PARAMS_BYTES) return;
  throw new Failure('run-params-too-large', { max: MAX_PARAMS_BYTES });
}

/**
 * Checks what a run sets, and adds the defaults. A package that declares no parameters receives
 * whatever is set. Names come in a fixed order, so equal parameters give equal JSON.
 */
export function completeParams(
  declared: readonly Parameter[],
  given: Readonly<Record<string, unknown>> = {},
): Params {
  const names = Object.keys(given).sort();
  const all: readonly Rules[] =
    declared.length > 0 ? declared : names.map((name) => ({ name, type: 'json' }));
  const known = all.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new Failure('param-unknown', { name: quoted(unknown), known: known.join(', ') });
  }
  const entries = all.map((rules) => {
    const value = Object.hasOwn(given, rules.name) ? given[rules.name] : rules.default;
    const problem = paramProblem(rules, value);
    if (problem) throw problem;
    return [rules.name, value];
  });
  const params = Object.fromEntries(entries) as Params;
  checkParamsSize(params);
  return params;
}

/** The parameters of each run of a sweep. The last swept parameter changes fastest. */
export function expandSweep(
  params: Params = {},
  sweep: VariantChoice['sweep'] = {},
  max = MAX_SWEEP_RUNS,
): Params[] {
  const swept = Object.entries(sweep);
  const count = swept.reduce((product, [, values]) => product * values.length, 1);
  if (count > max) throw new Failure('sweep-too-large', { count, max });
  return swept.reduce(
    (runs, [name, values]) =>
      runs.flatMap((run) => values.map((value) => ({ ...run, [name]: value }))),
    [params],
  );
}

export const paramText = (value: ParamValue): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

/** `window=30, method=mean` */
export const paramsText = (params: Params): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${paramText(value)}`)
    .join(', ');
