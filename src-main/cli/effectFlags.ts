import { EFFECT_TEXTS, effectField, type EffectText } from '@contract/faults/effectFields';
import { ALL_TEMPLATES, fieldsOf, hasFarEnd, type Template } from '@contract/faults/faults';
import type { Command } from 'commander';
import { plain } from './output';

export type EffectFlags = Partial<Record<EffectText, string>>;

/** A flag for each setting of each template. */
export function addEffectOptions(command: Command): Command {
  for (const field of EFFECT_TEXTS) {
    const { help, initial } = effectField(field);
    const [value, about] = help;
    const users = ALL_TEMPLATES.filter((template) => fieldsOf(template).includes(field));
    const fallback = initial ? ` (default: ${initial})` : '';
    command.option(`--${field} <${value}>`, `${users.join(', ')}: ${about}${fallback}`);
  }
  return command;
}

/** Refuses a flag that the template has no use for. */
export function refuseStrayFlags(
  flags: EffectFlags & { template: string; targetApp?: string; targetPods?: string[] },
  template: Template,
  command: Command,
): void {
  const stray = EFFECT_TEXTS.find((field) => field in flags && !fieldsOf(template).includes(field));
  if (stray) {
    command.error(plain(`error: --${stray} does not apply to the template ${flags.template}.`));
  }
  if ((flags.targetApp ?? flags.targetPods) && !hasFarEnd(template)) {
    command.error('error: --target-app and --target-pods apply only to network faults.');
  }
}
