import type { Bilingual } from '../language';

export const scoringFailures = {
  'result-empty': {
    en: 'The result is empty, so there is nothing to score.',
    zh: '结果为空，无法评分。',
  },
  'study-not-listed': {
    en: 'This study is no longer on the list. Open it again.',
    zh: '此研究已不在列表中，请重新打开。',
  },
  'study-running': {
    en: '{name} is running. Wait for it, or cancel it.',
    zh: '{name} 正在运行。请等待其结束，或先取消。',
  },
  'study-values-unclear': {
    en: 'The values of {name} are not a list such as 30, 60. Put text with signs in quotes.',
    zh: '{name} 的取值不是形如 30, 60 的列表。含符号的文本请加引号。',
  },
  'run-file-missing': {
    en: 'The results folder lacks this file of the run.',
    zh: '结果文件夹中没有此次运行的这个文件。',
  },
  'run-no-predictions': {
    en: 'This run has no predictions. It returned none, or an earlier release ran it.',
    zh: '此次运行没有预测结果：算法未返回结果，或它由较早的版本运行。',
  },
  'rank-by-unknown': {
    en: 'This study cannot be ranked by {name}. Choose one of {known}.',
    zh: '此研究不能按 {name} 排名。请从 {known} 中选择。',
  },
  'result-not-json': {
    en: 'The result is not JSON ({reason}).',
    zh: '结果不是有效的 JSON（{reason}）。',
  },
  'result-wrong-shape': {
    en: 'The result must have the form {shape}.',
    zh: '结果的格式必须为 {shape}。',
  },
  'result-missing': {
    en: 'The result lacks {path}.',
    zh: '结果缺少 {path}。',
  },
  'result-blind': {
    en: 'The result lacks {path}. It looks like the answers of a blind run, which "arena study" scores against the labels of the data set.',
    zh: '结果缺少 {path}。它看起来是盲测运行的答案，这类答案由“arena study”按数据集的标签评分。',
  },
  'result-not-list': {
    en: 'In the result, {path} must be a list, but is {found}.',
    zh: '结果中的 {path} 必须是列表，实际为 {found}。',
  },
  'result-not-binary': {
    en: 'In the result, {path} must be 0 or 1, but is {found}.',
    zh: '结果中的 {path} 必须是 0 或 1，实际为 {found}。',
  },
  'result-not-number': {
    en: 'In the result, {path} must be a finite number, but is {found}.',
    zh: '结果中的 {path} 必须是有限的数值，实际为 {found}。',
  },
  'result-not-positive': {
    en: 'In the result, {path} must be above 0, but is {found}.',
    zh: '结果中的 {path} 必须大于 0，实际为 {found}。',
  },
  'result-not-class': {
    en: 'In the result, {path} must be a class index (0, 1, 2…), but is {found}.',
    zh: '结果中的 {path} 必须是类别序号（0、1、2……），实际为 {found}。',
  },
  'result-not-label': {
    en: 'In the result, {path} must be one name, but is {found}.',
    zh: '结果中的 {path} 必须是单个名称，实际为 {found}。',
  },
  'result-uneven': {
    en: 'In the result, {path} has length {length}, but {other} has length {otherLength}.',
    zh: '结果中 {path} 的长度为 {length}，而 {other} 的长度为 {otherLength}。',
  },
  'result-outside-range': {
    en: 'The predictions begin at {start} and lie outside the data set ({from} to {to}). Give start and step in Unix seconds.',
    zh: '预测从 {start} 开始，不在数据集的范围（{from} 至 {to}）内。start 和 step 的单位应为 Unix 秒。',
  },
  'score-no-faults': {
    en: 'The data set has no faults, so there are no cases to score.',
    zh: '数据集中没有故障，因此没有可评分的案例。',
  },
  'score-range-too-long': {
    en: 'The data set spans {days} days, and the limit is {most}. Choose a shorter range.',
    zh: '数据集跨越 {days} 天，上限为 {most} 天。请选择更短的范围。',
  },
  'algorithm-untrained': {
    en: '{name} has no model that this release can use. Train it first.',
    zh: '{name} 没有当前版本可用的模型。请先训练。',
  },
  'algorithm-no-examples': {
    en: 'The training range has no fault with telemetry around it. Choose a range with faults.',
    zh: '训练范围内没有带监控数据的故障。请选择包含故障的范围。',
  },
  'algorithm-no-calls': {
    en: '{name} needs to know who calls whom. Add spans, or a calls.csv with the columns caller and callee.',
    zh: '{name} 需要服务间的调用关系。请加入调用链数据，或包含 caller 和 callee 两列的 calls.csv。',
  },
  'algorithm-no-signal': {
    en: '{name} reads {signals} data, and the data set has none in its range.',
    zh: '{name} 需要 {signals} 数据，但数据集在其范围内没有此类数据。',
  },
} as const satisfies Record<string, Bilingual>;
