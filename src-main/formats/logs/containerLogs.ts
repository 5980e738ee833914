// The files in which container runtimes keep a container's output, with long lines in parts.
import { membersOf, parseJson } from '../../store/jsonShapes';
import { LIMITS } from '../../store/limits';
import type { Attributes, Time } from '../../store/model';
import type { RowSink } from '../../store/rowSink';
import { parseTime } from '../../store/times';
import type { SourceFile } from '../files';
import type { Format } from '../format';
import { forEachLine } from '../text/lines';
import { headLines, isBlank } from '../text/headLines';
import { idsAdderFor, type AddIds } from './idsInText';
import { withContent } from './lineContent';

interface Part {
  time: Time;
  text: string;
  isLast: boolean;
  attributes: Attributes & { stream: string };
}
type PartParser = (line: string) => Part | null;

const CRI = /^(\S{20,40}) (stdout|stderr) ([PF])(?::\S*)?(?: |$)/;
const DOCKER_KEYS = ['log', 'stream', 'time', 'attrs'];
const DOCKER_PART_BYTES = 16 * 1024;

function parseCri(line: string): Part | null {
  const [header, stamp = '', stream = '', tag] = CRI.exec(line) ?? [];
  if (header === undefined) return null;
  const time = parseTime(stamp);
  if (time === null) return null;
  return { time, text: line.slice(header.length), isLast: tag === 'F', attributes: { stream } };
}

function parseDocker(line: string): Part | null {
  if (!line.startsWith('{') || !line.includes('stream"')) return null;
  const entry = membersOf(parseJson(line));
  const { log, stream, time: stamp, attrs } = entry;
  if (typeof log !== 'string' || typeof stream !== 'string' || typeof stamp !== 'string')
    return null;
  const time = parseTime(stamp);
  // A shipper's record has more, and is read as any other JSON line.
  if (time === null || Object.keys(entry).some((key) => !DOCKER_KEYS.includes(key))) return null;
  const isLast = log.endsWith('\n');
  const text = isLast ? log.slice(0, log.endsWith('\r\n') ? -2 : -1) : log;
  const labels = Object.entries(attrs ?? {}).filter(([, value]) => typeof value === 'string');
  return { time, text, isLast, attributes: { ...Object.fromEntries(labels), stream } };
}

/** For a copy from which the line ends were trimmed: only a part of the full size goes on. */
function parseTrimmedDocker(line: string): Part | null {
  const part = parseDocker(line);
  if (part) part.isLast ||= Buffer.byteLength(part.text) < DOCKER_PART_BYTES;
  return part;
}

async function readParts(
  parse: PartParser,
  addIds: AddIds,
  into: RowSink,
  file: SourceFile,
): Promise<void> {
  const unfinished = new Map<string, { part: Part; number: number }>();
  const emit = ({ time, text, attributes }: Part, number: number): void =>
    into.log(addIds(withContent({ time, attributes }, text)), number);
  try {
    await forEachLine(file, into, (line, number) => {
      const part = parse(line);
      if (!part) {
        if (isBlank(line)) return;
        into.report({ code: 'odd-line', line: number });
        into.log({ body: line }, number);
        return;
      }
      const { stream } = part.attributes;
      const first = unfinished.get(stream) ?? { part, number };
      if (first.part !== part) first.part.text += part.text;
      if (part.isLast || first.part.text.length >= LIMITS.lineBytes) {
        unfinished.delete(stream);
        emit(first.part, first.number);
      } else {
        unfinished.set(stream, first);
      }
    });
  } finally {
    for (const { part, number } of unfinished.values()) emit(part, number);
  }
}

function containerFormat(name: string, parse: PartParser, parseUnended = parse): Format {
  return {
    name,
    recognise(head) {
      const lines = headLines(head);
      const parts = lines.flatMap((line) => parse(line) ?? []);
      if (parts.length === 0 || parts.length < lines.length / 2) return null;
      const parser = parts.some(({ isLast }) => isLast) ? parse : parseUnended;
      const addIds = idsAdderFor(head.text);
      return {
        confidence: 'certain',
        signal: 'logs',
        read: (into, file) => readParts(parser, addIds, into, file),
      };
    },
  };
}

export const criLog = containerFormat('cri', parseCri);
export const dockerLog = containerFormat('docker-json', parseDocker, parseTrimmedDocker);
