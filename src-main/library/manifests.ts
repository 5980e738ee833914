import type { CarriedNotes } from '@contract/evidence/notebook';
import { Failure } from '@contract/failure';
import { MANIFEST_NAME, SIMULATED_MARK, type Manifest } from '@contract/telemetry/manifest';
import { createHash } from 'node:crypto';
import { baseName, type SourceFile } from '../formats/files';
import { NOTES_NAME, readCarriedNotes } from '../formats/notesFile';
import { toManifest } from '../store/summary';
import { readJson } from '../formats/text/json';
import type { Problems } from '../store/problems';

export interface Provenance {
  manifests: Manifest[];
  simulated: boolean;
  notes: CarriedNotes;
  /** The other files. Those that a manifest lists check their hash as they are read. */
  files: SourceFile[];
}

/** Reads what the files say about where they came from. A file that was edited is still used. */
export async function readProvenance(all: SourceFile[], problems: Problems): Promise<Provenance> {
  const files = all.filter((file) => ![MANIFEST_NAME, SIMULATED_MARK].includes(baseName(file)));
  const manifests: Manifest[] = [];
  for (const holder of all.filter((file) => baseName(file) === MANIFEST_NAME)) {
    const manifest = await readManifest(holder);
    if (!manifest) {
      problems.add(holder.name, null, 'bad-manifest');
      continue;
    }
    manifests.push(manifest);
    for (const listed of manifest.files) {
      const name = holder.name.slice(0, -MANIFEST_NAME.length) + listed.name;
      const file = all.find((other) => other.origin === holder.origin && other.name === name);
      const onChanged = (): void => problems.add(name, null, 'listed-file-changed');
      if (!file) problems.add(name, null, 'listed-file-missing');
      else if (file.bytes !== listed.bytes) onChanged();
      else if (files.includes(file)) {
        files[files.indexOf(file)] = withHashCheck(file, listed.sha256, onChanged);
      }
    }
  }
  const simulated =
    all.some((file) => baseName(file) === SIMULATED_MARK) ||
    manifests.some(({ source }) => source.simulated);
  const holdsNotes = (file: SourceFile): boolean => baseName(file) === NOTES_NAME;
  const notes = await readCarriedNotes(files.filter(holdsNotes), problems);
  return { manifests, simulated, notes, files: files.filter((file) => !holdsNotes(file)) };
}

async function readManifest(file: SourceFile): Promise<Manifest | null> {
  const stored = await readJson(file).catch((error: unknown) => {
    if (error instanceof Failure && error.code === 'archive-bad-json') return null;
    throw error;
  });
  return toManifest(stored, file.origin);
}

function withHashCheck(file: SourceFile, sha256: string, onChanged: () => void): SourceFile {
  let isChecked = false;
  return {
    ...file,
    async *read(options) {
      const hash = createHash('sha256');
      for await (const chunk of file.read(options)) {
        hash.update(chunk);
        yield chunk;
      }
      if (!isChecked && hash.digest('hex') !== sha256.toLowerCase()) onChanged();
      isChecked = true;
    },
  };
}
