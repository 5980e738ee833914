import type { Capability } from '../accounts/capabilities';
import { parseDuration } from '../duration';
import { repeatOf, type FaultDefinition } from './faultDefinition';
import { isOneShot, kindOf, TEMPLATES } from './faults';
import { calleesOf, callersOf, findService, obstacleTo, type Inventory } from './inventory';
import type { Bilingual } from '../language';
import { firingsIn, YEAR } from './schedule';
import { hasServerQuirks } from '../serverQuirks';
import { DAY, timeRange, type Millis } from '../time';
import { wallText } from '../wallClock';

interface WarningContext {
  /** The moment from which the schedule was made. */
  at: Millis;
  now: Millis;
  zone: string;
  inventory: Inventory;
  can: (capability: Capability) => boolean;
  /** What is known of AIOpsArena. Left out for any other, and where none was asked. */
  server?: ServerPast;
}

export interface ServerPast {
  firedNames: string[];
  /** Set where its faults cannot reach its own pods. */
  unreachableNamespace: string | null;
}

export const UNKNOWN_PAST: ServerPast = { firedNames: [], unreachableNamespace: null };

type Check = (fault: FaultDefinition, circumstances: WarningContext) => Bilingual | false;

const clockChange: Check = ({ schedule }, { at, now, zone }) => {
  if (repeatOf(schedule) === 'once') return false;
  const wanted = wallText(at, zone).slice(-5);
  const shifted = firingsIn(schedule, timeRange(now + 1, now + YEAR))
    .map((time) => wallText(time, zone))
    .find((text) => !text.endsWith(wanted));
  if (!shifted) return false;
  const [day, clock] = [shifted.slice(0, 10), shifted.slice(-5)];
  return {
    en: `Schedules are kept in UTC, and the clocks in ${zone} change: on ${day} it fires at ${clock}, not ${wanted}.`,
    zh: `计划按 UTC 保存，而 ${zone} 会调整时钟：${day} 将在 ${clock} 触发，而不是 ${wanted}。`,
  };
};

const outlastsItsPeriod: Check = ({ schedule, duration }) =>
  (parseDuration(duration) ?? 0) >
    { once: Infinity, daily: DAY, weekly: 7 * DAY }[repeatOf(schedule) ?? 'once'] && {
    en: 'It lasts longer than the time between its firings, so it never lets up.',
    zh: '持续时间长于两次触发的间隔，故障将一直存在。',
  };

const unlabelledMillis: Check = ({ duration }, { can }) =>
  !can('complete-history') &&
  duration.endsWith('ms') && {
    en: `An AIOpsArena server leaves a fault timed in ms (${duration}) out of its ground truth. Use whole seconds to keep the label.`,
    zh: `AIOpsArena 服务器不会把以 ms 计时（${duration}）的故障写入真值。如需保留标签，请使用整数秒。`,
  };

const unlabelledHttp: Check = ({ effect }, { can }) =>
  !can('complete-history') &&
  TEMPLATES[effect.template].category === 'http' && {
    en: 'An AIOpsArena server leaves HTTP faults out of its ground truth, so this one will never be confirmed.',
    zh: 'AIOpsArena 服务器不会把 HTTP 故障写入真值，因此该故障始终无法得到确认。',
  };

const nestedLossTarget: Check = ({ effect }, { can }) =>
  hasServerQuirks(can) &&
  effect.template === 'network-loss' &&
  effect.targetpods.length > 1 && {
    en: 'An AIOpsArena server garbles packet loss towards several pods, and its cluster will probably reject it. Choose one target pod.',
    zh: '丢包故障有多个目标 Pod 时，AIOpsArena 服务器生成的配置有误，集群很可能拒绝执行。请只选择一个目标 Pod。',
  };

const firesEveryYear: Check = ({ schedule }, { can }) =>
  !can('true-one-off') &&
  repeatOf(schedule) === 'once' && {
    en: 'An AIOpsArena server fires a one-off again next year. Delete it once it has ended.',
    zh: 'AIOpsArena 服务器会在明年再次触发单次故障，请在故障结束后将其删除。',
  };

const repeatsOnlyOnce: Check = ({ schedule }, { server }) =>
  server !== undefined &&
  repeatOf(schedule) !== 'once' && {
    en: 'On an AIOpsArena server a daily or weekly fault takes effect only the first time. Save its next firings as one-off faults instead.',
    zh: '在 AIOpsArena 服务器上，每日或每周故障只有第一次会生效。请改为把接下来的几次触发保存为单次故障。',
  };

const spentName: Check = ({ name }, { server }) =>
  server?.firedNames.includes(name) === true && {
    en: `A fault named ${name} has fired on this server before. Its finished Chaos Mesh object stays even after deleting, so probably nothing will be injected. Choose a new name.`,
    zh: `名为 ${name} 的故障曾在该服务器上触发过。即使已删除，其已结束的 Chaos Mesh 对象仍然存在，因此很可能不会注入任何故障。请换一个新名称。`,
  };

export const namespaceWarning = (namespace: string): Bilingual => ({
  en: `This server is set to the namespace ${namespace}, but its fault templates look for pods in default. Unless its operator has changed them, nothing will be injected.`,
  zh: `该服务器配置的命名空间是 ${namespace}，但其故障模板只在 default 中查找 Pod。除非运维人员修改过模板，否则不会注入任何故障。`,
});

const otherNamespace: Check = (_fault, { server }) =>
  typeof server?.unreachableNamespace === 'string' && namespaceWarning(server.unreachableNamespace);

const misaimedPort: Check = ({ app, effect }, { inventory }) => {
  if (obstacleTo(inventory, kindOf(effect), app) !== 'wrong-port') return false;
  const { port, misaimedPort: aimed } = findService(inventory, app) ?? {};
  return {
    en: `An AIOpsArena server aims HTTP faults on ${app} at port ${aimed}, but its requests arrive on ${port}, so they will not be hit. The Chaos Mesh manifest has the right port.`,
    zh: `AIOpsArena 服务器会把 ${app} 的 HTTP 故障指向端口 ${aimed}，而请求实际到达的是端口 ${port}，因此不会受到影响。Chaos Mesh 清单中的端口是正确的。`,
  };
};

const undeployedPods: Check = ({ app, pods, effect }, { inventory, can }) => {
  const ends: [string, string[]][] = [[app, pods]];
  if ('targetapp' in effect) ends.push([effect.targetapp, effect.targetpods]);
  const [sure] = ends.flatMap(([service, chosen]) => {
    const { preferredPod } = findService(inventory, service) ?? {};
    return preferredPod === undefined || chosen.includes(preferredPod) ? [] : preferredPod;
  });
  return (
    hasServerQuirks(can) &&
    sure !== undefined && {
      en: `The shop that AIOpsArena bundles runs only ${sure} of that service, so the fault may find no pod.`,
      zh: `AIOpsArena 自带的商店应用中，该服务只运行 ${sure}，故障可能找不到任何 Pod。`,
    }
  );
};

const silentLink: Check = ({ app, effect }, { inventory }) =>
  'targetapp' in effect &&
  effect.targetapp !== '' &&
  inventory.calls.length > 0 &&
  ![...calleesOf(inventory, app), ...callersOf(inventory, app)].includes(effect.targetapp) && {
    en: `${app} never talks to ${effect.targetapp} in the known call graph, so the fault may have no effect.`,
    zh: `在已知的调用关系中，${app} 与 ${effect.targetapp} 之间没有通信，故障可能不会产生影响。`,
  };

const speaksNoHttp: Check = ({ app, effect }, { inventory }) =>
  obstacleTo(inventory, kindOf(effect), app) === 'no-http' && {
    en: `${app} is not known to speak HTTP, so the fault may have no effect.`,
    zh: `无法确认 ${app} 使用 HTTP，故障可能不会产生影响。`,
  };

const assumedPods: Check = ({ app }, { inventory }) =>
  findService(inventory, app)?.isAssumed === true && {
    en: `The server lists no pod of ${app}. These names come from the shop that AIOpsArena bundles, and may not exist.`,
    zh: `服务器未列出 ${app} 的任何 Pod。这些名称取自 AIOpsArena 自带的商店应用，可能并不存在。`,
  };

const cannotBeUndone: Check = ({ effect }) =>
  isOneShot(effect.template) && {
    en: 'A kill happens once, at the start, and Stop cannot undo it. The duration is the length of its label.',
    zh: '终止操作只在开始时执行一次，“停止”无法撤销。持续时间仅表示标签的长度。',
  };

const CHECKS = [
  cannotBeUndone,
  repeatsOnlyOnce,
  spentName,
  otherNamespace,
  misaimedPort,
  undeployedPods,
  assumedPods,
  speaksNoHttp,
  clockChange,
  outlastsItsPeriod,
  silentLink,
  nestedLossTarget,
  unlabelledMillis,
  unlabelledHttp,
  firesEveryYear,
];

/** What may surprise the user about a valid fault. */
export function faultWarnings(fault: FaultDefinition, circumstances: WarningContext): Bilingual[] {
  return CHECKS.flatMap((check) => check(fault, circumstances) || []);
}
