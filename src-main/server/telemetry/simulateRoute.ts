import { MAX_SIMULATION_DURATION } from '@contract/faults/campaigns';
import { simulatedShop, simulationSchemaFor } from '@contract/faults/simulation';
import { SIGNALS } from '@contract/telemetry/manifest';
import type { Clock } from '@contract/time';
import { z } from 'zod';
import { parse, type Answer } from '../http/answers';
import { readRange } from '../http/ranges';
import type { HeavyRoute, ReadCall } from '../http/route';
import { shopWith } from '../../backends/simulated';
import { shopTelemetry } from '../../backends/simulated/backend';
import { SHOP_INVENTORY } from '../../backends/simulated/inventory';
import { exporters, listedFirings } from './exportRoutes';

const bodySchema = simulationSchemaFor(SHOP_INVENTORY);
const signalSchema = z.object({ signal: z.enum(SIGNALS) });

/** An export of a shop made for the call. The lab's own shop, clock and history are left alone. */
function simulate(call: ReadCall): Answer | Promise<Answer> {
  const simulation = parse(bodySchema, call.json());
  const { signal } = parse(signalSchema, call.query);
  const range = readRange(call.query, MAX_SIMULATION_DURATION);
  const { firings, ...identity } = simulatedShop(simulation, range);
  const shop = shopWith(identity, firings);
  const now: Clock = () => range.end;
  return exporters(shopTelemetry(shop, identity, now), listedFirings(firings), now)[signal](call);
}

export const simulateRoute: HeavyRoute = {
  method: 'POST',
  path: '/simulate',
  access: 'faultInjection',
  isHeavy: true,
  handle: simulate,
};
