import type { Bilingual } from '../language';

export const labFailures = {
  'lab-already-running': {
    en: 'A lab is already running on {path}. Stop it first, or connect to it as a server.',
    zh: '已有实验室正在使用 {path}。请先停止它，或将其作为服务器连接。',
  },
  'lab-port-taken': {
    en: 'Port {port} is in use. Choose another, or 0 for any free port.',
    zh: '端口 {port} 已被占用。请换一个端口，或用 0 自动选择空闲端口。',
  },
  'lab-cannot-listen': {
    en: 'The lab cannot listen on {host}, port {port} ({reason}).',
    zh: '实验室无法监听 {host} 的 {port} 端口（{reason}）。',
  },
  'lab-seed-differs': {
    en: 'The lab in {path} has seed {stored}, and its past cannot change. Leave the seed out, or set ARENA_HOME to a new folder for seed {seed}.',
    zh: '{path} 中的实验室使用种子 {stored}，其历史不能更改。请不要指定种子，或将 ARENA_HOME 设为新文件夹后再使用种子 {seed}。',
  },
  'lab-model-retired': {
    en: 'The lab in {path} uses version {stored} of the shop model, which this release cannot run. Move the folder aside to start a new lab.',
    zh: '{path} 中的实验室使用第 {stored} 版商店模型，当前版本无法运行。请移走该文件夹以创建新的实验室。',
  },
  'lab-data-damaged': {
    en: '{path} is damaged and is left as it is. Restore it, or move it aside to start a new lab.',
    zh: '{path} 已损坏，未作任何改动。请恢复该文件，或将其移走以创建新的实验室。',
  },
  'lab-bad-host': {
    en: '"{host}" is not a host name or an address.',
    zh: '“{host}”不是有效的主机名或地址。',
  },
  'lab-bad-smtp': {
    en: 'To send mail, set ARENA_SMTP_URL to an smtp:// or smtps:// address and ARENA_SMTP_FROM to the sender.',
    zh: '如需发送邮件，请将 ARENA_SMTP_URL 设为 smtp:// 或 smtps:// 地址，并将 ARENA_SMTP_FROM 设为发件人。',
  },
  'lab-clock-control-exposed': {
    en: 'Clock control needs no sign-in, so it works only on loopback, with no further host names.',
    zh: '时钟控制无需登录，因此只能在回环地址上使用，且不能允许其他主机名。',
  },
} as const satisfies Record<string, Bilingual>;
