import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { calls } from './src-preload/contract/calls';

const alias = { '@contract': resolve('src-preload/contract') };

/** Node takes longer to find and read these libraries' hundreds of files than to run them. */
export const BUNDLED_IN_MAIN = [
  '@date-fns/tz',
  // Its addon stays outside, so package.json names @duckdb/node-bindings at the same version.
  '@duckdb/node-api',
  '@fastify/busboy',
  '@kubernetes/client-node',
  '@streamparser/json',
  'chevrotain',
  'commander',
  'cron-parser',
  'csv-stringify',
  'electron-log',
  'electron-store',
  'fastify',
  'got',
  'hpagent',
  'jose',
  'jschardet',
  'lru-cache',
  'p-limit',
  'tar-stream',
  'yaml',
  'yauzl',
  'yazl',
  'zod',
];

/** Lets Node load main's build as CommonJS, under the names that the launchers know. */
const markAsCommonJs: Plugin = {
  name: 'mark-as-commonjs',
  generateBundle(_options, bundle) {
    // A library that can only be imported fails the build here, and not a user's run.
    const require = createRequire(resolve('package.json'));
    const imports = Object.values(bundle).flatMap((file) =>
      file.type === 'chunk' ? file.imports : [],
    );
    for (const name of new Set(imports)) {
      if (!(name in bundle) && !name.startsWith('node:')) require.resolve(name);
    }
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/** Has a library's imports of `id` give `code`, where it loads parts that we never use. */
function leaveOut(library: string, id: RegExp, code: string): Plugin {
  const standIn = `\0unused-in-${library}`;
  return {
    name: `leave-out-of-${library}`,
    enforce: 'pre',
    resolveId: {
      filter: { id },
      handler: (_id, importer) =>
        importer?.includes(`/node_modules/${library}/`) ? standIn : null,
    },
    load: {
      filter: { id: /unused-in-/ },
      handler: (loaded) => (loaded === standIn ? code : null),
    },
  };
}

/** Before the window opens, electron-store would load ajv and semver, and electron-log HTTP. */
const leaveOutUnused = [
  leaveOut('conf', /^(ajv|semver)/, 'export default null; export const Ajv2020 = null;'),
  leaveOut('electron-log', /transports\/remote$/, 'module.exports = () => null;'),
];

/** Chromium then keeps all of the script's compiled code, and not only that of its top level. */
const compileFirstScriptWhole: Plugin = {
  name: 'compile-first-script-whole',
  generateBundle: {
    // The hint counts only on the first line, where Vite would later put its own.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk' && file.isEntry)
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
      }
    },
  },
};

export default defineConfig({
  main: {
    resolve: {
      alias: { ...alias, 'node-fetch': resolve('src-main/backends/kubernetes/builtInFetch.ts') },
    },
    plugins: [markAsCommonJs, ...leaveOutUnused],
    build: {
      target: 'node24',
      externalizeDeps: { exclude: BUNDLED_IN_MAIN },
      rolldownOptions: {
        input: {
          index: 'src-main/index.ts',
          cli: 'src-main/cli/index.ts',
          archiveWorker: 'src-main/desktop/workers/archiveEntry.ts',
          labWorker: 'src-main/desktop/session/labWorker.ts',
          targetWorker: 'src-main/desktop/targets/targetWorker.ts',
          studyWorker: 'src-main/desktop/studies/studyWorker.ts',
          labJob: 'src-main/evaluation/jobs/entry.ts',
          labReader: 'src-main/server/telemetry/reader/entry.ts',
          faultGuard: 'src-main/backends/commands/guard.ts',
        },
        external: ['keytar'],
        // Of the Kubernetes library's thousand generated files, only those in use are kept.
        treeshake: { moduleSideEffects: [{ test: /client-node.dist.gen/, sideEffects: false }] },
        output: {
          // Node loads it faster than ES modules, which also make it load all parts of a built-in.
          format: 'cjs',
          entryFileNames: '[name].js',
          // Chunks stay beside the entries, so that every module finds its siblings the same way.
          chunkFileNames: '[name]-[hash].js',
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    // The table itself would bring zod and every schema, to be built before the page may start.
    define: { CALL_NAMES: JSON.stringify(Object.keys(calls)) },
    build: {
      target: 'node24',
      // A sandboxed preload is one CommonJS file that can require only Electron.
      externalizeDeps: false,
      rolldownOptions: { input: 'src-preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    resolve: { alias },
    plugins: [react(), compileFirstScriptWhole],
    build: {
      target: 'chrome146',
      minify: true,
      // Main's libraries ship with their licences in node_modules. These are only in the bundle.
      license: { fileName: 'licences.md' },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: 'src-renderer/index.html',
        // Each file is a round trip through main, so what the first screen needs is one file.
        output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } },
      },
    },
  },
});
