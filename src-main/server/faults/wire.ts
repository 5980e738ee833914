import { parseDuration } from '@contract/duration';
import { repeatOf, type FaultDefinition } from '@contract/faults/faultDefinition';
import { ALL_TEMPLATES, faultTypeOf, isPlatformTemplate, TEMPLATES } from '@contract/faults/faults';
import { faultSchemaFor } from '@contract/faults/faultSchemaFor';
import { findService, namespaceOf, type Inventory } from '@contract/faults/inventory';
import { MISAIMED_PORTS } from '@contract/serverQuirks';
import { serviceOf } from '@contract/telemetry/serviceName';
import { DAY, floorSeconds, SECOND } from '@contract/time';
import { z } from 'zod';
import type { Firing } from '../../backends/backend';
import { BadInput, parse } from '../http/answers';
import type { SavedFault } from './schedule';

const MAX_FAULT_DAYS = 14;

const formSchema = z.object({
  data: z.looseObject({
    selected_template: z.enum(ALL_TEMPLATES),
    fault_type: z.string(),
    inject_type: z.string(),
  }),
});

/** Turns the platform's flat form into a checked definition. */
export function readFaultForm(body: unknown, inventory: Inventory): FaultDefinition {
  const { data: form } = parse(formSchema, body);
  const template = form.selected_template;
  const targetpods = typeof form.targetpods === 'string' ? [form.targetpods] : form.targetpods;
  const definition = parse(faultSchemaFor(inventory), {
    ...form,
    effect: { ...form, template, targetpods },
  });

  const { category } = TEMPLATES[template];
  if (form.fault_type !== category) {
    throw new BadInput(`fault_type must be ${category} for this template.`);
  }
  const injectType = repeatOf(definition.schedule) === 'once' ? 'experiment' : 'schedule';
  if (form.inject_type !== injectType) {
    throw new BadInput(`inject_type must be ${injectType} for this schedule.`);
  }
  if ((parseDuration(definition.duration) ?? 0) > MAX_FAULT_DAYS * DAY) {
    throw new BadInput(`duration must be at most ${MAX_FAULT_DAYS} days.`);
  }
  return definition;
}

const UNUSED_FIELDS = {
  latency: '',
  correlation: 0,
  jitter: '',
  loss: 0,
  targetapp: '',
  targetpods: '',
  delay: '',
  workers: 0,
  load: 0,
  size: '',
};

export function savedFaultItem(
  { definition, createdAt, firstAt }: SavedFault,
  inventory: Inventory,
  isShop: boolean,
): object {
  const { effect, ...common } = definition;
  const { template, ...fields } = effect;
  // The shop lists the ports that the platform does.
  const port =
    (isShop ? MISAIMED_PORTS.get(common.app) : null) ?? findService(inventory, common.app)?.port;
  const namespace = namespaceOf(inventory, common.app);
  return {
    name: common.name,
    type: TEMPLATES[template].category,
    spec: { ...common, namespace, port, ...UNUSED_FIELDS, ...fields },
    // The platform's own templates are told apart by their fields.
    ...(!isPlatformTemplate(template) && { template }),
    schedule: common.schedule,
    create_time: floorSeconds(createdAt),
    ...(repeatOf(common.schedule) === 'once' && { fire_time: floorSeconds(firstAt) }),
  };
}

interface GroundTruthRow {
  timestamp: number;
  name: string;
  service: string;
  cmdb_id_list: string;
  failure_type: string;
  duration: number;
}

/** A row for each pod. History names a fault's type; the plan names only its category. */
export function groundTruthRows(firings: Firing[], label: 'type' | 'category'): GroundTruthRow[] {
  return firings.flatMap(({ name, service, start, end, pods, effect }) =>
    pods.map((pod) => ({
      timestamp: floorSeconds(start),
      name,
      service: service ?? serviceOf(pod),
      cmdb_id_list: pod,
      failure_type: label === 'type' ? faultTypeOf(effect) : TEMPLATES[effect.template].category,
      duration: (end - start) / SECOND,
    })),
  );
}

export function groundTruthJson(firings: Firing[]): string {
  const rows = groundTruthRows(firings, 'type');
  return JSON.stringify({
    timestamp: rows.map((row) => row.timestamp),
    service: rows.map((row) => row.service),
    cmdb_id: rows.map((row) => row.cmdb_id_list),
    failure_type: rows.map((row) => row.failure_type),
    duration: rows.map((row) => row.duration),
  });
}
