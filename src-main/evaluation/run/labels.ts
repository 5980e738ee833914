import { asOnServer, isListedOnServer } from '../jobs/labels';
import { writeFiles } from '../jobs/datasetFiles';
import { groundTruthFile } from '../jobs/tree';
import { readConfig } from '../packages/config';
import type { ListedFault } from '../scoring/run';

/** A built-in reads no ground truth, so only a service's true name is right. */
export const unlisted = (faults: ListedFault[]): ListedFault[] =>
  faults.map(({ listedAs, ...fault }) => fault);

/**
 * Gives the faults as a package knows them. One that asks for AIOpsArena's labels gets them in
 * the tree below `userFolder`, which is null for a blind test.
 */
export async function giveLabels(
  packageFolder: string,
  faults: ListedFault[],
  userFolder: string | null,
): Promise<ListedFault[]> {
  // An earlier release took configs that today's import refuses, and those still run.
  const config = await readConfig(packageFolder).catch(() => null);
  if (!config?.serverLabels) return faults;
  const listed = asOnServer(faults);
  if (!userFolder) return listed;
  await writeFiles(userFolder, [groundTruthFile(listed.filter(isListedOnServer))]);
  return listed.map((fault) => (isListedOnServer(fault) ? fault : { ...fault, withheld: true }));
}
