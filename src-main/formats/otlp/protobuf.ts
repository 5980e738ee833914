import { Failure } from '@contract/failure';
import { zstdDecompressSync } from 'node:zlib';
import { LIMITS, MIB } from '../../store/limits';
import type { Signal } from '../../store/model';
import { checkRatio } from '../containers/budget';
import { packingOf } from '../containers/packing';
import type { SourceFile } from '../files';
import type { Format } from '../format';
import { readJsonLine } from './jsonLine';
import { signalOfJsonStart } from './messages';
import type * as WireModule from './protobufWire';
import { OtlpReader } from './reader';

type Wire = typeof WireModule;

/** A collector's file exporter writes each message after its length, in this many bytes. */
const PREFIX_BYTES = 4;
/** In hex: a resource, which starts with its attributes or a scope. */
const MESSAGE_START = '0a([89a-f].){0,4}[0-7].(0a|12|c23e)';
const BARE = new RegExp(`^${MESSAGE_START}`);
/** The exporter may compress each message with zstd, and then frames JSON too. */
const FRAMED = new RegExp(`^0[01].{6}(${MESSAGE_START}|28b52ffd)`);
const START_BYTES = 16;
const MAX_MESSAGES_TO_TELL = 4;

/** Yields the pieces of a file, of which the last may be cut short. START_BYTES tell a size. */
async function* piecesOf(
  file: SourceFile,
  sizeOf: (start: Buffer) => number,
): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let [heldBytes, wanted] = [0, START_BYTES];
  function* split(isLast: boolean): Generator<Buffer> {
    let rest = Buffer.concat(held);
    while (rest.length >= (isLast ? 1 : START_BYTES)) {
      wanted = sizeOf(rest);
      if (wanted > LIMITS.lineBytes) {
        throw new Failure('archive-message-too-long', {
          file: file.name,
          limit: LIMITS.lineBytes / MIB,
        });
      }
      if (wanted > rest.length) break;
      yield rest.subarray(0, wanted);
      [rest, wanted] = [rest.subarray(wanted), START_BYTES];
    }
    [held, heldBytes] = [[rest], rest.length];
  }

  for await (const chunk of file.read()) {
    held.push(chunk);
    heldBytes += chunk.length;
    if (heldBytes >= wanted) yield* split(false);
  }
  yield* split(true);
  if (heldBytes > 0) yield Buffer.concat(held);
}

/** Null for damaged data, and for more than a message may hold. */
function unpack(frame: Buffer): Buffer | null {
  const message = frame.subarray(PREFIX_BYTES);
  if (packingOf(message) !== 'zstd') return message;
  try {
    return zstdDecompressSync(message, { maxOutputLength: LIMITS.lineBytes });
  } catch {
    return null;
  }
}

const frameSize = (start: Buffer): number =>
  PREFIX_BYTES + (start.length < PREFIX_BYTES ? 0 : start.readUInt32BE());

/** Reads a file's pieces. Their numbers stand in for lines in reports. */
async function read(
  wire: Wire,
  reader: OtlpReader,
  file: SourceFile,
  { isFramed, usual }: { isFramed: boolean; usual: Signal },
): Promise<void> {
  let [line, packedBytes, bytes] = [0, 0, 0];
  const reject = (signal: Signal): void =>
    reader.into.reject(signal, { code: 'broken-protobuf', line, params: { number: line } });
  const readMessage = (message: Buffer, isCut: boolean): void => {
    let end = 0;
    for (const field of wire.fieldsOf(message)) {
      if (!wire.isResource(field) || field.end > message.length) break;
      ({ end } = field);
      const signal = wire.signalOfResource(field.bytes) ?? usual;
      const resource = wire.decodeResource(signal, field.bytes);
      if (resource) reader.resource(signal, resource, line);
      else reject(signal);
    }
    if (end < message.length || isCut) reject(usual);
  };
  // A bare message is a row of resources, and each is a message too. What is none ends the file.
  const resourceSize = (start: Buffer): number => {
    const [field] = wire.fieldsOf(start);
    if (start.length < START_BYTES && !field) return START_BYTES;
    if (field && wire.isResource(field)) return field.end;
    throw new Failure('archive-bad-protobuf', { file: file.name, count: line });
  };

  for await (const piece of piecesOf(file, isFramed ? frameSize : resourceSize)) {
    line++;
    const message = isFramed ? unpack(piece) : piece;
    packedBytes += piece.length;
    bytes += message?.length ?? 0;
    checkRatio(file.name, bytes, packedBytes);
    if (!message) reject(usual);
    else if (message.toString('latin1', 0, 1) === '{')
      readJsonLine(reader, Buffer.from(message.toString().trim()), line, usual);
    else readMessage(message, isFramed && piece.length < frameSize(piece));
    // One chunk of the file may unpack to many messages.
    if (bytes > packedBytes) await reader.flush();
  }
}

/** That of the first of some messages that tells. */
function signalOf(wire: Wire, messages: Buffer[]): Signal | undefined {
  const signalsOf = (message: Buffer): IteratorObject<Signal | undefined> =>
    wire
      .fieldsOf(message)
      .filter(wire.isResource)
      .map(({ bytes }) => wire.signalOfResource(bytes));
  return messages
    .values()
    .flatMap((message) => [
      signalOfJsonStart(message.toString('latin1', 0, 64)),
      ...signalsOf(message),
    ])
    .find((signal) => signal !== undefined);
}

/** The messages in a framed file's head. The last may be cut short. */
function framedMessages(head: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let rest = head; rest.length > 0 && messages.length < MAX_MESSAGES_TO_TELL;) {
    messages.push(unpack(rest.subarray(0, frameSize(rest))) ?? Buffer.alloc(0));
    rest = rest.subarray(frameSize(rest));
  }
  return messages;
}

/** OTLP as one protobuf message, or as a collector's file exporter frames its messages. */
export const otlpProtobuf: Format = {
  name: 'otlp-protobuf',
  async recognise({ bytes }) {
    const start = bytes.toString('hex', 0, START_BYTES);
    const isFramed = FRAMED.test(start);
    if (!isFramed && !BARE.test(start)) return null;
    const wire = await import('./protobufWire');
    const told = signalOf(wire, isFramed ? framedMessages(bytes) : [bytes]);
    // The head may end within the first compressed message.
    const usual = told ?? (isFramed && frameSize(bytes) > bytes.length ? 'spans' : undefined);
    if (!usual) return null;
    return {
      confidence: told ? 'certain' : 'likely',
      signal: usual,
      mixesSignals: true,
      read: (into, source) =>
        OtlpReader.use(into, source, (reader, file) =>
          read(wire, reader, file, { isFramed, usual }),
        ),
    };
  },
};
