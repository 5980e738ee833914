import type { Bilingual } from '../language';

export const studyFailures = {
  'not-a-study': {
    en: '{file} is not a study file. One starts with "version: 1" and a type.',
    zh: '{file} 不是研究文件。此类文件以“version: 1”和类型（type）开头。',
  },
  'study-member-failed': {
    en: '{file}, line {line}, {member}: {en}',
    zh: '{file} 第 {line} 行，{member}：{zh}',
  },
  'study-algorithm-unclear': {
    en: 'An algorithm needs either builtin or package, and not both.',
    zh: '每个算法必须填写 builtin 或 package，且只能填写其一。',
  },
  'study-built-in-unknown': {
    en: 'No built-in algorithm of the type {type} is called {name}. Choose from {known}.',
    zh: '类型 {type} 没有名为 {name} 的内置算法。可选：{known}。',
  },
  'study-packages-only': {
    en: 'This is for packages, and {name} is a built-in algorithm.',
    zh: '该字段仅适用于算法包，而 {name} 是内置算法。',
  },
  'study-repeat': {
    en: 'This repeats an earlier entry of the list. Remove it.',
    zh: '该项与列表中前面的一项重复，请删除。',
  },
  'study-name-taken': {
    en: 'An earlier entry is called {name} too. Give one of them another name.',
    zh: '前面已有名为 {name} 的一项。请为其中之一另取名称（name）。',
  },
  'study-param-twice': {
    en: 'The parameter {name} is in both params and sweep. Keep one.',
    zh: '参数 {name} 同时出现在 params 和 sweep 中，请只保留一处。',
  },
  'study-too-large': {
    en: 'The study has {runs} runs (data sets × settings × seeds: {datasets} × {settings} × {seeds}), and the limit is {max}. Sweep fewer values, or split the study.',
    zh: '该研究共有 {runs} 次运行（数据集 × 参数组合 × 种子：{datasets} × {settings} × {seeds}），上限为 {max}。请减少扫描的取值，或拆分研究。',
  },
  'study-needs-training': {
    en: '{name} is trained before it is tested, and {dataset} has no training data. Name some with "train: PATH".',
    zh: '{name} 需要先训练再测试，但 {dataset} 没有训练数据。请用“train: 路径”指定。',
  },
  'study-training-failed': {
    en: 'Training on {name} failed. {en}',
    zh: '在 {name} 上训练失败。{zh}',
  },
  'study-no-labels': {
    en: '{name} has no labelled fault within its telemetry, so nothing can be scored on it.',
    zh: '{name} 的监控数据范围内没有带标签的故障，因此无法评分。',
  },
  'study-package-too-large': {
    en: 'The package holds over {max} GiB. List what it does not need under ignore.',
    zh: '算法包超过 {max} GiB。请在 ignore 中列出不需要的文件。',
  },
  'study-needs-consent': {
    en: 'There is no sandbox here, so {name} could do all that you can. Install bubblewrap, or consent with --allow-unconfined.',
    zh: '此处没有沙箱，{name} 将拥有你的全部权限。请安装 bubblewrap，或同意在无沙箱时运行（--allow-unconfined）。',
  },
  'study-out-is-file': {
    en: '{path} is a file. Choose a folder for the results.',
    zh: '{path} 是一个文件。请为结果选择一个文件夹。',
  },
  'study-out-taken': {
    en: '{path} holds a {name} that no study wrote, and a study needs that name. Choose another folder.',
    zh: '{path} 中已有并非研究写入的 {name}，而研究需要使用该名称。请选择其他文件夹。',
  },
  'study-out-in-data': {
    en: 'The results would lie inside {path}, and be read as data. Choose a folder outside it.',
    zh: '结果将位于 {path} 之内，并被当作数据读取。请选择其外的文件夹。',
  },
  'study-cache-damaged': {
    en: '{path} is damaged. Delete it, and run the study again.',
    zh: '{path} 已损坏。请将其删除后重新运行研究。',
  },
  'study-no-results': {
    en: '{path} holds no results of a study. After shards, run the study once more without --shard.',
    zh: '{path} 中没有研究结果。分片运行之后，请不带 --shard 再运行一次。',
  },
  'bundle-needs-run': {
    en: '{path} lacks the study and code behind its results. Run the study again first.',
    zh: '{path} 中缺少产生这些结果的研究文件和代码。请先重新运行研究。',
  },
  'bundle-data-changed': {
    en: '{name} has changed since the study ran. Run the study again first.',
    zh: '{name} 在研究运行之后已被修改。请先重新运行研究。',
  },
  'bundle-replaces-input': {
    en: '{path} is part of what the study reads. Save the bundle elsewhere.',
    zh: '{path} 属于研究的输入。请将复现包保存到其他位置。',
  },
  'not-a-bundle': {
    en: '{file} is not the bundle of a study. Make one with arena bundle.',
    zh: '{file} 不是研究的复现包。请用 arena bundle 生成。',
  },
  'bundle-reaches-out': {
    en: 'The study in {file} names a file or program outside the bundle, so it is not run.',
    zh: '{file} 中的研究引用了复现包之外的文件或程序，因此不予运行。',
  },
  'bundle-lacks-data': {
    en: 'The bundle was made without its data. Put {name} beside it, or say where it is with --data.',
    zh: '该复现包不含数据。请将 {name} 放在它旁边，或用 --data 指明位置。',
  },
} as const satisfies Record<string, Bilingual>;
