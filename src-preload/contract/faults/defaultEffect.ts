import { Failure } from '../failure';
import type { FaultEffect } from './faultDefinition';
import { emptyForm, readFaultForm, type FaultForm } from './faultForm';
import {
  findKind,
  findService,
  kindsOf,
  mayHit,
  peersOf,
  podsOf,
  serviceNames,
  type Inventory,
} from './inventory';
import { PROBLEM_TEXTS } from './problems';
import { nameOfKind, splitKind, type FaultKind } from './templates';

/** The template or command of that name, if the service may be hit with it. */
function requireKind(inventory: Inventory, name: string, service: string): FaultKind {
  const offered = kindsOf(inventory);
  if (offered.length === 0) throw new Failure('no-faults-offered');
  const kind = findKind(inventory, name);
  if (!kind) {
    throw new Failure('fault-not-offered', { name, offered: offered.map(nameOfKind).join(', ') });
  }
  if (!findService(inventory, service)) {
    const services = serviceNames(inventory).join(', ');
    throw new Failure('fault-service-unknown', { service, services });
  }
  if (!mayHit(inventory, kind, service))
    throw new Failure('fault-not-for-service', { name, service });
  if (podsOf(inventory, service).length === 0) throw new Failure('fault-without-pods', { service });
  return kind;
}

/** The effect of a template or command on a service, with defaults for all that is not typed. */
export function defaultEffect(
  inventory: Inventory,
  name: string,
  service: string,
  typed: Partial<FaultForm> = {},
): FaultEffect {
  const { template, command } = splitKind(requireKind(inventory, name, service));
  const { targetapp = peersOf(inventory, service)[0] ?? '' } = typed;
  const form = {
    ...emptyForm(template),
    targetapp,
    targetpods: podsOf(inventory, targetapp),
    ...typed,
    // Only the effect is wanted, so the rest is anything valid.
    ...{ name: 'any', duration: '1m', app: service, pods: podsOf(inventory, service) },
    template,
    command,
  };
  const { definition, problems } = readFaultForm(form, '0 0 * * *', inventory);
  if (definition) return definition.effect;
  const reasons = Object.entries(problems).map(
    ([field, problem]) => `${field}: ${PROBLEM_TEXTS[problem].en}`,
  );
  throw new Failure('invalid-input', { reason: reasons.join(' ') });
}
