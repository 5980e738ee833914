import { ALGORITHM_TYPES, INDICATORS } from '@contract/evaluation/scores';
import { z } from 'zod';
import { requirementsFileIn } from '../../evaluation/environments';
import type { Runner } from '../../evaluation/runner/runner';
import { data, parse } from '../http/answers';
import { id, optional, typeWithId } from '../http/fields';
import { get, type Route } from '../http/route';
import type { Folders } from '../store/folders';
import type { Algorithms } from '../algorithms/algorithms';
import type { DeployChecks } from './deployChecks';
import { algorithmWire, choiceWire, indicatorFormat } from '../algorithms/wire';

/** The lists that every screen about algorithms needs, the rankings among them. */
export function catalogRoutes(
  algorithms: Algorithms,
  runner: Runner,
  checks: DeployChecks,
  folders: Folders,
): Route[] {
  return [
    get('/algorithm/fetchalgorithmtype', 'signed-in', () =>
      data(
        Object.values(ALGORITHM_TYPES).map((type) => ({
          id: type.id,
          algorithm_type_name: type.name,
        })),
      ),
    ),

    get('/indicators/fetch', 'signed-in', () =>
      data(
        INDICATORS.map((indicator) => ({
          id: indicator.id,
          indicator_name: indicator.name,
          algorithm_type: ALGORITHM_TYPES[indicator.type].name,
          format_json: indicatorFormat(indicator),
        })),
        'Evaluation metrics fetch successfully!',
      ),
    ),

    get('/getIndicatorByAlgorithmType', 'signed-in', ({ query }) => {
      const type = typeWithId(parse(z.object({ id: optional(id) }), query).id);
      const indicators = INDICATORS.filter((indicator) => indicator.type === type);
      return data(indicators.map((indicator) => ({ id: indicator.id, name: indicator.name })));
    }),

    get('/algorithm/fetch', 'signed-in', async (_call, caller) => {
      const ofBuiltIns = await runner.inForce(true);
      const ofPackages = await runner.inForce(false);
      const showPaths = caller.permissions.includes('algorithmManagement');
      return data(
        algorithms.all().map((one) =>
          algorithmWire(one, {
            versions: algorithms.versionsOf(one.id),
            ...(one.builtIn ? ofBuiltIns : ofPackages),
            requirementsFile: requirementsFileIn(folders.package(one.id, one.version)),
            isChecking: checks.isRunning(one.id),
            showPaths,
          }),
        ),
      );
    }),

    get('/getAlgorithmByType', 'signed-in', ({ query }) => {
      const { type } = parse(z.object({ type: optional(id) }), query);
      const deployed = algorithms
        .all()
        .filter((one) => one.deployment && (type === undefined || one.type === typeWithId(type)));
      // The platform encodes this list twice.
      return data(JSON.stringify(deployed.map(choiceWire)));
    }),
  ];
}
