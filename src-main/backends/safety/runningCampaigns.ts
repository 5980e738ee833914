import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '@contract/time';
import { z } from 'zod';
import { readJsonFile } from '../../storage/formats';
import { pause } from './pause';
import { isAlive, thisProcess } from './processId';

const markSchema = z.object({
  name: z.string(),
  owner: z.object({ pid: z.int().positive(), birth: z.string().nullable() }),
});

/** An owner that takes longer, being suspended, still finds the request when it goes on. */
const STOP_TIMEOUT = 10 * SECOND;
const CHECK_EVERY = 50;

/**
 * The campaigns under way on a target, in any process of this machine. Between two faults the
 * journal is empty, so only these marks let another process end one. A mark is renamed to ask
 * for that, which works on a full disk too.
 */
export class RunningCampaigns {
  private readonly folder: string;
  private readonly own = new Set<string>();

  constructor(faultsFolder: string) {
    this.folder = join(faultsFolder, 'campaigns');
  }

  /** Marks exactly these as this process's. */
  keep(names: string[]): void {
    for (const name of this.own.difference(new Set(names))) {
      for (const extension of ['json', 'stop']) rmSync(this.path(name, extension), { force: true });
      this.own.delete(name);
    }
    for (const name of new Set(names).difference(this.own)) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(this.path(name, 'part'), JSON.stringify({ name, owner: thisProcess() }));
      renameSync(this.path(name, 'part'), this.path(name, 'json'));
      this.own.add(name);
    }
  }

  /** Those of this process that another has asked to end. */
  toStop(): string[] {
    return [...this.own].filter((name) => !existsSync(this.path(name, 'json')));
  }

  /** Asks those of others to end. `ended` resolves once they will start nothing more. */
  async stopOthers(): Promise<{ names: string[]; ended: () => Promise<void> }> {
    const own = [...this.own].map((name) => this.path(name, 'json'));
    const paths = (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .map((file) => join(this.folder, file))
      .filter((path) => /\.(?:json|stop)$/.test(path) && !own.includes(path));
    const asked: { name: string; request: string }[] = [];
    for (const path of paths) {
      const mark = markSchema.safeParse(await readJsonFile(path)).data;
      const request = path.replace(/json$/, 'stop');
      if (!mark || !isAlive(mark.owner)) {
        rmSync(path, { force: true });
      } else if (renameIfPresent(path, request)) {
        asked.push({ name: mark.name, request });
      }
    }
    const ended = async (): Promise<void> => {
      const deadline = performance.now() + STOP_TIMEOUT;
      while (asked.some(({ request }) => existsSync(request)) && performance.now() < deadline) {
        await pause(CHECK_EVERY);
      }
    };
    return { names: asked.map(({ name }) => name), ended };
  }

  private path(name: string, extension: string): string {
    return join(this.folder, `${process.pid}-${name}.${extension}`);
  }
}

/** False if its campaign has ended meanwhile. */
function renameIfPresent(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (existsSync(from)) throw error;
    return false;
  }
}
