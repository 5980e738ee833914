// SHA-256, as `sha256sum` prints it. For a text, Node's own `hash` does that.
import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export const hashJson = (value: unknown): string => hash('sha256', JSON.stringify(value));

export async function hashChunks(
  chunks: AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>,
  signal?: AbortSignal,
): Promise<string> {
  const whole = createHash('sha256');
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    whole.update(chunk);
  }
  return whole.digest('hex');
}

export const hashFile = (path: string, signal?: AbortSignal): Promise<string> =>
  hashChunks(createReadStream(path, { signal }));
