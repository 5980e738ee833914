import { toWireDuration } from '../duration';
import { EFFECT_DEFAULTS, EFFECT_TEXTS, effectField, type EffectText } from './effectFields';
import { faultDefinitionSchema, type FaultDefinition } from './faultDefinition';
import { faultSchemaFor } from './faultSchemaFor';
import { findService, type Inventory } from './inventory';
import type { Problem } from './problems';
import type { Template } from './templates';

/** A fault as it is typed, in the window or as flags, without its schedule. */
export interface FaultForm extends Record<EffectText, string> {
  name: string;
  template: Template;
  command: string;
  app: string;
  pods: string[];
  duration: string;
  targetapp: string;
  targetpods: string[];
}
export type FormField = keyof FaultForm;

export type FormProblems = Partial<Record<FormField, Problem>>;

const RULES = {
  name: 'name',
  template: 'template',
  command: 'template',
  app: 'app',
  targetapp: 'app',
  pods: 'pods',
  targetpods: 'pods',
  duration: 'duration',
  ...Object.fromEntries(EFFECT_TEXTS.map((field) => [field, effectField(field).rule])),
} as Record<FormField, Problem>;

/** A Chinese input method types full-width digits and signs. */
export const tidy = (text: string): string => text.normalize('NFKC').trim();

function readValue(typed: string | string[], rule: Problem): unknown {
  // What is chosen from the inventory is spelt as the system spells it.
  if (Array.isArray(typed) || rule === 'app' || rule === 'template') return typed;
  const text = tidy(typed);
  switch (rule) {
    case 'duration':
      return toWireDuration(text);
    case 'offset': {
      const length = toWireDuration(text.replace(/^[+-]/, ''));
      return length && (text.startsWith('-') ? `-${length}` : length);
    }
    case 'percent':
    case 'count':
    case 'errno':
      return /^\d+$/.test(text) ? Number(text) : null;
    default:
      return text;
  }
}

const problemWith = (typed: string | string[], rule: Problem): Problem =>
  typeof typed === 'string' && !tidy(typed) ? 'required' : rule;

/** What is wrong with a setting on any system. A blank that the service fills in is not. */
export function effectProblem(field: EffectText, typed: string): Problem | null {
  const { schema, rule, choices } = effectField(field);
  if (choices && !tidy(typed)) return null;
  return schema.safeParse(readValue(typed, rule)).success ? null : problemWith(typed, rule);
}

function fillBlanks(form: FaultForm, inventory: Inventory): FaultForm {
  const service = findService(inventory, form.app);
  const filled = { ...form };
  for (const field of EFFECT_TEXTS) {
    const { choices } = effectField(field);
    if (choices && !tidy(form[field])) filled[field] = service?.[choices]?.[0] ?? '';
  }
  return filled;
}

/**
 * The fault to send, or what is wrong with each field. Other templates' fields are ignored.
 * Without an inventory, any service and pod passes.
 */
export function readFaultForm(
  typed: FaultForm,
  schedule: string,
  inventory: Inventory | null,
): { definition: FaultDefinition | null; problems: FormProblems } {
  const form = inventory ? fillBlanks(typed, inventory) : typed;
  const fields = Object.fromEntries(
    (Object.keys(RULES) as FormField[]).map((field) => [
      field,
      readValue(form[field], RULES[field]),
    ]),
  );
  const schema = inventory ? faultSchemaFor(inventory) : faultDefinitionSchema;
  const result = schema.safeParse({ ...fields, schedule, effect: fields });
  const problems: FormProblems = {};
  for (const issue of result.error?.issues ?? []) {
    const field = issue.path[issue.path[0] === 'effect' ? 1 : 0] as FormField;
    const stated = issue.code === 'custom' ? (issue.params?.problem as Problem) : undefined;
    problems[field] ??= stated ?? problemWith(form[field], RULES[field]);
  }
  if (problems.pods && inventory && findService(inventory, form.app)?.pods.length === 0) {
    problems.pods = 'no-pods';
  }
  return { definition: result.data ?? null, problems };
}

export function emptyForm(template: Template): FaultForm {
  const targets = { app: '', pods: [], targetapp: '', targetpods: [] };
  return { name: '', template, command: '', duration: '5m', ...targets, ...EFFECT_DEFAULTS };
}

export function formOf({ effect, schedule, ...common }: FaultDefinition): FaultForm {
  const typed = Object.entries(effect).map(([field, value]): [string, unknown] => [
    field,
    typeof value === 'number' ? String(value) : value,
  ]);
  return { ...emptyForm(effect.template), ...common, ...Object.fromEntries(typed) };
}
