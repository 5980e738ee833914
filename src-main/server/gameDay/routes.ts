import { z } from 'zod';
import { data, parse, type Answer } from '../http/answers';
import { readRange } from '../http/ranges';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import type { GameDay } from './gameDay';

const stopSchema = z.object({ name: z.string() });
const dismissSchema = z.object({ ids: z.array(z.int()) });

export function gameDayRoutes(gameDay: GameDay): Route[] {
  /** Notices are for those who can act on them, and who may stop a fault must also see it. */
  function status(_call: Call, { permissions }: Caller): Answer {
    const whole = gameDay.status();
    if (permissions.includes('faultInjection')) return data(whole);
    const hidden = permissions.includes('dataMonitor')
      ? {}
      : { active: [], waiting: [], coolingDown: [] };
    return data({ ...whole, notices: [], ...hidden });
  }

  return [
    get('/gameday/status', 'signed-in', status),
    get('/gameday/outcomes', 'dataMonitor', ({ query }) =>
      data(gameDay.outcomes(readRange(query))),
    ),
    get('/gameday/probes', 'dataMonitor', ({ query }) => data(gameDay.probes(readRange(query)))),
    post('/gameday/stop', 'faultInjection', async ({ json }) =>
      data(await gameDay.stop(parse(stopSchema, json()).name)),
    ),
    post('/gameday/stopall', 'faultInjection', async ({ json }) => {
      parse(z.object({}), json());
      return data(await gameDay.stopAll());
    }),
    post('/gameday/dismiss', 'faultInjection', ({ json }) => {
      gameDay.dismiss(parse(dismissSchema, json()).ids);
      return data(null);
    }),
  ];
}
