import type { Bilingual } from '../language';

export const targetLabFailures = {
  'lab-folder-simulated': {
    en: '{path} holds the simulated lab. A target needs a folder of its own, so that labels do not mix.',
    zh: '{path} 中是模拟实验室。目标系统需要单独的文件夹，以免标签混在一起。',
  },
  'lab-folder-target': {
    en: '{path} holds the lab of a target. The simulated lab needs a folder of its own, so that labels do not mix.',
    zh: '{path} 中是某个目标系统的实验室。模拟实验室需要单独的文件夹，以免标签混在一起。',
  },
  'lab-read-only': {
    en: 'This target is read-only. Give it a faults section to inject faults.',
    zh: '该目标系统是只读的。如需注入故障，请为其添加 faults 配置。',
  },
  'lab-cluster-changed': {
    en: 'The kubeconfig’s current context now points to {address}, but this lab’s faults were meant for {earlier}. Name the context in the target.',
    zh: 'kubeconfig 的当前上下文现在指向 {address}，而该实验室的故障原本针对 {earlier}。请在目标系统中指定上下文。',
  },
  'registration-closed': {
    en: 'This lab drives a real system, so registration is off. Ask its administrator for an account.',
    zh: '该实验室连接着真实系统，因此不开放注册。请向管理员申请账号。',
  },
  'game-day-unsupported': {
    en: 'This server cannot list or stop active faults. Only a lab of this release or a later one can.',
    zh: '该服务器无法列出或停止正在生效的故障，只有当前或更新版本的实验室支持。',
  },
  'faults-still-in-place': {
    en: 'Not undone, and perhaps still in place: {names}. {en}',
    zh: '以下故障未能撤销，可能仍在生效：{names}。{zh}',
  },
  'firing-overlaps-itself': {
    en: 'Its last firing had not ended. Make its duration shorter than its period.',
    zh: '上一次触发尚未结束。请使持续时间短于重复周期。',
  },
  'firing-no-pods': {
    en: '{service} has no pod that may be hit. Check that it runs, and that the target lists it.',
    zh: '{service} 没有可注入的 Pod。请确认它正在运行，且已列入目标系统。',
  },
  'firing-every-replica': {
    en: 'It was saved to spare a replica of {service}, but would now hit all of them. Save it again if you mean that.',
    zh: '保存时该故障会为 {service} 留下副本，而现在将命中全部副本。如确需如此，请重新保存。',
  },
  'firing-end-unseen': {
    en: 'Nobody saw it end, so its label ends where it was last seen active.',
    zh: '未观测到其结束时间，因此标签止于最后一次确认其生效的时刻。',
  },
  'campaign-unhealthy': {
    en: 'The campaign {campaign} was stopped, because the probe {probe} still failed after {seconds} s. Repair the system, then plan the rest again.',
    zh: '批量实验 {campaign} 已停止：等待 {seconds} 秒后探针 {probe} 仍未通过。请先修复系统，再重新规划其余部分。',
  },
  'campaign-blocked': {
    en: 'The campaign {campaign} was stopped, because its last fault had not ended after {seconds} s of waiting.',
    zh: '批量实验 {campaign} 已停止：等待 {seconds} 秒后，上一个故障仍未结束。',
  },
  'campaign-stopped': {
    en: 'The campaign {campaign} was ended by Stop all or by arena stop.',
    zh: '批量实验 {campaign} 已被“全部停止”或 arena stop 终止。',
  },
  'shop-page-failed': { en: 'The page failed.', zh: '页面请求失败。' },
  'shop-page-slow': { en: 'The page took {millis} ms.', zh: '页面耗时 {millis} 毫秒。' },
} as const satisfies Record<string, Bilingual>;
