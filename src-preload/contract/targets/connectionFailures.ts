import type { Bilingual } from '../language';

const connections = {
  'api-bad-url': {
    en: 'The address must be an http or https URL with no user name or password in it. Give those under auth.',
    zh: '地址必须是 http 或 https URL，且不含用户名或密码。请在 auth 中提供它们。',
  },
  'api-bad-path': {
    en: 'A name of only dots cannot be part of a request to {address}.',
    zh: '发往 {address} 的请求中不能使用仅由点号组成的名称。',
  },
  'service-takes-no-auth': {
    en: 'A token or password cannot pass through the Kubernetes API’s proxy. Give this source a url in place of service.',
    zh: '令牌或密码无法通过 Kubernetes API 的代理传递。请为该数据源使用 url，而不是 service。',
  },
  'secret-missing': {
    en: 'The secret {name} is not set. Enter it in the target’s form, or set that variable for the command line.',
    zh: '未设置密钥 {name}。请在目标系统的表单中输入，或为命令行设置该环境变量。',
  },
  'secret-unusable': {
    en: 'The secret {name} cannot be sent in a header: it must be one line of ASCII.',
    zh: '密钥 {name} 无法放入请求头：它必须是单行 ASCII 文本。',
  },
  'client-certificate-unreadable': {
    en: 'The client certificate {path} and its key must be a matching pair in PEM, with no passphrase.',
    zh: '客户端证书 {path} 及其私钥必须是相互匹配的 PEM 文件，且没有口令。',
  },
  'client-certificate-refused': {
    en: '{host} wants a client certificate that it trusts. Check tls.certFile and tls.keyFile.',
    zh: '{host} 要求提供其信任的客户端证书。请检查 tls.certFile 和 tls.keyFile。',
  },
  'api-refused': {
    en: 'Nothing listens at {host}. Check the port, and that the server or its port-forward is running.',
    zh: '{host} 上没有服务在监听。请检查端口，并确认服务器或其端口转发正在运行。',
  },
  'api-unknown-host': {
    en: 'The name in {host} is unknown on this machine. Check its spelling and your VPN.',
    zh: '本机无法解析 {host} 中的主机名。请检查拼写和 VPN。',
  },
  'api-not-tls': {
    en: '{host} does not speak TLS. Try http:// in place of https://.',
    zh: '{host} 不支持 TLS。请尝试将 https:// 改为 http://。',
  },
  'api-not-http': {
    en: '{host} does not answer in HTTP. Check that the port is that of the HTTP API, not of gRPC.',
    zh: '{host} 的响应不是 HTTP。请确认该端口属于 HTTP API，而不是 gRPC。',
  },
  'api-unauthorized': {
    en: '{address} does not accept the credentials (HTTP 401). Check the token, or the user name and password. {reason}',
    zh: '{address} 不接受所提供的凭据（HTTP 401）。请检查令牌，或用户名和密码。{reason}',
  },
  'api-forbidden': {
    en: '{address} does not allow this (HTTP 403). Check the rights of the account. {reason}',
    zh: '{address} 不允许此操作（HTTP 403）。请检查该账号的权限。{reason}',
  },
  'api-status': {
    en: '{address} answered with HTTP {status}. {reason}',
    zh: '{address} 返回了 HTTP {status}。{reason}',
  },
  'api-wrong-kind': {
    en: '{address} answers, but not as {product} does. Check the port and the path of the URL.',
    zh: '{address} 有响应，但不是 {product} 的响应。请检查 URL 的端口和路径。',
  },
  'api-answer-too-large': {
    en: 'An answer from {address} is over {mebibytes} MiB. Ask for less at a time.',
    zh: '{address} 的某个响应超过 {mebibytes} MiB，请缩小查询范围。',
  },
} satisfies Record<string, Bilingual>;

const metrics = {
  'metrics-partial': {
    en: '{address} gave only a part of the metrics: {reason}',
    zh: '{address} 只返回了部分指标：{reason}',
  },
  'metrics-services-unlisted': {
    en: 'Series may be missing, because the cluster’s services could not be listed. {en}',
    zh: '无法列出集群中的服务，指标序列可能不完整。{zh}',
  },
  'metrics-none': {
    en: '{address} has no metrics of this target from the last hour. Check match and the namespaces, and that the services are scraped.',
    zh: '{address} 中没有该目标系统最近一小时的指标。请检查 match 和命名空间，并确认这些服务已被采集。',
  },
  'metrics-clock-off': {
    en: 'The clock of {address} is {seconds} s off this machine’s, so faults and metrics will not line up. Synchronise both clocks.',
    zh: '{address} 的时钟与本机相差 {seconds} 秒，故障与指标将无法对齐。请同步两边的时钟。',
  },
  'promql-not-numbers': {
    en: 'The query must give one number for each series, not a range, a histogram or a text.',
    zh: '查询必须为每条序列返回一个数值，而不是区间、直方图或文本。',
  },
} satisfies Record<string, Bilingual>;

const traces = {
  'traces-none': {
    en: '{address} has no traces from the last hour. Check that the services send theirs to it.',
    zh: '{address} 中没有最近一小时的调用链。请确认各服务已向其上报。',
  },
  'traces-partial': {
    en: '{address} gave only a part of the traces: {reason}',
    zh: '{address} 只返回了部分调用链：{reason}',
  },
  'traces-service-failed': {
    en: 'Traces of {service} may be missing: their search ended in HTTP {status}. {reason}',
    zh: '{service} 的调用链可能缺失：查询返回了 HTTP {status}。{reason}',
  },
  'traces-service-unknown': {
    en: '{address} knows no traces of {services}. Check the names under services.',
    zh: '{address} 中没有 {services} 的调用链。请检查 services 中的名称。',
  },
  'traces-over-limit': {
    en: 'Traces are missing: one second holds more than the {limit} that a search of {address} may give. Raise its max_result_limit, or ask for fewer services.',
    zh: '调用链不完整：一秒内的数量超过了 {address} 单次查询的上限 {limit}。请调高其 max_result_limit，或减少查询的服务。',
  },
  'traces-search-unfinished': {
    en: 'Traces may be missing: {address} did not finish a search.',
    zh: '调用链可能缺失：{address} 未完成某次查询。',
  },
  'traces-not-whole': {
    en: 'Spans are missing: {address} listed traces that it then gave only in part, or not at all.',
    zh: '部分 Span 缺失：{address} 列出的某些调用链只返回了一部分，或完全没有返回。',
  },
  'spans-unreadable': {
    en: 'Some spans from {address} were left out, as they lack an id, a time or a process.',
    zh: '{address} 的部分 Span 缺少 ID、时间或进程信息，已被略去。',
  },
} satisfies Record<string, Bilingual>;

export const connectionFailures = { ...connections, ...metrics, ...traces };
