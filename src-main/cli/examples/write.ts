import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeIncidentFolder } from './incident';

// They are in the build, so that every kind of package has them.
const TEXTS = import.meta.glob<string>('../../../resources/examples/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Writes the examples that `folder` lacks. What is there may hold the user's edits, and stays. */
export async function writeExamples(folder: string): Promise<void> {
  const incident = join(folder, 'incident');
  if (!existsSync(incident)) await writeIncidentFolder(incident);
  for (const [source, text] of Object.entries(TEXTS)) {
    const path = join(folder, source.replace(/^.*?\/examples\//, ''));
    await mkdir(dirname(path), { recursive: true });
    if (!existsSync(path)) await writeFile(path, text);
  }
}
