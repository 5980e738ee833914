// Real Prometheus, Jaeger, HotROD, OpenSearch and Kubernetes, for Vitest and Playwright alike.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { guardedFolder, REAL_STACK, whyNoRealStack } from '../../../scripts/lib/realStack.mjs';

/** `hotrod` brings `jaeger`, and `chaos-mesh` is `kubernetes` with its CRDs. */
type Component = 'prometheus' | 'jaeger' | 'hotrod' | 'opensearch' | 'kubernetes' | 'chaos-mesh';

interface Stack {
  /** Each process writes to `logs/NAME.log` in here. */
  folder: string;
  prometheus: { url: string; remoteWriteUrl: string; dataDir: string; promtool: string };
  jaeger: { url: string; zipkinUrl: string; thriftUrl: string };
  hotrod: { url: string; customerUrl: string; routeUrl: string; driverAddress: string };
  opensearch: { url: string };
  kubernetes: { url: string; kubeconfig: string; kubectl: string };
  pids: Record<string, number>;
}

/** The time limit for a hook that starts a stack. It may have to wait for another's start. */
export const STACK_START_MILLIS = 600_000;

const CRDS = process.env.REAL_STACK_CRDS ?? resolve('../shared/data/chaos-mesh-crds');

/** The reason to skip a test that needs these components, or null. */
export function whyNoStack(...components: Component[]): string | null {
  const reason = whyNoRealStack();
  if (reason !== null) return reason;
  if (components.includes('chaos-mesh') && !existsSync(CRDS)) {
    return 'The Chaos Mesh CRDs are absent';
  }
  if (components.includes('hotrod') && spawnSync('unshare', ['--net', 'true']).status !== 0) {
    return 'HotROD needs a network namespace';
  }
  return null;
}

const programOf = (component: Component) => (component === 'chaos-mesh' ? 'kubernetes' : component);

function readStack(folder: string): Stack {
  const path = join(folder, 'stack.json');
  return { ...(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}), folder };
}

async function up(folder: string, components: Component[], env = {}): Promise<Stack> {
  const options = { env: { ...process.env, ...env } };
  await promisify(execFile)(REAL_STACK, ['up', folder, ...components.map(programOf)], options);
  return readStack(folder);
}

/** The stack that the whole run shares: use names of your own in it, and signal nothing. */
export async function realStack(...components: Component[]): Promise<Stack> {
  const folder = process.env.ARENA_TEST_STACK;
  if (!folder) throw new Error('realStackSetup.ts is not in the global set-up');
  const stack = readStack(resolve(folder));
  const missing = components.filter((component) => !(programOf(component) in stack));
  return missing.length === 0 ? stack : up(stack.folder, missing);
}

/** A stack for one test, which may freeze and kill its processes. */
export async function privateStack(components: Component[] = ['hotrod', 'prometheus'], env = {}) {
  const { folder, stop } = guardedFolder();
  const started = await up(folder, components, env).catch(async (error) => {
    await stop();
    throw error;
  });
  const stack = {
    ...started,
    stop,
    /** Starts dead processes again on their old ports, and updates `pids`. */
    async revive() {
      Object.assign(stack, await up(folder, components, env));
    },
  };
  return stack;
}
