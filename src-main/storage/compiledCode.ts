import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import type { Home } from './home';

/**
 * Spares the next start the compiling of whatever is imported after this call. A folder that
 * cannot be written is no failure.
 */
export function keepCompiledCode({ cache }: Pick<Home, 'cache'>): void {
  // Code is kept by its path, and an AppImage has a new one at every start.
  if (!process.env.APPIMAGE) enableCompileCache(join(cache, 'code'));
}
