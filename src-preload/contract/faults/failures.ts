import type { Bilingual } from '../language';

export const campaignFailures = {
  'no-faults-offered': {
    en: 'This system is read-only. Add a faults section to its target file.',
    zh: '该系统为只读。请在其目标系统文件中添加 faults 部分。',
  },
  'fault-not-offered': {
    en: 'The system offers no fault named {name}. It offers: {offered}.',
    zh: '该系统不提供名为 {name} 的故障。可用的有：{offered}。',
  },
  'fault-service-unknown': {
    en: 'The system has no service named {service}. It has: {services}.',
    zh: '该系统中没有名为 {service} 的服务。现有服务：{services}。',
  },
  'fault-not-for-service': {
    en: "The fault {name} may not be put into {service}. The target's faults section says what may be hit.",
    zh: '不允许向 {service} 注入故障 {name}。可注入的范围由目标系统的 faults 部分决定。',
  },
  'fault-without-pods': { en: '{service} has no pod now.', zh: '{service} 当前没有 Pod。' },
  'command-without-manifest': {
    en: '{command} is a command of the target, so it has no Chaos Mesh manifest.',
    zh: '{command} 是目标系统中定义的命令，没有对应的 Chaos Mesh 清单。',
  },
  'fault-field-refused': { en: '{field}: {en}', zh: '字段 {field}：{zh}' },
  'lab-lacks-room': {
    en: 'The lab holds at most {max} faults and has room for {room} more, so it cannot be sent {count}. Plan fewer, or delete saved faults.',
    zh: '实验室最多保存 {max} 个故障，目前还能再保存 {room} 个，因此无法提交 {count} 个。请减少数量，或删除已保存的故障。',
  },
  'faults-partly-saved': {
    en: '{saved} of the {count} one-off faults were saved. Sending them again adds only the rest. {en}',
    zh: '{count} 个单次故障中已保存 {saved} 个。再次提交只会补上其余的故障。{zh}',
  },
  'algorithm-name-undeployable': {
    en: 'An AIOpsArena server names a Docker image after the algorithm, so it could never deploy {name}. Import it under a name like {suggestion}.',
    zh: 'AIOpsArena 服务器会用算法名称命名 Docker 镜像，因此永远无法部署 {name}。请改用 {suggestion} 这样的名称导入。',
  },
  'dataset-name-unusable': {
    en: 'An AIOpsArena server makes a new folder of this name, so collecting the data would fail. Use a short name without a slash.',
    zh: 'AIOpsArena 服务器会以该名称新建文件夹，因此数据采集会失败。请使用不含斜杠的简短名称。',
  },
  'campaign-empty': {
    en: 'That gives no fault: {services} speaks no HTTP.',
    zh: '该组合不产生任何故障：{services} 不使用 HTTP。',
  },
  'campaign-wrong-port': {
    en: 'That gives no fault: an AIOpsArena server aims HTTP faults on {services} at the wrong port.',
    zh: '该组合不产生任何故障：AIOpsArena 服务器会把 {services} 的 HTTP 故障指向错误的端口。',
  },
  'campaign-affects-nothing': {
    en: 'That gives no fault: none of the chosen types can act on {services}.',
    zh: '该组合不产生任何故障：所选故障类型都无法作用于 {services}。',
  },
  'campaign-plan-changed': {
    en: 'The services or pods changed after the preview was drawn. Nothing was sent. Check the new preview, then submit again.',
    zh: '预览生成后，服务或 Pod 发生了变化，因此未提交任何故障。请检查新的预览后再次提交。',
  },
  'inject-now-unsupported': {
    en: 'This server cannot start a fault at once. Choose a time, or "asap".',
    zh: '该服务器无法立即开始故障。请选择一个时间，或选择“尽快”。',
  },
  'campaign-too-large': {
    en: 'That makes {count} faults and controls. A campaign holds at most {max}.',
    zh: '故障与对照共 {count} 个，而一次批量实验最多 {max} 个。',
  },
  'campaign-too-soon': {
    en: 'The start has passed, or is too close for the server to notice. Choose a later one.',
    zh: '开始时间已过或过于临近，服务器来不及执行。请选择更晚的时间。',
  },
  'campaign-too-far': {
    en: 'A campaign must end less than a year ahead.',
    zh: '批量实验必须在一年以内结束。',
  },
  'campaign-too-long': {
    en: 'A simulation covers at most {hours} hours.',
    zh: '模拟时长最多 {hours} 小时。',
  },
  'campaign-name-taken': {
    en: 'The name {name} is in use on this server. Give the campaign another name.',
    zh: '名称 {name} 在该服务器上已被使用，请为批量实验换一个名称。',
  },
  'campaign-conflict': {
    en: 'The server holds a different fault named {name}. Delete it, then resume.',
    zh: '服务器上已有另一个名为 {name} 的故障。请先删除它，再继续提交。',
  },
  'campaign-interrupted': {
    en: 'The campaign was stopped before its end.',
    zh: '批量实验在结束前被停止。',
  },
  'campaign-busy': {
    en: 'A job is still working on that campaign.',
    zh: '该批量实验仍有任务在进行。',
  },
  'campaign-unknown': { en: 'That campaign is no longer kept.', zh: '该批量实验已不存在。' },
  'campaign-not-begun': { en: 'That campaign has not begun.', zh: '该批量实验尚未开始。' },
} as const satisfies Record<string, Bilingual>;
