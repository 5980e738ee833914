import { Failure } from '@contract/failure';
import fc from 'fast-check';
import { appendFile, mkdir, readdir, readFile, truncate, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { constants, gzipSync, zstdCompressSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { readSource } from '../../library/source';
import { zipBytes } from '../../library/testing/exports';
import { LIMITS, MIB } from '../../store/limits';
import { scratchFolder } from '../../testing/files';
import { localPath, placeOf } from '../files';
import { unwrapAll } from '.';

const TEXT = Array.from({ length: 3000 }, (_, line) => `${(line * 7919) % 10_007} ok\n`).join('');
const SEVEN_ZIP = Buffer.from('377abcaf271c0004', 'hex');
const SKIPPABLE_FRAME = Buffer.from('502a4d180400000001020304', 'hex');

const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const zstd = (content) =>
  zstdCompressSync(content, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
const zip = (files) => zipBytes(files, { compress: true });

function tar(files, ...headers) {
  const packer = pack();
  for (const header of headers) packer.entry(header, '');
  for (const [name, content] of Object.entries(files)) {
    packer.entry({ name, mtime: new Date(1e12) }, content);
  }
  packer.finalize();
  return buffer(packer);
}

async function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), await content);
  }
  return folder;
}

const unwrapPath = async (path, scratch = scratchFolder()) =>
  unwrapAll((await readSource([path])).files, scratch, new AbortController().signal);
const unwrapFile = async (name, content) =>
  unwrapPath(join(await folderOf({ [name]: content }), name));
const textOf = async (file) => String(await buffer(file.read()));

/** By name: a file's text, or the code of its failure. */
async function contentsOf(files) {
  const contents = {};
  for (const file of files) contents[file.name] = await textOf(file).catch(({ code }) => code);
  return contents;
}

test('containers are opened by their content, in any mix', async () => {
  const folder = await folderOf({
    'a.log.gz': concat(gzipSync(TEXT), gzipSync('more'), Buffer.alloc(100)),
    'b.zst': concat(SKIPPABLE_FRAME, zstd(TEXT), zstd(''), SKIPPABLE_FRAME, zstd('more')),
    'gzip.log': gzipSync(TEXT),
    'gzip.zip': gzipSync(TEXT),
    'c.tgz': gzipSync(await tar({ './日志/c.log': TEXT, '._c.log': 'x', empty: '' })),
    'd.tar.zst': zstd(await tar({ [`${'long/'.repeat(60)}d`]: await zip({ e: TEXT }) })),
    'f.zip': zip({
      'g.zip': await zip({ 'h.gz': gzipSync(TEXT) }),
      'i.tar': await tar({ j: 'j' }),
    }),
    download: zip({ k: TEXT }),
  });
  expect(await contentsOf(await unwrapPath(folder))).toEqual({
    'a.log': `${TEXT}more`,
    b: `${TEXT}more`,
    'gzip.log': TEXT,
    'gzip.zip': TEXT,
    'c.tar/日志/c.log': TEXT,
    'c.tar/empty': '',
    [`d.tar/${'long/'.repeat(60)}d/e`]: TEXT,
    'f.zip/g.zip/h': TEXT,
    'f.zip/i.tar/j': 'j',
    'download/k': TEXT,
  });
});

test('an entry keeps its folders and its time, and links and devices are passed over', async () => {
  const others = [
    { name: 'link', type: 'symlink', linkname: 'cart_cpu/1/logs.csv' },
    { name: 'device', type: 'character-device' },
    { name: 'folder', type: 'directory' },
  ];
  const packed = await tar({ '../cart_cpu/1/logs.csv.gz': gzipSync(TEXT) }, ...others);
  const files = await unwrapFile('cases.tar.gz', gzipSync(packed));
  expect(files).toMatchObject([{ modifiedAt: 1e12, bytes: TEXT.length, wasChosen: false }]);
  expect(placeOf(files[0]).slice(-4)).toEqual(['cases.tar.gz', 'cart_cpu', '1', 'logs.csv']);
});

test('a compressed file streams with no copy, and has a path only when asked', async () => {
  const large = TEXT.repeat(150);
  const folder = await folderOf({ 'a.gz': gzipSync(large, { windowBits: 9 }), b: TEXT });
  const scratch = scratchFolder();
  const [packed, plain] = await unwrapPath(folder, scratch);
  expect(packed.bytes / large.length).toBeCloseTo(1, 1);
  expect(await localPath(plain, scratch)).toBe(join(folder, 'b'));
  expect(await readdir(scratch)).toEqual([]);
  expect((await readFile(await localPath(packed, scratch), 'utf8')) === large).toBe(true);
});

test('a file is read up to its listed size, and fails if it shrinks', async () => {
  // A file that fits in its head has been read whole by the time that it is listed.
  const long = TEXT.repeat(4);
  const folder = await folderOf({
    grows: long,
    shrinks: long,
    small: TEXT,
    'too.gz': gzipSync(TEXT),
  });
  const files = await unwrapPath(folder);
  await appendFile(join(folder, 'grows'), 'more');
  for (const name of ['shrinks', 'small', 'too.gz']) await truncate(join(folder, name), 100);
  const code = 'archive-file-shrank';
  expect(await contentsOf(files)).toEqual({ grows: long, shrinks: code, small: TEXT, too: code });
  await expect(localPath(files[1], folder)).rejects.toMatchObject({ code });
});

describe('damage', () => {
  const cut = (bytes) => bytes.subarray(0, -20);
  const flip = (bytes, at) => bytes.fill(~bytes.at(at), (at + bytes.length) % bytes.length);

  test('names its cause, and fails no other file', async () => {
    const whole = await tar({ a: TEXT, b: 'b' });
    const workbook = await zip({ 'xl/workbook.xml': '' });
    const document = await zip({ '[Content_Types].xml': '' });
    const folder = await folderOf({
      good: TEXT,
      cutGzip: cut(gzipSync(TEXT)),
      cutZstd: cut(zstd(TEXT)),
      cutSecondFrame: concat(zstd(TEXT), zstd(TEXT).subarray(0, 2)),
      cutTar: whole.subarray(0, 2000),
      cutBetweenEntries: whole.subarray(0, -1024),
      cutZip: cut(await zip({ a: TEXT })),
      crcGzip: flip(gzipSync(TEXT), -6),
      crcZstd: flip(zstd(TEXT), -2),
      badTar: Buffer.from(whole).fill('x', 0, 9),
      hole: concat(gzipSync(TEXT), Buffer.alloc(9), gzipSync(TEXT)),
      tail: concat(zstd(TEXT), 'appended'),
      'other.zip': SEVEN_ZIP,
      'book.zip': workbook,
      'book.xlsx': workbook,
      'notes.docx': document,
    });
    expect(await contentsOf(await unwrapPath(folder))).toEqual({
      good: TEXT,
      cutGzip: 'archive-cut-short',
      cutZstd: 'archive-cut-short',
      cutSecondFrame: 'archive-cut-short',
      cutTar: 'archive-cut-short',
      cutBetweenEntries: 'archive-cut-short',
      cutZip: 'zip-cut-short',
      crcGzip: 'zip-damaged',
      crcZstd: 'zip-damaged',
      badTar: 'zip-damaged',
      hole: 'zip-damaged',
      tail: 'zip-damaged',
      'other.zip': String(SEVEN_ZIP),
      'book.zip': String(workbook),
      'book.xlsx': String(workbook),
      'notes.docx': String(document),
    });
  });

  test('comes after what lies before it', async () => {
    const [file] = await unwrapFile('a.gz', concat(gzipSync(TEXT), gzipSync(TEXT).subarray(0, 11)));
    let text = '';
    const read = async () => {
      for await (const chunk of file.read()) text += chunk;
    };
    await expect(read()).rejects.toThrow('a.gz is cut short: the end of its gzip data is missing');
    expect(text).toBe(TEXT);
  });
});

describe('refusals', () => {
  const zeros = (mib, compress) => Buffer.concat(Array(mib).fill(compress(Buffer.alloc(MIB))));
  const nested = (layers) => (layers === 0 ? TEXT : gzipSync(nested(layers - 1)));
  const emptyFiles = async (count) =>
    concat(...Array(count).fill((await tar({ a: '' })).subarray(0, 512)), Buffer.alloc(1024));

  test.each([
    ['archive-too-deep', () => nested(LIMITS.nesting + 1)],
    ['zip-bomb', () => zeros(10_000, zstd)],
    ['zip-bomb', () => tar({ a: zeros(150, zstd), b: zeros(150, gzipSync) })],
    [
      'archive-too-many-files',
      async () => {
        const half = gzipSync(await emptyFiles(LIMITS.files / 2));
        return zip({ a: half, b: half });
      },
    ],
    ['archive-other-packing', () => Buffer.from('BZh91AY&SY')],
    ['archive-other-packing', () => Buffer.from('fd377a585a00', 'hex')],
    ['archive-other-packing', () => zip({ a: SEVEN_ZIP })],
    ['archive-cut-short', async () => gzipSync(await tar({ a: TEXT })).subarray(0, 3000)],
  ])('%s', async (code, make) => {
    await expect(unwrapFile('data', make())).rejects.toMatchObject({ code });
  });

  test('the deepest nesting allowed opens', async () => {
    expect(await contentsOf(await unwrapFile('a', nested(LIMITS.nesting)))).toEqual({ a: TEXT });
  });

  test('a bomb behind an ordinary start is stopped while it is read', async () => {
    const start = gzipSync(TEXT.repeat(60), { windowBits: 9, level: 1 });
    const [file] = await unwrapFile('a', concat(start, zeros(1000, gzipSync)));
    const read = async () => {
      for await (const chunk of file.read()) expect(chunk.length).toBeGreaterThan(0);
    };
    await expect(read()).rejects.toMatchObject({ code: 'zip-bomb' });
  });
});

describe('any packing', () => {
  const inPieces = (compress) => (bytes, at) =>
    concat(compress(bytes.subarray(0, at)), compress(bytes.subarray(at)));
  const layer = fc.tuple(
    fc.constantFrom(
      inPieces(gzipSync),
      inPieces(zstd),
      (a) => zip({ a }),
      (a) => tar({ a }),
    ),
    fc.nat(1000),
  );
  const packing = fc.record({
    layers: fc.array(layer, { minLength: 1, maxLength: 4 }),
    text: fc.nat(TEXT.length).map((length) => TEXT.slice(0, length) + ' '.repeat(length * 9)),
  });
  async function packed({ layers, text }) {
    let bytes = Buffer.from(text);
    for (const [wrap, at] of layers) bytes = await wrap(bytes, at);
    return bytes;
  }

  test('gives its content back, in chunks of any size', async () => {
    const property = fc.asyncProperty(
      packing,
      fc.integer({ min: 512, max: 9000 }),
      async (made, chunkBytes) => {
        const [file] = await unwrapFile('a', packed(made));
        expect(String(await buffer(file.read({ chunkBytes })))).toBe(made.text);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('is read or refused once it is cut or changed', async () => {
    const change = fc.tuple(fc.nat(), fc.nat(255), fc.boolean());
    const property = fc.asyncProperty(packing, change, async (made, [place, byte, isCut]) => {
      const bytes = await packed(made);
      const at = place % bytes.length;
      const changed = isCut ? bytes.subarray(0, at) : bytes.fill(byte, at, at + 1);
      await unwrapFile('a', changed)
        .then((files) => Promise.all(files.map(textOf)))
        .catch((error) => expect(error).toBeInstanceOf(Failure));
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
