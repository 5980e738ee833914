import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '@contract/failure';
import { faultDefinitionSchema } from '@contract/faults/faultDefinition';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import { DAY, SECOND, type Clock } from '@contract/time';
import { z } from 'zod';
import type { Backend } from '../../backends/backend';
import { INVENTORY_TIMEOUT } from '../../backends/parts';
import type { OpenTarget } from '../../backends/target';
import { BadInput, data, parse, relayed } from '../http/answers';
import { readRange } from '../http/ranges';
import { get, type Route } from '../http/route';
import type { Firings } from './firings';
import type { Schedule } from './schedule';
import { groundTruthRows, readFaultForm, savedFaultItem } from './wire';

const MAX_PLAN_DAYS = 800;

const NO_INVENTORY: Inventory = { namespace: '', services: [], calls: [], templates: [] };

const savingSchema = z.object({
  data: z.object({
    start_now: z.boolean().optional(),
    campaign: faultDefinitionSchema.shape.name.optional(),
  }),
});
const deleteSchema = z.object({ name: z.string() });

interface Dependencies {
  /** Null for the shop. */
  target: OpenTarget | null;
  backend: Backend;
  schedule: Schedule;
  firings: Firings;
  now: Clock;
}

/** Seeing faults is part of monitoring; only changing them needs `faultInjection`. */
export function faultRoutes({ target, backend, schedule, firings, now }: Dependencies): Route[] {
  /** A target's driver is asked afresh, and says why if it cannot answer. */
  async function hittable(): Promise<Inventory> {
    if (!target) return backend.inventory();
    if (!target.driver) throw relayed({ code: 'lab-read-only', params: {} });
    try {
      return await target.driver.inventory(AbortSignal.timeout(INVENTORY_TIMEOUT));
    } catch (error) {
      throw error instanceof Failure ? relayed(error) : error;
    }
  }

  return [
    // Forms need it as much as monitoring does.
    get('/inventory', 'signed-in', async () => data(await backend.inventory())),
    {
      method: 'GET',
      path: '/chaosmesh/get',
      access: 'dataMonitor',
      failurePrefix: 'Failed to retrieve historical faults:',
      handle({ query }) {
        const range = readRange(query);
        schedule.fireDue();
        return data({ ground_truth: groundTruthRows(firings.startingIn(range), 'type') });
      },
    },
    {
      method: 'GET',
      path: '/chaosmesh/getfuture',
      access: 'dataMonitor',
      failurePrefix: 'Fetch fault injection plan failed:',
      handle({ query }) {
        const range = readRange(query);
        if (range.end > now() + MAX_PLAN_DAYS * DAY) {
          throw new BadInput(`The plan reaches at most ${MAX_PLAN_DAYS} days ahead.`);
        }
        return data({ ground_truth: groundTruthRows(schedule.planned(range), 'category') });
      },
    },
    {
      method: 'GET',
      path: '/chaosmesh/fetch',
      access: 'dataMonitor',
      failurePrefix: 'Fetch faults failed:',
      async handle() {
        // It only adds namespaces and ports, and faults must be listed while a system is down.
        const late = sleep(SECOND, NO_INVENTORY, { ref: false });
        const inventory = await Promise.race([backend.inventory(), late]);
        return data(schedule.saved().map((fault) => savedFaultItem(fault, inventory, !target)));
      },
    },
    {
      method: 'POST',
      path: '/chaosmesh/inject',
      access: 'faultInjection',
      failurePrefix: 'Inject fault failed:',
      async handle({ json }) {
        const body = json();
        const inventory = await hittable();
        const definition = readFaultForm(body, inventory);
        const { start_now: startNow, campaign } = parse(savingSchema, body).data;
        const sparesReplica = definition.pods.length < podsOf(inventory, definition.app).length;
        schedule.add(definition, { startNow, campaign, sparesReplica });
        return data({ message: null });
      },
    },
    {
      method: 'POST',
      path: '/chaosmesh/delete',
      access: 'faultInjection',
      failurePrefix: 'Delete fault failed:',
      handle({ json }) {
        schedule.remove(parse(deleteSchema, json()).name);
        return data({ message: null });
      },
    },
  ];
}
