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
    en: 'Clock control needs no login, so it works only on loopback, with no further host names.',
    zh: '时钟控制无需登录，因此只能在回环地址上使用，且不能允许其他主机名。',
  },
  'sandbox-unsupported': {
    en: 'The sandbox needs Linux.',
    zh: '沙箱仅支持 Linux。',
  },
  'sandbox-missing': {
    en: 'bubblewrap is not installed. Install the package "bubblewrap".',
    zh: '未安装 bubblewrap。请安装 “bubblewrap” 软件包。',
  },
  'sandbox-blocked': {
    en: 'This system does not let bubblewrap start ({reason}).',
    zh: '系统不允许 bubblewrap 启动（{reason}）。',
  },
  'run-needs-consent': {
    en: "There is no sandbox here, so a package runs only with the consent of the lab's owner.",
    zh: '此处没有沙箱，只有实验室所有者同意后才能运行算法包。',
  },
  'interpreter-unusable': {
    en: 'The interpreter is not a working Python 3: {reason}',
    zh: '该解释器不是可用的 Python 3：{reason}',
  },
  'package-lacks': {
    en: 'The package lacks {reason}',
    zh: '算法包缺少 {reason}',
  },
  'module-missing': {
    en: 'The package needs the Python module {reason}. Choose an interpreter that has it, or list it in requirements.txt or environment.yml and have an environment built: when deploying, or with --build-environments.',
    zh: '算法包需要 Python 模块 {reason}。请选择已安装它的解释器；或将其写入 requirements.txt 或 environment.yml，并在部署时（或用 --build-environments）构建环境。',
  },
  'package-broken': {
    en: 'The package could not be loaded: {reason}',
    zh: '无法加载算法包：{reason}',
  },
  'run-raised': {
    en: 'The algorithm raised {reason}',
    zh: '算法抛出了异常：{reason}',
  },
  'run-crashed': {
    en: 'The run ended without a result ({reason}).',
    zh: '运行已结束，但没有结果（{reason}）。',
  },
  'run-timed-out': {
    en: 'The run passed its time limit of {seconds} s.',
    zh: '运行超过了 {seconds} 秒的时间限制。',
  },
  'run-out-of-memory': {
    en: 'The run passed its memory limit of {mebibytes} MiB.',
    zh: '运行超过了 {mebibytes} MiB 的内存限制。',
  },
  'run-result-too-large': {
    en: 'The result is over {mebibytes} MiB.',
    zh: '结果超过了 {mebibytes} MiB。',
  },
  'run-lab-stopped': {
    en: 'The lab stopped during the run. Run it again.',
    zh: '实验室在运行期间停止了。请重新运行。',
  },
  'run-failed': {
    en: 'It failed: {reason}',
    zh: '运行失败：{reason}',
  },
  'algorithm-built-in': {
    en: 'A built-in algorithm cannot be deleted.',
    zh: '内置算法不能删除。',
  },
  'algorithm-not-found': {
    en: 'That algorithm no longer exists.',
    zh: '该算法已不存在。',
  },
  'templates-running': {
    en: 'Nothing was deleted, because these templates have a waiting or running task: {reason}',
    zh: '以下模板有等待中或正在运行的任务，因此未删除任何模板：{reason}',
  },
  'task-running': {
    en: 'A running task cannot be deleted. Interrupt it first.',
    zh: '不能删除正在运行的任务。请先中断它。',
  },
  'dataset-empty': {
    en: 'There is no telemetry in that range.',
    zh: '该时间范围内没有监控数据。',
  },
  'dataset-name-taken': {
    en: 'A data set of that name exists already.',
    zh: '已存在同名数据集。',
  },
  'dataset-not-found': {
    en: 'That data set no longer exists.',
    zh: '该数据集已不存在。',
  },
  'dataset-not-ready': {
    en: 'The data set has not finished, or has failed.',
    zh: '数据集尚未完成，或已失败。',
  },
  'dataset-in-use': {
    en: 'A record or an unfinished task uses this data set. Delete that first.',
    zh: '有评估记录或未完成的任务正在使用该数据集。请先删除它们。',
  },
  'record-not-found': {
    en: 'That record no longer exists.',
    zh: '该评估记录已不存在。',
  },
} as const satisfies Record<string, Bilingual>;
