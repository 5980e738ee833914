import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.*', '**/testing/**', 'e2e/**'];

const ban = (regex, message) => ({ regex, message });
const electron = ban('^(electron|electron-store|keytar)$', 'Only desktop/ may use Electron.');
const node = ban('^node:', 'This code runs without Node.');
const main = ban('src-main/', 'Reach main through the bridge.');
const renderer = ban('src-renderer/|^react', 'Only the renderer draws.');
const http = ban('^got$', 'All HTTP goes through platform/.');
const frontEnds = ban('(^|/)(desktop|cli)/', 'desktop/ and cli/ use this module, not the reverse.');
const lab = ban('(^|/)lab/', 'The lab is reached over HTTP, like any server.');
const shell = ban('(^|/)app/', 'The shell uses features and ui/, not the reverse.');
const features = ban('(^|/)features/', 'ui/ is shared by features and knows none of them.');
const rawIpc = {
  regex: '^electron$',
  importNames: ['ipcMain'],
  message: 'Add a call to the table; desktop/ipc.ts checks its sender and input.',
};

const restrict = (files, ...patterns) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['out', 'release', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: {
      globals: globals.node,
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['src-renderer/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
          message: "Users' text stays text.",
        },
      ],
    },
  },
  {
    // Tests carry no types, and tsc checks the scripts through their JSDoc.
    files: [...TESTS, '**/*.{js,mjs}'],
    extends: [tseslint.configs.disableTypeChecked],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  // Some of the benchmark's functions run in the page.
  { files: ['scripts/bench/**'], languageOptions: { globals: globals.browser } },
  restrict(['src-preload/contract/**'], electron, node, main, renderer, http),
  restrict(['src-preload/index.ts'], node, main, renderer, http),
  restrict(['src-renderer/**'], electron, node, main, http),
  restrict(['src-renderer/features/**'], electron, node, main, http, shell),
  restrict(['src-renderer/ui/**'], electron, node, main, http, shell, features),
  restrict(['src-main/**'], electron, renderer, http, frontEnds, lab),
  restrict(['src-main/lab/**'], electron, renderer, http, frontEnds),
  restrict(['src-main/platform/**'], electron, renderer, frontEnds, lab),
  restrict(['src-main/cli/**'], electron, renderer, http, ban('/desktop/', electron.message)),
  restrict(['src-main/desktop/**', 'src-main/index.ts'], renderer, http, rawIpc),
  restrict(['src-main/desktop/ipc.ts'], renderer, http),
);
