// Playwright tests use this file too, so it must not import vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

/** The PATH with the uv that `npm test` installs. */
const PATH_WITH_UV = [
  join(process.env.REAL_STACK_CACHE ?? '/var/cache/real-stack', 'uv', 'bin'),
  process.env.PATH,
].join(delimiter);

export const runs = (file, ...args) =>
  spawnSync(file, args, { env: { ...process.env, PATH: PATH_WITH_UV } }).status === 0;

/** Keeps a tool's caches in a test's folder, and the tool off the network. */
export const toolSettings = (folder) => ({
  PATH: PATH_WITH_UV,
  UV_CACHE_DIR: join(folder, 'uv'),
  UV_PYTHON_DOWNLOADS: 'never',
  PIP_NO_CACHE_DIR: '1',
  MAMBA_ROOT_PREFIX: join(folder, 'mamba'),
});

/** `{ file name: bytes }` of a wheel whose module holds its `VERSION`. */
export async function wheel(name, version, needs = []) {
  const info = `${name}-${version}.dist-info`;
  const files = {
    [`${name}.py`]: `VERSION = "${version}"`,
    [`${info}/METADATA`]: [
      ...['Metadata-Version: 2.1', `Name: ${name}`, `Version: ${version}`],
      ...needs.map((other) => `Requires-Dist: ${other}`),
    ].join('\n'),
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any',
    [`${info}/RECORD`]: '',
  };
  const zip = new ZipFile();
  for (const [path, text] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(text), path, { mtime: new Date(2020, 0) });
  }
  zip.end();
  return { [`${name}-${version}-py3-none-any.whl`]: await buffer(zip.outputStream) };
}

const MAKE_CHANNEL = `
import io, json, os, sys, tarfile
folder, *versions = sys.argv[1:]
os.makedirs(f"{folder}/noarch", exist_ok=True)
index = {}
def add(name, version, texts, links={}):
    record = dict(name=name, version=version, build="0", build_number=0, depends=[], noarch="generic")
    file = f"{name}-{version}-0.tar.bz2"
    paths = [{"_path": path, "path_type": "hardlink", "size_in_bytes": len(text)} for path, text in texts.items()]
    paths += [{"_path": path, "path_type": "softlink", "size_in_bytes": 0} for path in links]
    info = {"info/index.json": json.dumps(record), "info/paths.json": json.dumps({"paths_version": 1, "paths": paths})}
    with tarfile.open(f"{folder}/noarch/{file}", "w:bz2") as tar:
        for path, text in {**info, **texts}.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
        for path, target in links.items():
            entry = tarfile.TarInfo(path)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            tar.addfile(entry)
    index[file] = record
real = os.path.realpath(sys.executable)
add("borrowed-python", "1.0", {"pyvenv.cfg": f"home = {os.path.dirname(real)}"}, {"bin/python": real})
for version in versions: add("table", version, {"share/table.txt": version})
json.dump({"packages": index}, open(f"{folder}/noarch/repodata.json", "w"))`;

/** A conda channel with this machine's Python, and versions of `table`, which is one data file. */
export function makeChannel(python, folder, ...versions) {
  execFileSync(python, ['-c', MAKE_CHANNEL, folder, ...versions]);
}
