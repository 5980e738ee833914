import { define } from './defineTemplate';
import { splitDomains, type EffectText } from './effectFields';

/** The queue and the burst of a bandwidth limit in bytes, as in Chaos Mesh's own example. */
const TOKEN_BUCKET = { limit: 20 * 1024 * 1024, buffer: 10_000 };

/** What an AIOpsArena server and the simulated shop offer. Seeded histories rely on the order. */
const PLATFORM = {
  'http-delay': define({
    category: 'http',
    type: 'http-delay',
    name: { en: 'HTTP delay', zh: 'HTTP 延迟' },
    color: '#009e73',
    fields: ['delay'],
    spec: ({ delay }, { requests }) => ({ ...requests, delay }),
  }),
  'http-abort': define({
    category: 'http',
    type: 'http-abort',
    name: { en: 'HTTP abort', zh: 'HTTP 中断' },
    color: '#8f7ee6',
    fields: [],
    spec: (_, { requests }) => ({ ...requests, abort: true }),
  }),
  'network-delay': define({
    category: 'network',
    type: 'delay',
    name: { en: 'Network delay', zh: '网络延迟' },
    color: '#1f83c4',
    fields: ['latency', 'jitter', 'correlation'],
    spec: ({ latency, jitter, correlation }, { link }) => ({
      action: 'delay',
      delay: { latency, jitter, correlation: `${correlation}` },
      ...link('to'),
    }),
  }),
  'network-loss': define({
    category: 'network',
    type: 'loss',
    name: { en: 'Packet loss', zh: '网络丢包' },
    color: '#56b4e9',
    fields: ['loss', 'correlation'],
    spec: ({ loss, correlation }, { link }) => ({
      action: 'loss',
      loss: { loss: `${loss}`, correlation: `${correlation}` },
      ...link('to'),
    }),
  }),
  cpu: define({
    category: 'stress',
    type: 'cpu',
    name: { en: 'CPU', zh: 'CPU' },
    color: '#e69f00',
    fields: ['workers', 'load'],
    spec: ({ workers, load }, { mainContainer }) => ({
      stressors: { cpu: { workers, load } },
      ...mainContainer,
    }),
  }),
  memory: define({
    category: 'stress',
    type: 'memory',
    name: { en: 'Memory', zh: '内存' },
    color: '#cc79a7',
    fields: ['workers', 'size'],
    spec: ({ workers, size }, { mainContainer }) => ({
      stressors: { memory: { workers, size } },
      ...mainContainer,
    }),
  }),
  pod: define({
    category: 'pod',
    type: 'pod-failure',
    name: { en: 'Pod failure', zh: 'Pod 故障' },
    color: '#d55e00',
    fields: [],
    spec: () => ({ action: 'pod-failure' }),
  }),
};

const CHAOS_MESH = {
  ...PLATFORM,
  'pod-kill': define({
    category: 'pod',
    type: 'pod-kill',
    name: { en: 'Pod kill', zh: '终止 Pod' },
    color: '#cc3311',
    fields: [],
    isOneShot: true,
    spec: () => ({ action: 'pod-kill' }),
  }),
  'container-kill': define({
    category: 'pod',
    type: 'container-kill',
    name: { en: 'Container kill', zh: '终止容器' },
    color: '#ee6677',
    fields: ['container'],
    isOneShot: true,
    spec: ({ container }) => ({ action: 'container-kill', containerNames: [container] }),
  }),
  'network-partition': define({
    category: 'network',
    type: 'partition',
    name: { en: 'Network partition', zh: '网络分区' },
    color: '#5b63c9',
    fields: [],
    spec: (_, { link }) => ({ action: 'partition', ...link('both') }),
  }),
  'network-bandwidth': define({
    category: 'network',
    type: 'bandwidth',
    name: { en: 'Bandwidth limit', zh: '带宽限制' },
    color: '#44aa99',
    fields: ['rate'],
    spec: ({ rate }, { link }) => ({
      action: 'bandwidth',
      bandwidth: { rate, ...TOKEN_BUCKET },
      ...link('to'),
    }),
  }),
  'dns-error': define({
    category: 'dns',
    type: 'dns-error',
    name: { en: 'DNS error', zh: 'DNS 错误' },
    color: '#7f9c33',
    fields: ['domains'],
    spec: ({ domains }, { mainContainer }) => {
      const patterns = splitDomains(domains);
      return { action: 'error', ...(patterns.length > 0 && { patterns }), ...mainContainer };
    },
  }),
  'io-delay': define({
    category: 'io',
    type: 'io-delay',
    name: { en: 'Disk delay', zh: '磁盘延迟' },
    color: '#a87858',
    fields: ['volume', 'delay', 'percent'],
    spec: ({ volume, delay, percent }, { mainContainer }) => ({
      action: 'latency',
      delay,
      volumePath: volume,
      percent,
      ...mainContainer,
    }),
  }),
  'io-error': define({
    category: 'io',
    type: 'io-error',
    name: { en: 'Disk error', zh: '磁盘错误' },
    color: '#aa4499',
    fields: ['volume', 'errno', 'percent'],
    spec: ({ volume, errno, percent }, { mainContainer }) => ({
      action: 'fault',
      errno,
      volumePath: volume,
      percent,
      ...mainContainer,
    }),
  }),
  'clock-skew': define({
    category: 'time',
    type: 'clock-skew',
    name: { en: 'Clock skew', zh: '时钟偏移' },
    color: '#c4b622',
    fields: ['offset'],
    spec: ({ offset }, { mainContainer }) => ({ timeOffset: offset, ...mainContainer }),
  }),
};

export const TEMPLATES = {
  ...CHAOS_MESH,
  /** One of a target's own commands, whose name is its type in ground truth. */
  command: { category: 'command', type: 'command', fields: [] },
} as const;

export type PlatformTemplate = keyof typeof PLATFORM;
export type ChaosMeshTemplate = keyof typeof CHAOS_MESH;
export type Template = keyof typeof TEMPLATES;
export type FaultCategory = (typeof TEMPLATES)[Template]['category'];
export type FaultType = (typeof TEMPLATES)[ChaosMeshTemplate]['type'];

const namesOf = <Name extends string>(table: Record<Name, unknown>): [Name, ...Name[]] =>
  Object.keys(table) as [Name, ...Name[]];

export const PLATFORM_TEMPLATES = namesOf(PLATFORM);
export const CHAOS_MESH_TEMPLATES = namesOf(CHAOS_MESH);
export const ALL_TEMPLATES = namesOf(TEMPLATES);

export const isPlatformTemplate = (name: string): name is PlatformTemplate =>
  Object.hasOwn(PLATFORM, name);

export const isOneShot = (template: Template): boolean => 'isOneShot' in TEMPLATES[template];

export const hasFarEnd = (template: Template): boolean =>
  TEMPLATES[template].category === 'network';

export const fieldsOf = (template: Template): readonly EffectText[] => TEMPLATES[template].fields;

/** The template whose faults have this type in ground truth. */
export const findByType = (type: string): (typeof CHAOS_MESH)[ChaosMeshTemplate] | undefined =>
  Object.values(CHAOS_MESH).find((definition) => definition.type === type);

/** What a user chooses: a template, or one command. A command may share a template's name. */
export type FaultKind = ChaosMeshTemplate | `command:${string}`;

/** An effect or a form. `command` counts only for the template of that name. */
export interface KindFields {
  template: Template;
  command?: string;
}

export const kindOf = ({ template, command = '' }: KindFields): FaultKind =>
  template === 'command' ? `command:${command}` : template;

export const splitKind = (kind: FaultKind): Required<KindFields> =>
  kind.startsWith('command:')
    ? { template: 'command', command: kind.slice('command:'.length) }
    : { template: kind as ChaosMeshTemplate, command: '' };

/** As typed after `--template`. */
export const nameOfKind = (kind: FaultKind): string => splitKind(kind).command || kind;

/** A fault's type in ground truth. */
export const faultTypeOf = ({ template, command }: KindFields): string =>
  template === 'command' && command ? command : TEMPLATES[template].type;

export const typeOfKind = (kind: FaultKind): string => faultTypeOf(splitKind(kind));
