import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, toFailureData } from '@contract/failure';
import Store from 'electron-store';
import { readStored, type Format } from '../../storage/formats';

interface FileFormat<Content> extends Format<Content> {
  /** The file is `<name>.json`. */
  name: string;
  empty: Content;
}

/** Windows editors put a byte order mark in front. */
const deserialize = (text: string): Record<string, unknown> =>
  JSON.parse(text.replace(/^\uFEFF/, '')) as Record<string, unknown>;

function readJson(path: string): unknown {
  const text = readFileSync(path, 'utf8');
  try {
    return deserialize(text);
  } catch {
    return null;
  }
}

/** electron-store writes beside the file and renames, so a kill can leave its draft. */
function removeDrafts(folder: string, name: string): void {
  for (const entry of existsSync(folder) ? readdirSync(folder) : []) {
    if (entry.startsWith(`${name}.json.tmp-`)) rmSync(join(folder, entry), { force: true });
  }
}

/** A JSON file of the user's. A damaged one is moved aside; one from a newer release is left alone. */
export class VersionedStore<Content extends object> {
  /** What the user should be told about the file. */
  readonly problem: Failure | null = null;
  private readonly file: Store | null = null;
  private current: Content;

  constructor(
    folder: string,
    private readonly format: FileFormat<Content>,
  ) {
    const { name, empty } = format;
    const path = join(folder, `${name}.json`);
    this.current = empty;
    try {
      const content = existsSync(path) ? readStored(readJson(path), format, path) : empty;
      if (content) {
        this.current = content;
      } else {
        const keptAs = `${path}.damaged-${Date.now()}`;
        renameSync(path, keptAs);
        this.problem = new Failure('file-set-aside', { path, keptAs });
      }
      removeDrafts(folder, name);
      this.file = new Store({ cwd: folder, name, configFileMode: 0o600, deserialize });
    } catch (error) {
      // The app still starts, and writes nothing over a file that it could not read.
      const { code, params } = toFailureData(error);
      this.problem = new Failure(code, { ...params, path });
    }
  }

  get content(): Content {
    return this.current;
  }

  /** False for a file that is newer or out of reach: changes then last only until the app closes. */
  get isWritable(): boolean {
    return this.file !== null;
  }

  update(changes: Partial<Content>): void {
    const next = { ...this.current, ...changes };
    if (this.file) this.file.store = { formatVersion: this.format.version, ...next };
    this.current = next;
  }
}
