import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** What users make lives apart from what can be rebuilt. */
export interface Home {
  /** Settings, notes and the library's list. */
  data: string;
  lab: string;
  logs: string;
  /** Safe to delete at any time. */
  cache: string;
}

const FOLDER = 'arena-workstation';

function systemFolders(env: NodeJS.ProcessEnv): Pick<Home, 'data' | 'cache'> {
  if (process.platform === 'darwin') {
    const library = join(homedir(), 'Library');
    return {
      data: join(library, 'Application Support', FOLDER),
      cache: join(library, 'Caches', FOLDER),
    };
  }
  if (process.platform === 'win32') {
    const local = join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), FOLDER);
    return { data: join(local, 'data'), cache: join(local, 'cache') };
  }
  return {
    data: join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), FOLDER),
    cache: join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), FOLDER, 'cache'),
  };
}

export function findHome(env: NodeJS.ProcessEnv = process.env): Home {
  const { data, cache } = env.ARENA_HOME
    ? { data: resolve(env.ARENA_HOME), cache: resolve(env.ARENA_HOME, 'cache') }
    : systemFolders(env);
  return { data, cache, lab: join(data, 'lab'), logs: join(data, 'logs') };
}
