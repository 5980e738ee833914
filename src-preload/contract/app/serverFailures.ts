import type { Bilingual } from '../language';

const connection = {
  'bad-server-url': {
    en: 'The server address must be an http or https URL with no user name, query or fragment, such as http://arena.example:18202.',
    zh: '服务器地址必须是 http 或 https URL，且不含用户名、查询参数或片段，例如 http://arena.example:18202。',
  },
  'bad-proxy-url': {
    en: 'The proxy address must be an http or https URL.',
    zh: '代理地址必须是 http 或 https URL。',
  },
  'bad-ca-file': {
    en: '{path} holds no readable certificate.',
    zh: '{path} 中没有可读取的证书。',
  },
  'server-unreachable': {
    en: 'Cannot reach {host} ({reason}). Check the address and your network.',
    zh: '无法连接 {host}（{reason}）。请检查地址和网络。',
  },
  'proxy-failed': {
    en: 'Cannot reach {host} through the proxy {proxy} ({reason}).',
    zh: '无法通过代理 {proxy} 连接 {host}（{reason}）。',
  },
  'certificate-untrusted': {
    en: 'The certificate of {host} is not trusted ({reason}). If the server has its own certificate authority, give its CA file.',
    zh: '{host} 的证书不受信任（{reason}）。如果该服务器使用自己的证书颁发机构，请提供其 CA 文件。',
  },
  'certificate-invalid': {
    en: 'The certificate of {host} is out of date or made for another name ({reason}).',
    zh: '{host} 的证书不在有效期内，或与该主机名不符（{reason}）。',
  },
  'server-timeout': { en: '{host} did not answer in time.', zh: '{host} 响应超时。' },
  'connection-lost': {
    en: 'The connection to {host} broke before the whole answer arrived.',
    zh: '与 {host} 的连接在收到完整响应前中断。',
  },
  'outcome-unknown': {
    en: 'Outcome unknown: the request was sent but no reply came, so it may have been saved. Reload before you try again.',
    zh: '结果未知：请求已发出但未收到回复，操作可能已经生效。请先刷新再重试。',
  },
  'not-a-platform': {
    en: '{url} answers, but not as an AIOpsArena server, with or without /api.',
    zh: '{url} 有响应，但无论是否带 /api，都不是 AIOpsArena 服务器。',
  },
} as const;

const answers = {
  'server-refused': { en: 'The server refused: {reason}', zh: '服务器拒绝了请求：{reason}' },
  'server-crashed': {
    en: 'The server hit an internal error on {route}. Its own log has the details.',
    zh: '服务器处理 {route} 时发生内部错误，详情见服务器日志。',
  },
  'write-crashed': {
    en: 'The server hit an internal error on {route}, and may have saved part of the change. Reload before you try again.',
    zh: '服务器处理 {route} 时发生内部错误，部分更改可能已经保存。请先刷新再重试。',
  },
  'server-status': {
    en: 'The server, or a gateway before it, answered {route} with HTTP {status}.',
    zh: '服务器或其前置网关对 {route} 返回了 HTTP {status}。',
  },
  'server-redirected': {
    en: 'The server redirects to {target}. Redirects are not followed: use the final address.',
    zh: '服务器要求重定向到 {target}。应用不会跟随重定向，请直接使用最终地址。',
  },
  'route-missing': {
    en: 'This server has no {route}. Check its address, which may need /api added or removed.',
    zh: '该服务器没有 {route} 接口。请检查地址是否需要添加或去掉 /api。',
  },
  'wrong-method': {
    en: 'The server does not accept this request method on {route}.',
    zh: '服务器的 {route} 接口不接受该请求方法。',
  },
  'bad-answer': {
    en: 'The answer to {route} is not in the form that AIOpsArena uses.',
    zh: '{route} 的响应不符合 AIOpsArena 的格式。',
  },
  'answer-too-large': {
    en: 'The answer to {route} is over {mebibytes} MiB. Ask for less at a time.',
    zh: '{route} 的响应超过 {mebibytes} MiB，请缩小查询范围。',
  },
  'no-data': { en: 'No data found.', zh: '没有找到数据。' },
  'export-empty': {
    en: 'There is nothing to export in this time range.',
    zh: '该时间范围内没有可导出的数据。',
  },
  'download-needs-space': {
    en: 'The download needs at least {needed} MB of free disk space in {path}, which has {free} MB.',
    zh: '下载需要 {path} 至少有 {needed} MB 可用空间，目前只有 {free} MB。',
  },
  'download-damaged': {
    en: 'The download is not a whole zip file, so nothing was saved. Try again.',
    zh: '下载的内容不是完整的 zip 文件，因此未保存。请重试。',
  },
  'download-missing': { en: 'The server does not have that file.', zh: '服务器上没有该文件。' },
} as const;

const accounts = {
  'session-expired': {
    en: 'Your session has expired. Please log in again.',
    zh: '登录已过期，请重新登录。',
  },
  'session-rejected': {
    en: 'The server no longer accepts your session. Please log in again.',
    zh: '服务器不再接受当前登录状态，请重新登录。',
  },
  'api-key-malformed': {
    en: 'An API key is 40 hexadecimal characters.',
    zh: 'API 密钥应为 40 位十六进制字符。',
  },
  'api-key-missing': {
    en: 'Set ARENA_API_KEY to an API key for this server.',
    zh: '请将 ARENA_API_KEY 设置为该服务器的 API 密钥。',
  },
  'api-key-rejected': {
    en: 'The server does not know this API key.',
    zh: '服务器无法识别该 API 密钥。',
  },
  'api-key-expired': { en: 'This API key has been deactivated.', zh: '该 API 密钥已停用。' },
  'wrong-password': { en: 'The account or password is wrong.', zh: '账号或密码错误。' },
  'login-broken-email': {
    en: 'Your password is right, but a bug in the unmodified AIOpsArena server stops it from issuing a token. Log in with an API key, or ask its administrator to change User.email to user.email in both login routes.',
    zh: '密码正确，但未经修改的 AIOpsArena 服务器存在缺陷，无法签发令牌。请改用 API 密钥登录，或请管理员把两个登录接口中的 User.email 改为 user.email。',
  },
  'login-broken-jwt': {
    en: 'Your password is right, but the server runs PyJWT 2, on which its login code cannot issue a token. Log in with an API key, or ask its administrator to install PyJWT 1.7.1.',
    zh: '密码正确，但服务器使用的是 PyJWT 2，其登录代码无法签发令牌。请改用 API 密钥登录，或请管理员安装 PyJWT 1.7.1。',
  },
  'verification-failed': {
    en: 'Verification failed, please log in again.',
    zh: '验证失败，请重新登录。',
  },
  'permission-denied': {
    en: 'Your account lacks the permission for this.',
    zh: '当前账号没有执行此操作的权限。',
  },
  'too-many-attempts': {
    en: 'Too many attempts. Try again later.',
    zh: '尝试次数过多，请稍后再试。',
  },
  'email-taken': { en: 'This e-mail address is already registered.', zh: '该邮箱已被注册。' },
  'username-taken': { en: 'This username is already taken.', zh: '该用户名已被注册。' },
  'email-unknown': { en: 'This e-mail address is not registered yet.', zh: '该邮箱尚未注册。' },
  'wrong-code': {
    en: 'The verification code is wrong or has expired.',
    zh: '验证码错误或已过期。',
  },
  'mail-not-sent': { en: 'The server could not send the e-mail.', zh: '服务器未能发送邮件。' },
} as const;

const faults = {
  'fault-name-taken': {
    en: 'A fault of that name already exists.',
    zh: '已存在同名的故障。',
  },
  'inject-failed': { en: 'Injection failed: {reason}', zh: '故障注入失败：{reason}' },
  'delete-failed': { en: 'Delete failed: {reason}', zh: '删除失败：{reason}' },
  'fault-plan-broken': {
    en: 'The server cannot list planned faults while one has a bad schedule or duration. Check these saved faults and delete the bad one: {names}',
    zh: '有故障的计划或持续时间无效，导致服务器无法列出待执行的故障。请检查以下已保存的故障并删除有误的一项：{names}',
  },
} as const;

const algorithms = {
  'algorithm-exists': {
    en: 'An algorithm of that name already exists.',
    zh: '已存在同名的算法。',
  },
  'import-failed': { en: 'The algorithm was not imported: {reason}', zh: '算法导入失败：{reason}' },
  'image-build-failed': {
    en: "The algorithm's image could not be built.",
    zh: '算法镜像构建失败。',
  },
  'container-exists': {
    en: 'A container of that name already exists.',
    zh: '已存在同名的容器。',
  },
  'container-start-failed': {
    en: 'The container was created, but would not start.',
    zh: '容器已创建，但无法启动。',
  },
  'not-deployed': {
    en: 'The algorithm has no running container. Deploy it first.',
    zh: '该算法没有运行中的容器，请先部署。',
  },
  'template-not-found': { en: 'That template no longer exists.', zh: '该模板已不存在。' },
  'templates-in-use': {
    en: 'These templates have a running task and were kept: {names}. Any others were deleted.',
    zh: '以下模板有运行中的任务，未被删除：{names}。其余模板已删除。',
  },
  'task-not-found': { en: 'That task no longer exists.', zh: '该任务已不存在。' },
  'task-active': {
    en: 'The task is still waiting or running.',
    zh: '任务仍在等待或运行中。',
  },
  'task-not-started': {
    en: 'This server cannot interrupt a task that has not started.',
    zh: '该服务器无法中断尚未开始的任务。',
  },
  'task-ended': { en: 'The task has already ended.', zh: '任务已经结束。' },
} as const;

export const platformFailures = {
  ...connection,
  ...answers,
  ...accounts,
  ...faults,
  ...algorithms,
} as const satisfies Record<string, Bilingual>;
