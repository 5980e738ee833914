/**
 * Collects the bytes of an answer. A caller that reads many large answers in turn keeps one, since
 * getting fresh memory for each takes longer than receiving it.
 */
export class ReceiveBuffer {
  #memory = Buffer.alloc(0);
  #length = 0;

  /** Valid until the next answer is received. */
  get bytes(): Buffer {
    return this.#memory.subarray(0, this.#length);
  }

  clear(): void {
    this.#length = 0;
  }

  /** Uses up the chunk, and gives the length so far. */
  take(chunk: Buffer): number {
    const needed = this.#length + chunk.length;
    if (needed > this.#memory.length) {
      const { bytes } = this;
      bytes.copy((this.#memory = Buffer.allocUnsafe(2 * needed)));
    }
    this.#length += chunk.copy(this.#memory, this.#length);
    // Freed at once, its memory serves the next chunk. The garbage collector would return it to the
    // system, which doubles the cost of receiving.
    const { buffer } = chunk;
    if (buffer instanceof ArrayBuffer && buffer.byteLength === chunk.length) buffer.transfer(0);
    return this.#length;
  }
}
