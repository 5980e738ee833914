import type { Bilingual } from '../language';

/** What can be wrong with a field of a fault form. */
export const PROBLEM_TEXTS = {
  required: { en: 'This field is required.', zh: '此项为必填项。' },
  name: {
    en: 'Use at most 63 lower-case letters, digits and inner hyphens.',
    zh: '最多 63 个字符，只能包含小写字母、数字和位于中间的连字符。',
  },
  app: { en: 'Choose a service of the system.', zh: '请选择该系统中的服务。' },
  template: { en: 'The system does not offer this fault.', zh: '该系统不提供此类故障。' },
  pods: {
    en: 'Choose one or more pods of that service, each once.',
    zh: '请至少选择该服务的一个 Pod，且不要重复。',
  },
  duration: {
    en: 'Please check the duration format: a positive number followed by ms, s, m or h.',
    zh: '请检查时长格式：正数加单位 ms、s、m 或 h。',
  },
  percent: { en: 'Use a whole number from 1 to 100.', zh: '请输入 1 到 100 的整数。' },
  count: { en: 'Use a whole number of at least 1.', zh: '请输入不小于 1 的整数。' },
  size: {
    en: 'Use a share or a size, like 80% or 256MB.',
    zh: '请输入比例或大小，如 80% 或 256MB。',
  },
  container: { en: 'Name a container of that service.', zh: '请填写该服务的一个容器。' },
  rate: {
    en: 'Use a rate in bytes a second, like 1mbps or 500kbps.',
    zh: '请输入每秒的字节数，如 1mbps 或 500kbps。',
  },
  domains: {
    en: 'Use domain names with commas between. A * may stand only at the end of a name.',
    zh: '请输入域名，以逗号分隔。* 只能位于域名末尾。',
  },
  volume: {
    en: 'Use the path at which a volume of that service is mounted, like /data.',
    zh: '请输入该服务某个卷的挂载路径，如 /data。',
  },
  errno: {
    en: 'Use a Linux error number, like 5 (I/O error) or 28 (disk full).',
    zh: '请输入 Linux 错误码，如 5（I/O 错误）或 28（磁盘已满）。',
  },
  offset: {
    en: 'Use a duration such as 1h, or -10m to turn the clock back.',
    zh: '请输入时长，如 1h；回拨时钟请用负数，如 -10m。',
  },
  levels: {
    en: 'Use one value, a list like 20,50,80, or a rising range in one unit like 20..80 or 20..80:20, with at most 100 values.',
    zh: '请输入单个值、列表（如 20,50,80）或单位一致的递增范围（如 20..80 或 20..80:20），最多 100 个值。',
  },
  'not-yaml-text': {
    en: 'An AIOpsArena server writes this name into YAML without quotes. There it reads as a number, date, boolean or null, so the fault would never fire. Use a name like cart-1.',
    zh: 'AIOpsArena 服务器会把该名称不加引号地写入 YAML，它会被解析为数字、日期、布尔值或空值，故障永远不会触发。请改用 cart-1 这样的名称。',
  },
  'too-many-workers': {
    en: 'Chaos Mesh takes at most 8,192 workers.',
    zh: 'Chaos Mesh 最多接受 8,192 个工作线程。',
  },
  'too-long': {
    en: 'Chaos Mesh takes a duration of at most 292 years.',
    zh: 'Chaos Mesh 接受的时长最多为 292 年。',
  },
  'one-offs': { en: 'Use a whole number from 1 to 52.', zh: '请输入 1 到 52 的整数。' },
  'not-allowed': {
    en: 'This fault may not be put into that service.',
    zh: '不允许向该服务注入此类故障。',
  },
  'no-port': {
    en: 'That service states no port, which an HTTP fault needs.',
    zh: '该服务未声明端口，无法注入 HTTP 故障。',
  },
  'no-pods': { en: 'That service has no pod now.', zh: '该服务当前没有 Pod。' },
  'pods-gone': {
    en: 'A chosen pod no longer exists.',
    zh: '所选的 Pod 中有的已不存在。',
  },
  past: { en: 'That time has passed.', zh: '该时间已经过去。' },
  'too-far': {
    en: 'A one-off must be less than a year ahead.',
    zh: '单次故障的时间必须在一年以内。',
  },
  'no-such-time': {
    en: 'Enter a date and time that exist in this time zone, like 2025-03-01 09:30.',
    zh: '请输入该时区中存在的日期和时间，如 2025-03-01 09:30。',
  },
  clock: { en: 'Enter a time of day, like 09:30.', zh: '请输入时刻，如 09:30。' },
  taken: { en: 'A fault of that name already exists.', zh: '已存在同名的故障。' },
} satisfies Record<string, Bilingual>;
export type Problem = keyof typeof PROBLEM_TEXTS;
