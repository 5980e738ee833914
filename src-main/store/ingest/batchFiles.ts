import { open, rename, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';

/** Smaller texts are gathered, since each write is a round trip to another thread. */
const MIN_WRITE_BYTES = 2 ** 18;

export class BatchFile {
  bytes = 0;
  /** Made on first use, since a large file's texts are all written at once. */
  private gathered?: Buffer;
  private gatheredBytes = 0;

  constructor(
    readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  /** The text may be reused afterwards. */
  async write(text: Buffer): Promise<void> {
    this.bytes += text.length;
    if (this.gatheredBytes + text.length > MIN_WRITE_BYTES) await this.flush();
    if (text.length > MIN_WRITE_BYTES) return this.handle.writeFile(text);
    this.gathered ??= Buffer.allocUnsafe(MIN_WRITE_BYTES);
    this.gatheredBytes += text.copy(this.gathered, this.gatheredBytes);
  }

  async finish(): Promise<void> {
    await this.flush();
    // It may have held a longer text before.
    await this.handle.truncate(this.bytes);
    await this.handle.close();
  }

  abandon(): Promise<void> {
    return this.handle.close();
  }

  private async flush(): Promise<void> {
    if (!this.gathered || this.gatheredBytes === 0) return;
    await this.handle.writeFile(this.gathered.subarray(0, this.gatheredBytes));
    this.gatheredBytes = 0;
  }
}

/** The files in which strict CSV waits for DuckDB. Writing over a used one spares fresh memory. */
export class BatchFiles {
  private readonly used: string[] = [];
  private count = 0;

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {}

  /** Its path is always new. */
  async take(): Promise<BatchFile> {
    const path = join(this.folder, `${this.name}-${this.count++}.csv`);
    const used = this.used.pop();
    if (used) await rename(used, path);
    return new BatchFile(path, await open(path, used ? 'r+' : 'w'));
  }

  giveBack({ path }: BatchFile): void {
    this.used.push(path);
  }
}
