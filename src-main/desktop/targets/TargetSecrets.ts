import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Failure } from '@contract/failure';
import { clusterOf, connectionsOf, secretNames } from '@contract/targets/target';
import { secretNamesOf } from '@contract/targets/connection';
import { z } from 'zod';
import { readContext } from '../../backends/kubernetes/kubeconfig';
import type { TargetFile } from '../../backends/target/targetFile';
import { hashJson } from '../../storage/hashes';
import type { Keychain } from '../session/Keychain';

/** A value is kept with the digests of the addresses for which it was typed. */
const storedSchema = z.object({ value: z.string(), addresses: z.array(z.string()) });

export interface FoundSecrets {
  values: Record<string, string>;
  /** Why each of the others has no value. */
  lacking: Map<string, Failure>;
}

const entryName = (id: string, variable: string): string => `${variable} of target ${id}`;

/** Whoever holds a trusted authority can pose as any address, so its content counts. */
const readAuthority = async (folder: string, path?: string | null): Promise<string | undefined> =>
  path ? readFile(resolve(folder, path), 'utf8').catch(() => path) : undefined;

/** Where the file sends a variable's value, through what, and whom it trusts on the way. */
async function addressesOf({ path, target }: TargetFile, variable: string): Promise<string[]> {
  const cluster = clusterOf(target);
  const folder = dirname(path);
  const context = cluster && (await readContext(cluster, folder).catch(() => undefined));
  const api = context?.cluster;
  const clusterTrust = [
    await readAuthority(folder, api?.['certificate-authority']),
    api?.['certificate-authority-data'],
    api?.['insecure-skip-tls-verify'],
  ];
  return Promise.all(
    connectionsOf(target)
      .filter(({ connection }) => secretNamesOf(connection).includes(variable))
      .map(async ({ connection: { url, service, proxy, tls } }) => {
        const way = service && [service, api?.server, api?.['proxy-url']];
        const trust = service ? clusterTrust : [await readAuthority(folder, tls?.caFile)];
        return hashJson([url && new URL(url).href, proxy, way, ...trust.filter(Boolean)]);
      }),
  );
}

/** The values of the variables that target files name. */
export class TargetSecrets {
  constructor(private readonly keychain: Pick<Keychain, 'getText' | 'setText' | 'delete'>) {}

  /** What was just typed comes first. A target that is not saved yet has no id. */
  async find(
    id: string | null,
    file: TargetFile,
    typed: Record<string, string> = {},
  ): Promise<FoundSecrets> {
    const values = new Map<string, string>();
    const lacking = new Map<string, Failure>();
    const fresh = new Map(Object.entries(typed));
    for (const variable of secretNames(file.target)) {
      const found = fresh.get(variable) ?? (await this.findSaved(id, file, variable));
      if (typeof found === 'string') values.set(variable, found);
      else lacking.set(variable, found);
    }
    return { values: Object.fromEntries(values), lacking };
  }

  async require(...input: Parameters<TargetSecrets['find']>): Promise<Record<string, string>> {
    const { values, lacking } = await this.find(...input);
    const [first] = lacking.values();
    if (first) throw first;
    return values;
  }

  async save(id: string, file: TargetFile, values: Record<string, string>): Promise<void> {
    for (const [variable, value] of Object.entries(values)) {
      const addresses = await addressesOf(file, variable);
      await this.keychain.setText(entryName(id, variable), JSON.stringify({ value, addresses }));
    }
  }

  async delete(id: string, variables: string[]): Promise<void> {
    for (const variable of variables) await this.keychain.delete(entryName(id, variable));
  }

  private async findSaved(
    id: string | null,
    file: TargetFile,
    variable: string,
  ): Promise<string | Failure> {
    const entry = id === null ? null : await this.keychain.getText(entryName(id, variable));
    const stored = entry && readStored(entry.text);
    if (!stored) return new Failure('target-secret-missing', { variable });
    const addresses = await addressesOf(file, variable);
    return addresses.every((address) => stored.addresses.includes(address))
      ? stored.value
      : new Failure('target-secret-moved', { variable });
  }
}

function readStored(text: string): z.infer<typeof storedSchema> | null {
  try {
    return storedSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the secret.
    return null;
  }
}
