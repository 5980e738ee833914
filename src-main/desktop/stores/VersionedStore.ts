import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import Store from 'electron-store';
import { z } from 'zod';

interface Format<Content> {
  /** The file is `<name>.json`. */
  name: string;
  version: number;
  schema: z.ZodType<Content>;
  empty: Content;
}

const versioned = z.object({ formatVersion: z.int() });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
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
    private readonly format: Format<Content>,
  ) {
    const path = join(folder, `${format.name}.json`);
    this.current = format.empty;
    if (existsSync(path)) {
      const stored = parseJson(readFileSync(path, 'utf8'));
      const version = versioned.safeParse(stored).data?.formatVersion;
      if (version !== undefined && version > format.version) {
        this.problem = new Failure('newer-format', { path });
        return;
      }
      const content = format.schema.safeParse(stored);
      if (version === format.version && content.success) {
        this.current = content.data;
      } else {
        const keptAs = `${path}.damaged-${Date.now()}`;
        renameSync(path, keptAs);
        this.problem = new Failure('file-set-aside', { path, keptAs });
      }
    }
    this.file = new Store({ cwd: folder, name: format.name, configFileMode: 0o600 });
  }

  get content(): Content {
    return this.current;
  }

  /** False for a file of a newer release: changes then last only until the app closes. */
  get isWritable(): boolean {
    return this.file !== null;
  }

  update(changes: Partial<Content>): void {
    const next = { ...this.current, ...changes };
    if (this.file) this.file.store = { formatVersion: this.format.version, ...next };
    this.current = next;
  }
}
