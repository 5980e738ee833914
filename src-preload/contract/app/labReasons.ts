import { packageFailures } from '../evaluation/packageFailures';
import { fillText, type Bilingual } from '../language';
import { archiveFailures } from '../telemetry/failures';
import { labFailures } from './labFailures';

/** What the lab says of bad input. The protocol carries only the English sentence. */
const LAB_REASONS: Bilingual[] = [
  {
    en: 'The lab holds at most {max} faults. Delete some first.',
    zh: '实验室最多保存 {max} 个故障，请先删除一些。',
  },
  { en: 'No saved fault has this name.', zh: '没有该名称的已保存故障。' },
  { en: 'duration must be at most {days} days.', zh: '持续时间不能超过 {days} 天。' },
  { en: 'The plan reaches at most {days} days ahead.', zh: '最多只能查看 {days} 天内的计划。' },
  { en: 'end_time must not be before start_time.', zh: '结束时间不能早于开始时间。' },
  {
    en: 'The range must be at most {max} steps. Use a longer step.',
    zh: '时间范围不能超过 {max} 个步长，请选择更长的步长。',
  },
  { en: 'The range must be at most {max} hours.', zh: '时间范围不能超过 {max} 小时。' },
  { en: 'The range must be at most {max} days.', zh: '时间范围不能超过 {max} 天。' },

  { en: 'The upload is over {max} MiB.', zh: '上传内容超过 {max} MiB。' },
  { en: 'The form has over {max} parts.', zh: '上传的文件数超过 {max} 个。' },
  { en: 'The body is over {max} KiB.', zh: '请求内容超过 {max} KiB。' },
  // The parser explains itself only in English.
  {
    en: 'config.yaml is not YAML: {detail} at line {line}, column {column}.',
    zh: 'config.yaml 不是有效的 YAML，请检查第 {line} 行第 {column} 列附近的缩进、引号和括号。',
  },
  {
    en: 'config.yaml is not YAML: {detail}',
    zh: 'config.yaml 不是有效的 YAML，请检查其中的锚点（&）和别名（*）。',
  },
  { en: 'A built-in algorithm takes no interpreter.', zh: '内置算法不能指定解释器。' },
  { en: 'A built-in algorithm has no package.', zh: '内置算法没有算法包。' },
  { en: 'Only a split algorithm can be trained.', zh: '只有训练测试分离的算法才能训练。' },

  { en: "{name} is not of the record's type.", zh: '{name} 与评估记录的算法类型不符。' },
  { en: 'The record has these algorithms already.', zh: '评估记录中已有这些算法。' },
  { en: 'The record does not have this algorithm.', zh: '评估记录中没有该算法。' },
  {
    en: 'The run of a record is repeated by re-evaluating it.',
    zh: '该任务属于评估记录，请在排行榜中重新评估。',
  },
  {
    en: 'The run of a record is deleted with its record.',
    zh: '该任务属于评估记录，只能随记录一起删除。',
  },

  { en: '{field} is missing.', zh: '缺少“{field}”。' },
  { en: '{field} is not valid.', zh: '“{field}”无效。' },
  { en: '{field} must not be empty.', zh: '“{field}”不能为空。' },
  { en: '{field} must be an e-mail address.', zh: '“{field}”必须是邮箱地址。' },
  {
    en: '{field} must not hold control characters.',
    zh: '“{field}”不能包含控制字符或不可见字符。',
  },
  { en: '{field} must be a full path.', zh: '“{field}”必须是完整路径。' },
  { en: '{field} must be at most {max} characters.', zh: '“{field}”最多 {max} 个字符。' },
  { en: '{field} must be at most {max} items.', zh: '“{field}”最多 {max} 项。' },
  { en: '{field} must be at most {max}.', zh: '“{field}”不能大于 {max}。' },
  { en: '{field} must be at least {min}.', zh: '“{field}”不能小于 {min}。' },

  {
    en: 'This host name is not allowed. Start the lab with --allow-host NAME.',
    zh: '不允许使用该主机名。请在启动实验室时加上 --allow-host NAME。',
  },
  { en: "The lab's disk is full.", zh: '实验室的磁盘已满。' },
  { en: 'The lab could not answer.', zh: '实验室未能处理该请求。' },
];

/** What a route says before its reason, on the lab and on AIOpsArena. */
const PREFIXES: Bilingual[] = [
  { en: 'error: {reason}', zh: '{reason}' },
  { en: 'Failed to retrieve historical faults:{reason}', zh: '无法读取历史故障：{reason}' },
  { en: 'Fetch fault injection plan failed:{reason}', zh: '无法读取待执行的故障：{reason}' },
  { en: 'Fetch faults failed:{reason}', zh: '无法读取已保存的故障：{reason}' },
  { en: 'Container start failed. {reason}', zh: '容器启动失败：{reason}' },
  { en: 'Container restart failed!{reason}', zh: '容器重启失败：{reason}' },
  { en: 'Query log failed:{reason}', zh: '无法读取日志：{reason}' },
  { en: 'Interrupt failed:{reason}', zh: '中断失败：{reason}' },
];

// The lab reads an upload with the archive's reader, and passes its failures on.
const REFUSALS = [
  ...PREFIXES,
  ...LAB_REASONS,
  ...Object.values({ ...packageFailures, ...archiveFailures }),
];

/** The runner's own words. What a package raised stays as it is. */
const RUNNER_REASONS: Bilingual[] = [
  { en: 'the class Algorithm in {path}.', zh: '{path} 中的 Algorithm 类。' },
  { en: 'the method {name}.', zh: '{name} 方法。' },
  { en: 'exit code {code}', zh: '退出码 {code}' },
  labFailures['run-crashed'],
  labFailures['run-timed-out'],
  labFailures['run-out-of-memory'],
  labFailures['run-lab-stopped'],
];

/** The sentences that each failure may have as its reason. */
const QUOTED: Record<string, Bilingual[] | undefined> = {
  'server-refused': REFUSALS,
  'inject-failed': REFUSALS,
  'delete-failed': REFUSALS,
  'import-failed': REFUSALS,
  'package-lacks': RUNNER_REASONS,
  'package-broken': RUNNER_REASONS,
  'run-crashed': RUNNER_REASONS,
};

/** The fields that users type into, as the Chinese forms label them. */
const FIELD_LABELS = new Map([
  ['name', '名称'],
  ['username', '用户名'],
  ['email', '邮箱'],
  ['algorithm_name', '算法名称'],
  ['template_name', '模板名称'],
  ['task_name', '任务名称'],
  ['record_name', '记录名称'],
  ['dataset_name', '数据集名称'],
  ['start_time', '开始时间'],
]);

function patternOf(sentence: string): RegExp {
  const literal = sentence.replace(/[.*+?^$()[\]|\\]/g, '\\$&');
  const groups = literal.replace('{field}', '(?<field>\\w+)').replace(/\{(\w+)\}/g, '(?<$1>.+?)');
  return new RegExp(`^${groups}$`);
}

function translate(sentence: string, known: Bilingual[]): string {
  for (const { en, zh } of known) {
    const match = patternOf(en).exec(sentence);
    if (!match) continue;
    const { reason, field, file } = match.groups ?? {};
    return fillText(zh, {
      ...match.groups,
      ...(reason && { reason: translate(reason, known) }),
      ...(field && { field: FIELD_LABELS.get(field) ?? field }),
      ...(file === 'The upload' && { file: '上传的文件' }),
    });
  }
  return sentence;
}

/** The reason of a failure in Chinese if it is one of the lab's, and otherwise as it came. */
export const reasonInChinese = (code: string, reason: string): string =>
  translate(reason, QUOTED[code] ?? []);
