import { open, rename, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';

/** Smaller texts are gathered, since each write is a round trip to another thread. */
const MIN_WRITE_BYTES = 2 ** 18;

export class BatchFile {
  bytes = 0;
  private readonly gathered: Buffer[] = [];
  private writtenBytes = 0;

  constructor(
    readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  /** The text may be reused afterwards. */
  async write(text: Buffer): Promise<void> {
    this.bytes += text.length;
    const isDue = this.bytes - this.writtenBytes >= MIN_WRITE_BYTES;
    this.gathered.push(isDue ? text : Buffer.from(text));
    if (isDue) await this.flush();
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
    const texts = this.gathered.splice(0);
    this.writtenBytes = this.bytes;
    await this.handle.writeFile(texts.length === 1 ? (texts[0] as Buffer) : Buffer.concat(texts));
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
