import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const alias = { '@contract': resolve('src-preload/contract') };

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      target: 'node24',
      rolldownOptions: {
        input: {
          index: 'src-main/index.ts',
          cli: 'src-main/cli/index.ts',
          archiveWorker: 'src-main/desktop/workers/archiveWorker.ts',
          labWorker: 'src-main/desktop/workers/labWorker.ts',
          labJob: 'src-main/lab/jobs/entry.ts',
        },
        external: ['keytar'],
        // Chunks stay beside the entries, so that every module finds its siblings the same way.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    resolve: { alias },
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
    plugins: [react()],
    build: {
      target: 'chrome146',
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
});
