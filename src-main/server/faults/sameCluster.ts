import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import type { OpenTarget } from '../../backends/target';
import type { FaultDriver } from '../../backends/parts';
import { writeWhole } from '../../storage/writeWhole';

/**
 * A saved fault fires unattended, so it must not follow `kubectl config use-context` into another
 * cluster. The lab asks for the inventory before it saves or fires one.
 */
export function keptToOneCluster(
  { driver, target }: OpenTarget,
  dataDir: string,
): FaultDriver | null {
  if (!driver || target.faults?.kind !== 'chaos-mesh') return driver;
  const isNamed = target.faults.context !== undefined;
  const path = join(dataDir, 'cluster.txt');
  return {
    ...driver,
    async inventory(signal) {
      const address = await driver.address?.();
      const earlier = existsSync(path) ? await readFile(path, 'utf8') : null;
      if (address !== undefined && address !== earlier) {
        if (earlier !== null && !isNamed)
          throw new Failure('lab-cluster-changed', { address, earlier });
        await writeWhole(path, (temporary) => writeFile(temporary, address));
      }
      return driver.inventory(signal);
    },
  };
}
