import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import keytar from 'keytar';

/** What the real keyring holds for a data folder, such as `token abc`. */
export async function keyringSecrets(home) {
  const entries = await keytar.findCredentials('Arena Workstation');
  return entries.filter(({ account }) => account.endsWith(home)).map(({ password }) => password);
}

export function filesHolding(text, folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}
