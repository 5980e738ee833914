import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Failure, toFailureData } from '@contract/failure';
import { listCommands, type CommandsSection } from '@contract/targets/commands';
import { DAY, millis, SECOND } from '@contract/time';
import type { FaultDriver, FaultState } from '../parts';
import { GuardFolder, type CommandPlan } from './guardFolder';
import { findObstacle, planFault, podOf, type Origin } from './plans';

// Tests run the source, and the build has an entry beside every other.
const GUARD = join(
  import.meta.dirname,
  import.meta.filename.endsWith('.ts') ? 'guard.ts' : 'faultGuard.js',
);
const POLL_MILLIS = 25;
/** What a guard may need beyond its command's time limit. */
const GUARD_SLACK = 20 * SECOND;
const KEEP_ENDED_FOR = 30 * DAY;

export interface CommandsOptions extends Origin {
  /** The target's `faultsFolder`. */
  stateFolder: string;
  /** Variables that the guard and the commands do not get. */
  secretNames?: string[];
}

export function commandsDriver(
  section: CommandsSection,
  { stateFolder, secretNames = [], ...origin }: CommandsOptions,
): FaultDriver<CommandPlan> {
  const guards = resolve(stateFolder, 'guards');
  const folderOf = ({ id }: CommandPlan): GuardFolder => new GuardFolder(join(guards, id));
  const allFolders = async (): Promise<GuardFolder[]> =>
    (existsSync(guards) ? await readdir(guards) : []).map(
      (id) => new GuardFolder(join(guards, id)),
    );

  /** Resolves once a guard has taken the fault on. */
  async function launchGuard({ path }: GuardFolder): Promise<void> {
    const hidden = [...secretNames, 'ARENA_API_KEY', 'ARENA_SMTP_URL'];
    const env = Object.entries(process.env).filter(([name]) => !hidden.includes(name));
    const launcher = spawn(process.execPath, [GUARD, path], {
      env: { ...Object.fromEntries(env), ELECTRON_RUN_AS_NODE: '1' },
      cwd: parse(path).root,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
      timeout: GUARD_SLACK,
    });
    const [code, signal] = (await once(launcher, 'exit')) as [number | null, string | null];
    if (code === 0) return;
    throw new Failure('command-guard-failed', { detail: signal ?? `status ${code ?? ''}` });
  }

  function stateOf(plan: CommandPlan): FaultState {
    const guard = folderOf(plan);
    const { attempted, started, startError, ended } = guard.progress;
    const isOver = ended !== undefined || startError !== undefined || !(attempted ?? guard.isHeld);
    if (started === undefined) {
      return { phase: isOver ? 'ended' : 'pending', pods: [], reason: startError };
    }
    const held = { pods: [plan.pod], start: millis(started) };
    if (ended === undefined) return { phase: 'active', ...held };
    return { phase: 'ended', ...held, end: millis(ended) };
  }

  return {
    check: () =>
      Promise.try(() => {
        const obstacles = listCommands(section).map((command) => findObstacle(command, origin));
        const found = obstacles.filter((one) => one !== null);
        // A service that is down for now leaves the others usable.
        const fatal = found.find(({ code }) => !code.startsWith('command-process-'));
        if (fatal) throw fatal;
        return [...new Map(found.map((one) => [one.message, toFailureData(one)])).values()];
      }),

    inventory: () =>
      Promise.resolve({
        namespace: '',
        services: Object.keys(section.services).map((name) => ({
          name,
          pods: [podOf(section, name)],
          speaksHttp: false,
        })),
        calls: [],
        templates: ['command'],
        commands: Object.keys(section.templates),
      }),

    prepare: (order) => Promise.try(() => planFault(section, origin, order)),

    async start(plan) {
      for (const old of await allFolders()) {
        const { ended = Infinity } = old.progress;
        if (ended < Date.now() - KEEP_ENDED_FOR)
          await rm(old.path, { recursive: true, force: true });
      }
      const guard = folderOf(plan);
      await mkdir(guard.path, { recursive: true, mode: 0o700 });
      guard.hold(plan);
      await launchGuard(guard);
    },

    async observe(plan) {
      const guard = folderOf(plan);
      // A guard that was killed is replaced, so that the fault is never left without one.
      if (guard.isHeld && !guard.isGuarded && stateOf(plan).phase !== 'ended') {
        await launchGuard(guard);
      }
      return stateOf(plan);
    },

    async stop(plan) {
      const guard = folderOf(plan);
      const failuresBefore = guard.progress.undoFailures;
      const deadline = performance.now() + plan.timeout + GUARD_SLACK;
      guard.release();
      for (let launches = 0; ;) {
        // In this order: what a guard that is seen to be gone has written is final.
        const { isGuarded } = guard;
        const { attempted, ended, undoFailures, undoError = '' } = guard.progress;
        if (ended !== undefined || !(isGuarded || attempted)) return stateOf(plan);
        if (undoFailures !== failuresBefore) {
          throw new Failure('command-undo-failed', { detail: undoError });
        }
        if (performance.now() > deadline || (!isGuarded && launches++ > 1)) {
          throw new Failure('command-guard-failed', { detail: guard.path });
        }
        await (isGuarded ? setTimeout(POLL_MILLIS) : launchGuard(guard));
      }
    },

    interferes: (one, other) =>
      isDeepStrictEqual(one.stop, other.stop) && (one.cwd === other.cwd || one.pod === other.pod),

    forget: (plan) => rm(folderOf(plan).path, { recursive: true, force: true }),

    leftovers: async () =>
      (await allFolders()).flatMap(({ plan, progress: { attempted, ended } }) =>
        plan && attempted && ended === undefined ? [{ name: plan.name, handle: plan }] : [],
      ),
  };
}
