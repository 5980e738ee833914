// Finds a context as kubectl does. It runs nothing, so the app can show a plugin before it is used.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { Failure, toResult, unwrap } from '@contract/failure';
import type { KubeconfigRef, KubeconfigSummary } from '@contract/targets/kubernetes';
import { z } from 'zod';
import { listSchema } from '../../store/jsonShapes';
import { URL_CREDENTIALS } from '../http/redact';

const text = z.string().nullish();

const clusterSchema = z.object({
  server: z.string().default(''),
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': text,
  'proxy-url': text,
});

// Only these members reach the library, which knows further ways to run a program.
const userSchema = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  exec: z
    .object({
      apiVersion: text,
      command: z.string().min(1),
      args: listSchema(z.string()),
      env: listSchema(z.object({ name: z.string(), value: z.string() })),
      interactiveMode: text,
      provideClusterInfo: z.boolean().nullish(),
    })
    .nullish(),
  'auth-provider': z
    .object({
      name: z.string(),
      config: z
        .object({
          'id-token': text,
          'refresh-token': text,
          'client-id': text,
          'client-secret': text,
          'idp-issuer-url': text,
        })
        .nullish(),
    })
    .nullish(),
});

const name = z.coerce.string();
const fileSchema = z.object({
  'current-context': name.nullish(),
  clusters: listSchema(z.object({ name, cluster: clusterSchema })),
  users: listSchema(
    z.object({ name, user: userSchema.nullish().transform((user): User => user ?? {}) }),
  ),
  contexts: listSchema(
    z.object({
      name,
      context: z.object({ cluster: name, user: name.nullish(), namespace: name.nullish() }),
    }),
  ),
});
type Kubeconfig = z.infer<typeof fileSchema>;
type User = z.infer<typeof userSchema>;

/** One context, with absolute paths. It holds secrets. */
export interface KubeContext {
  name: string;
  cluster: z.infer<typeof clusterSchema>;
  user: User;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** The account of the pod in which this process runs. */
function podKubeconfig(): Kubeconfig | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  const tokenFile = `${SERVICE_ACCOUNT}/token`;
  if (!host || !existsSync(tokenFile)) return null;
  const name = 'in-cluster';
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    'current-context': name,
    clusters: [{ name, cluster: { server, 'certificate-authority': `${SERVICE_ACCOUNT}/ca.crt` } }],
    users: [{ name, user: { tokenFile } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
}

async function parseKubeconfig(content: string, path: string): Promise<Kubeconfig> {
  // On demand, since the app loads this file at its launch.
  const { parse, YAMLError } = await import('yaml');
  try {
    return fileSchema.parse(parse(content, { logLevel: 'error' }) ?? {});
  } catch (error) {
    // The parser's own message quotes the file, secrets included.
    const member = error instanceof z.ZodError ? error.issues[0]?.path.join('.') : '';
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    const place = member || `${basename(path)}:${line ?? 1}`;
    throw new Failure('kubeconfig-invalid', { path, place });
  }
}

async function readOne(path: string): Promise<Kubeconfig> {
  const file = await parseKubeconfig(unwrap(await toResult(() => readFile(path, 'utf8'))), path);
  const beside = (relative: string): string => resolve(dirname(path), relative);
  for (const { cluster } of file.clusters) {
    cluster['certificate-authority'] &&= beside(cluster['certificate-authority']);
  }
  for (const { user } of file.users) {
    for (const member of ['tokenFile', 'client-certificate', 'client-key'] as const) {
      user[member] &&= beside(user[member]);
    }
    // A bare name is looked up in PATH.
    if (user.exec && basename(user.exec.command) !== user.exec.command) {
      user.exec.command = beside(user.exec.command);
    }
  }
  return file;
}

function candidatePaths(kubeconfig: string | undefined, folder: string): string[] {
  if (kubeconfig) return [resolve(folder, kubeconfig.replace(/^~(?=[/\\])/, homedir))];
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
}

/** Of several files, the first to define a name wins. */
async function readMerged(kubeconfig: string | undefined, folder: string): Promise<Kubeconfig> {
  const paths = candidatePaths(kubeconfig, folder);
  const files = await Promise.all(paths.filter((path) => existsSync(path)).map(readOne));
  if (files.length === 0) {
    const own = kubeconfig ? null : podKubeconfig();
    if (own) return own;
    throw new Failure('kubeconfig-missing', { path: paths.join(delimiter) });
  }
  return {
    'current-context': files.map((file) => file['current-context']).find(Boolean),
    clusters: files.flatMap(({ clusters }) => clusters),
    users: files.flatMap(({ users }) => users),
    contexts: files.flatMap(({ contexts }) => contexts),
  };
}

const named = <T extends { name: string }>(entries: T[], wanted: unknown): T | undefined =>
  entries.find((entry) => entry.name === wanted);

const SECRET_NAME =
  /^[\w-]*(secret|pass(word|wd|phrase)|token|(access|api|secret|private)[-_]?key)$/i;
/** A path, or code for a shell. The user must see such an argument, whatever its name. */
const RUNNABLE = /^(\.{0,2}|~)[/\\]|^[a-z]:[/\\]|[\s;&|<>()`]|\$[{[]/i;

/** A shell runs this even from some variables, such as `BASH_ENV`. */
const SUBSTITUTION = /\$\(|`/;
/** A proxy's address may leave out its scheme. */
const LEADING_CREDENTIALS = /^[^\s/]*@/;

function variableWithoutSecret(name: string, value: string): string {
  if (SECRET_NAME.test(name)) return '[secret]';
  const hide = (found: string): string => (SUBSTITUTION.test(found) ? found : '[secret]@');
  const shown = value.replace(URL_CREDENTIALS, hide);
  return /proxy$/i.test(name) ? shown.replace(LEADING_CREDENTIALS, hide) : shown;
}

function withoutSecret(word: string, before = ''): string {
  const hides = (key: string, value: string): boolean =>
    SECRET_NAME.test(key) && !RUNNABLE.test(value);
  if (before.startsWith('--') && !word.startsWith('-') && hides(before, word)) return '[secret]';
  const [, key = '', value = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (hides(key, value)) return `${key}=[secret]`;
  return word.replace(URL_CREDENTIALS, (found) => (RUNNABLE.test(found) ? found : '[secret]@'));
}

/** The plugin's command line, as the user is shown it. */
export const commandOf = ({ exec }: User): string[] | null =>
  exec
    ? [
        ...exec.env.map(({ name, value }) => `${name}=${variableWithoutSecret(name, value)}`),
        exec.command,
        ...exec.args.map((word, at) => withoutSecret(word, exec.args[at - 1])),
      ]
    : null;

export async function readContext(ref: KubeconfigRef, folder: string): Promise<KubeContext> {
  const file = await readMerged(ref.kubeconfig, folder);
  const name = ref.context ?? file['current-context'];
  const contexts = [...new Set(file.contexts.map((entry) => entry.name))].join(', ') || '-';
  if (!name) throw new Failure('kubeconfig-no-context', { contexts });
  const context = named(file.contexts, name)?.context;
  if (!context) throw new Failure('kubeconfig-unknown-context', { context: name, contexts });
  const cluster = named(file.clusters, context.cluster)?.cluster;
  const user = context.user ? named(file.users, context.user)?.user : {};
  if (cluster && user) return { name, cluster, user };
  const missing = cluster ? String(context.user) : context.cluster;
  throw new Failure('kubeconfig-incomplete', { context: name, name: missing });
}

export const credentialCommand = async (
  ref: KubeconfigRef,
  folder: string,
): Promise<string[] | null> => commandOf((await readContext(ref, folder)).user);

export async function readKubeconfig(
  kubeconfig: string | undefined,
  folder: string,
): Promise<KubeconfigSummary> {
  const file = await readMerged(kubeconfig, folder);
  const contexts = file.contexts
    .filter((entry) => named(file.contexts, entry.name) === entry)
    .map(({ name, context }) => ({
      name,
      server: named(file.clusters, context.cluster)?.cluster.server.replace(/\/\/.*@/, '//') ?? '',
      namespace: context.namespace || null,
      command: commandOf(named(file.users, context.user)?.user ?? {}),
    }));
  return { currentContext: file['current-context'] || null, contexts };
}
