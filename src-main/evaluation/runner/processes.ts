// What Linux tells about a run's processes. Elsewhere there is no /proc, and so no such limits.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { sum } from '@contract/sum';

export const CAN_WATCH_PROCESSES = existsSync('/proc/self/status');

/** Empty for a process or a cgroup that has just ended. */
export function kernelFile(path: string): string {
  try {
    // Node reads UTF-8 without a buffer for each file, in a third of the time.
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

const procFile = (path: string): string => kernelFile(`/proc/${path}`);

export const numberIn = (text: string, field: string): number =>
  Number(new RegExp(`^${field}:?\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0);

/** A process with its descendants, and the orphans that are still in its session. */
export function familyOf(root: number): number[] {
  if (!CAN_WATCH_PROCESSES) return [];
  const rows = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const stat = procFile(`${name}/stat`);
      const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 4);
      return { pid: Number(name), parent: Number(parent), session: Number(session) };
    });
  const children = Map.groupBy(rows, ({ parent }) => parent);
  const family = new Set(rows.filter(({ session }) => session === root).map(({ pid }) => pid));
  for (const pid of family) for (const child of children.get(pid) ?? []) family.add(child.pid);
  return [...family];
}

const bytesIn = (text: string, field: string): number => 1024 * numberIn(text, field);

export const threadCount = (pids: number[]): number =>
  sum(pids.map((pid) => numberIn(procFile(`${pid}/status`), 'Threads')));

/** The memory that processes use now, or `known` if that is more. */
export async function peakMemory(pids: number[], known: number): Promise<number> {
  const resident = pids.map((pid) => bytesIn(procFile(`${pid}/status`), 'VmRSS'));
  if (sum(resident) <= known) return known;
  // Forked workers share pages. Counting those once is slow, so it waits until it matters.
  const shares = pids.map((pid, index) =>
    readFile(`/proc/${pid}/smaps_rollup`, 'latin1').then(
      (text) => bytesIn(text, 'Pss'),
      () => resident[index] ?? 0,
    ),
  );
  return Math.max(known, sum(await Promise.all(shares)));
}

/** On Linux, `maxRSS` starts from the size of the parent process. */
export const ownPeakMemory = (): number =>
  bytesIn(procFile('self/status'), 'VmHWM') || process.resourceUsage().maxRSS * 1024;

/** The CPUs that a process may use. */
export function cpusOf(pid: number | 'self'): number[] {
  const list = /^Cpus_allowed_list:\s+(\S+)/m.exec(procFile(`${pid}/status`))?.[1];
  return (list?.split(',') ?? []).flatMap((part) => {
    const [first = 0, last = first] = part.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

let hasTaskset: boolean | undefined;
export const canPinCpus = (): boolean =>
  (hasTaskset ??= cpusOf('self').length > 0 && spawnSync('taskset', ['--version']).status === 0);

/** Some numeric libraries widen their own affinity. */
export function keepPinned(pids: number[], cpus: number[]): void {
  const strayed = pids.find((pid) => cpusOf(pid).some((cpu) => !cpus.includes(cpu)));
  if (strayed !== undefined) spawnSync('taskset', ['-apc', cpus.join(), String(strayed)]);
}
