import { createReadStream } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Parameter } from '@contract/evaluation/parameters';
import { Failure, toFailureData } from '@contract/failure';
import type { Bilingual } from '@contract/language';
import { isScalar, parseDocument, visit, type Document } from 'yaml';
import { isObject } from '../../store/jsonShapes';
import { MIB } from '../../store/limits';
import { descriptionSchema, readParameters } from './declarations';

const CONFIG_FILE = 'config.yaml';
const MAX_CONFIG_BYTES = MIB;

/** What we read of a package's config.yaml. Its other keys are the package's own. */
export interface PackageConfig {
  blind: boolean;
  /** It wants the ground truth as AIOpsArena writes it. */
  serverLabels: boolean;
  description: Bilingual | null;
  /** Empty when it declares none. */
  parameters: Parameter[];
}

/** Keeps as text what JSON cannot hold, and `y` and `n`, which PyYAML does not take for booleans. */
function keepAsWritten(document: Document): void {
  visit(document, {
    Pair: (_, { key }) => (isScalar(key) && key.value === 'blind' ? visit.SKIP : undefined),
    Scalar(place, node) {
      const { value, source = '' } = node;
      const isText =
        value instanceof Date ||
        (typeof value === 'number' && !Number.isFinite(value)) ||
        (typeof value === 'boolean' && (place === 'key' || source.length === 1));
      if (isText) node.value = source;
    },
  });
}

function readYaml(source: string): unknown {
  // PyYAML reads version 1.1, in which `yes` is true, and lets a key repeat.
  const document = parseDocument(source, { version: '1.1', uniqueKeys: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const { line = 1, col: column = 1 } = error.linePos?.[0] ?? {};
    const [detail = ''] = error.message.split(/ at line \d|\n/, 1);
    throw new Failure('config-not-yaml', { detail, line, column });
  }
  keepAsWritten(document);
  try {
    // An alias inside its own anchor makes a loop, which this refuses.
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch (thrown) {
    const [detail = ''] = (thrown as Error).message.split('\n', 1);
    throw new Failure('config-bad-alias', { detail });
  }
}

function readFlag(settings: Record<string, unknown>, key: string): boolean {
  const { [key]: flag = false } = settings;
  if (typeof flag !== 'boolean') throw new Failure('config-not-boolean', { key });
  return flag;
}

export function parseConfig(source: string, declaresParams = true): PackageConfig {
  if (Buffer.byteLength(source) > MAX_CONFIG_BYTES) throw new Failure('config-too-large');
  const settings = readYaml(source) ?? {};
  if (!isObject(settings)) throw new Failure('config-not-mapping');
  return {
    blind: readFlag(settings, 'blind'),
    serverLabels: readFlag(settings, 'server_labels'),
    description: descriptionSchema.parse(settings.description),
    parameters: declaresParams ? readParameters(settings.params ?? settings.parameters) : [],
  };
}

async function asksForParams(packageFolder: string): Promise<boolean> {
  for (const entry of await readdir(packageFolder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !entry.name.endsWith('.py')) continue;
    if ((await readFile(join(entry.parentPath, entry.name))).includes('ARENA_PARAMS')) return true;
  }
  return false;
}

/** Reads the config.yaml of an unpacked package, which need not have one. */
export async function readConfig(packageFolder: string): Promise<PackageConfig> {
  const file = createReadStream(join(packageFolder, CONFIG_FILE), { end: MAX_CONFIG_BYTES });
  const source = await text(file).catch((error: unknown) => {
    if (['file-missing', 'file-is-folder'].includes(toFailureData(error).code)) return '';
    throw error;
  });
  try {
    return parseConfig(source);
  } catch (error) {
    // A package that never asks for its parameters may use those keys in a way of its own.
    if (await asksForParams(packageFolder)) throw error;
    return parseConfig(source, false);
  }
}
