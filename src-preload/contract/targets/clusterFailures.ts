import type { Bilingual } from '../language';

const kubeconfigs = {
  'kubeconfig-missing': {
    en: 'There is no kubeconfig at {path}. Name one with the member kubeconfig.',
    zh: '{path} 处没有 kubeconfig。请用 kubeconfig 字段指定一个。',
  },
  'kubeconfig-invalid': {
    en: '{path} is not a valid kubeconfig. Check it at {place}.',
    zh: '{path} 不是有效的 kubeconfig，请检查 {place} 处。',
  },
  'kubeconfig-no-context': {
    en: 'The kubeconfig has no current context. Set context to one of: {contexts}.',
    zh: 'kubeconfig 没有当前上下文。请将 context 设为以下之一：{contexts}。',
  },
  'kubeconfig-unknown-context': {
    en: 'The kubeconfig has no context {context}. It has: {contexts}.',
    zh: 'kubeconfig 中没有上下文 {context}。现有：{contexts}。',
  },
  'kubeconfig-incomplete': {
    en: 'The context {context} names {name}, which the kubeconfig does not define.',
    zh: '上下文 {context} 引用了 {name}，但 kubeconfig 中没有它的定义。',
  },
  'kubeconfig-bad-address': {
    en: 'In the context {context}, server must be an http or https URL with no password in it, and proxy-url an http, https or socks5 URL.',
    zh: '上下文 {context} 的 server 必须是不含密码的 http 或 https 地址，proxy-url 必须是 http、https 或 socks5 地址。',
  },
  'kubeconfig-unsupported': {
    en: 'The context {context} logs in with {method}, which is not supported. Use a token, a client certificate, or an exec plugin that asks nothing.',
    zh: '上下文 {context} 使用 {method} 登录，暂不支持。请改用令牌、客户端证书或无需交互的 exec 插件。',
  },
  'kubeconfig-bad-credentials': {
    en: 'The credentials of the context {context} cannot be used. Check its token, certificate and key with kubectl.',
    zh: '上下文 {context} 的凭据无法使用。请用 kubectl 检查其令牌、证书和密钥。',
  },
  'kubeconfig-command-changed': {
    en: 'The kubeconfig now runs {program} in a way that you have not approved. Open the target again and review it.',
    zh: 'kubeconfig 现在要以未经你确认的方式运行 {program}。请重新打开该目标系统并确认。',
  },
  'kubeconfig-command-missing': {
    en: 'The kubeconfig logs in with {program}, which cannot be started. Install it, or give its full path in the kubeconfig.',
    zh: 'kubeconfig 通过 {program} 登录，但该程序无法启动。请安装它，或在 kubeconfig 中写明完整路径。',
  },
  'kubeconfig-command-failed': {
    en: '{program} gave no credentials for the cluster. Run kubectl with this context in a terminal, to log in or to see why.',
    zh: '{program} 没有给出集群凭据。请在终端中用该上下文运行 kubectl，以登录或查看原因。',
  },
} satisfies Record<string, Bilingual>;

const clusters = {
  'cluster-unauthorized': {
    en: 'The cluster at {address} does not accept the credentials of the kubeconfig. Log in again, or renew its token.',
    zh: '集群 {address} 不接受 kubeconfig 中的凭据。请重新登录或更新令牌。',
  },
  'cluster-rights-missing': {
    en: 'The account lacks these rights in the namespace {namespace}: {rights}. Ask for the role in resources/kubernetes/rbac.yaml.',
    zh: '该账号在命名空间 {namespace} 中缺少以下权限：{rights}。请申请 resources/kubernetes/rbac.yaml 中的角色。',
  },
  'cluster-no-services': {
    en: 'No running pod in {namespaces} has the label app.kubernetes.io/name or app. Check the namespace and the context.',
    zh: '{namespaces} 中没有带 app.kubernetes.io/name 或 app 标签且在运行的 Pod。请检查命名空间和上下文。',
  },
  'cluster-unlabelled-pods': {
    en: 'Pods in {namespace} without the label app.kubernetes.io/name or app belong to no service: {count}, such as {pod}.',
    zh: '{namespace} 中有 {count} 个 Pod（如 {pod}）没有 app.kubernetes.io/name 或 app 标签，不属于任何服务。',
  },
  'cluster-bad-service': {
    en: '{service} is not a Service that can be reached. Check its namespace, name, port and path.',
    zh: '{service} 不是可访问的 Service。请检查其命名空间、名称、端口和路径。',
  },
  'cluster-search-limited': {
    en: 'The account may not list the Services of the whole cluster. Namespaces searched: {namespaces}. Enter a source elsewhere by hand.',
    zh: '该账号无权列出整个集群的 Service。已搜索的命名空间：{namespaces}。其他位置的数据源请手动填写。',
  },
  'cluster-proxy-denied': {
    en: 'The account may not reach {service} through the cluster. Ask for get and create on services/proxy in {namespace}, or give a URL.',
    zh: '该账号无权经由集群访问 {service}。请申请 {namespace} 中 services/proxy 的 get 和 create 权限，或直接填写地址。',
  },
} satisfies Record<string, Bilingual>;

const chaosMesh = {
  'chaos-mesh-absent': {
    en: 'Chaos Mesh is not installed in the cluster at {address}. Install it, or check the context.',
    zh: '集群 {address} 中没有安装 Chaos Mesh。请安装，或检查上下文。',
  },
  'chaos-kinds-absent': {
    en: 'The cluster’s Chaos Mesh has no {kinds}, so such faults are not offered.',
    zh: '该集群的 Chaos Mesh 没有 {kinds}，因此不提供此类故障。',
  },
  'chaos-unknown-service': {
    en: 'No running pod of {service} is in {namespaces}. Faults go only into those namespaces.',
    zh: '{namespaces} 中没有 {service} 正在运行的 Pod。故障只能注入这些命名空间。',
  },
  'chaos-unknown-pods': {
    en: 'These are not running pods of {service}: {pods}. Choose its pods again.',
    zh: '以下不是 {service} 正在运行的 Pod：{pods}。请重新选择。',
  },
  'chaos-unfit': {
    en: 'Chaos Mesh cannot put {template} into {service} as given. Check its {field}.',
    zh: 'Chaos Mesh 无法按当前设置向 {service} 注入 {template}。请检查 {field}。',
  },
  'chaos-refused': {
    en: 'The cluster refused the fault: {detail}',
    zh: '集群拒绝了该故障：{detail}',
  },
  'chaos-bad-record': {
    en: 'The record of this fault is damaged, so nothing was touched.',
    zh: '该故障的记录已损坏，因此未做任何操作。',
  },
  'chaos-out-of-reach': {
    en: 'The fault {object} was put into the namespace {namespace} at {address}, which the target no longer names. Name it again, or delete the object with kubectl.',
    zh: '故障 {object} 注入在 {address} 的命名空间 {namespace} 中，而目标系统已不再包含它。请恢复该设置，或用 kubectl 删除该对象。',
  },
  'chaos-stuck': {
    en: 'Chaos Mesh has not confirmed the end of the fault, which may still act. Check its controller and daemons, and see: kubectl describe -n {namespace} {object}. {detail}',
    zh: 'Chaos Mesh 尚未确认故障已结束，故障可能仍在生效。请检查其控制器和守护进程，并查看：kubectl describe -n {namespace} {object}。{detail}',
  },
} satisfies Record<string, Bilingual>;

export const clusterFailures = { ...kubeconfigs, ...clusters, ...chaosMesh };
