import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Holds one library's imports under way and scratch stores. Its name tells whose it is. */
export class WorkFolder {
  private readonly path: string;
  private swept: Promise<void> | undefined;

  constructor(private readonly parent: string) {
    this.path = join(parent, `${process.pid}-${randomUUID()}`);
  }

  /** A path that nothing uses yet. */
  async newPath(): Promise<string> {
    await mkdir(this.path, { recursive: true });
    await (this.swept ??= this.removeLeftovers());
    return join(this.path, randomUUID());
  }

  async remove(): Promise<void> {
    await removeAll(this.path);
  }

  private async removeLeftovers(): Promise<void> {
    for (const name of await readdir(this.parent)) {
      const owner = /^(\d+)-/.exec(name)?.[1];
      // Another process may be sweeping too, and what stays is tried again at the next start.
      if (owner && !isRunning(Number(owner))) {
        await removeAll(join(this.parent, name)).catch(() => undefined);
      }
    }
  }
}

export const removeAll = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
