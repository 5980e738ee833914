import { defineConfig, type OxlintOverride } from 'oxlint';

type Rules = NonNullable<OxlintOverride['rules']>;
interface Ban {
  regex: string;
  message: string;
  importNames?: string[];
}

const TESTS = ['**/*.test.*', '**/testing/**', 'e2e/**'];

const set = (level: 'error' | 'off', names: string[], prefix = ''): Rules =>
  Object.fromEntries(names.map((name) => [prefix + name, level]));

// These lists and the `correctness` category follow typescript-eslint's strict preset.
const PLAIN = [
  'eqeqeq',
  'no-array-constructor',
  'no-case-declarations',
  'no-empty',
  'no-fallthrough',
  'no-prototype-builtins',
  'no-regex-spaces',
  'no-unexpected-multiline',
  'no-useless-assignment',
  'no-useless-constructor',
  'no-var',
  'prefer-const',
  'prefer-rest-params',
  'prefer-spread',
  'preserve-caught-error',
  'typescript/no-dynamic-delete',
  'typescript/no-empty-object-type',
  'typescript/no-explicit-any',
  'typescript/no-extraneous-class',
  'typescript/no-invalid-void-type',
  'typescript/no-namespace',
  'typescript/no-non-null-asserted-nullish-coalescing',
  'typescript/no-require-imports',
  'typescript/no-unnecessary-type-constraint',
  'typescript/no-unsafe-function-type',
  'typescript/prefer-literal-enum-member',
  'typescript/unified-signatures',
];
const NEEDING_TYPES = [
  'await-thenable',
  'no-array-delete',
  'no-base-to-string',
  'no-deprecated',
  'no-duplicate-type-constituents',
  'no-floating-promises',
  'no-for-in-array',
  'no-generated-empty-object-type',
  'no-implied-eval',
  'no-meaningless-void-operator',
  'no-misused-promises',
  'no-misused-spread',
  'no-mixed-enums',
  'no-non-null-assertion',
  'no-redundant-type-constituents',
  'no-unnecessary-boolean-literal-compare',
  'no-unnecessary-condition',
  'no-unnecessary-template-expression',
  'no-unnecessary-type-arguments',
  'no-unnecessary-type-assertion',
  'no-unnecessary-type-conversion',
  'no-unnecessary-type-parameters',
  'no-unsafe-argument',
  'no-unsafe-assignment',
  'no-unsafe-call',
  'no-unsafe-enum-comparison',
  'no-unsafe-member-access',
  'no-unsafe-return',
  'no-unsafe-unary-minus',
  'no-useless-default-assignment',
  'only-throw-error',
  'prefer-promise-reject-errors',
  'prefer-reduce-type-parameter',
  'prefer-return-this-type',
  'related-getter-setter-pairs',
  'require-array-sort-compare',
  'require-await',
  'restrict-template-expressions',
  'unbound-method',
  'use-unknown-in-catch-callback-variable',
];

const typedSource: OxlintOverride = {
  files: ['**/*.{ts,tsx}'],
  excludeFiles: TESTS,
  rules: {
    ...set('error', NEEDING_TYPES, 'typescript/'),
    'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
    'typescript/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    'typescript/restrict-plus-operands': [
      'error',
      {
        allowAny: false,
        allowBoolean: false,
        allowNullish: false,
        allowNumberAndString: false,
        allowRegExp: false,
      },
    ],
    'typescript/restrict-template-expressions': ['error', { allowNumber: true }],
    'typescript/return-await': ['error', 'error-handling-correctness-only'],
  },
};

const ban = (regex: string, message: string): Ban => ({ regex, message });
const electron = ban('^(electron|electron-store|keytar)$', 'Only desktop/ may use Electron.');
const node = ban('^node:', 'This code runs without Node.');
const main = ban('src-main/', 'Reach main through the bridge.');
const renderer = ban('src-renderer/|^react', 'Only the renderer draws.');
const http = ban('^got$', 'All HTTP goes through client/ or backends/http/.');
const shell = ban('^\\..*/app/', 'The shell uses features and ui/, not the reverse.');
const features = ban('(^|/)features/', 'ui/ is shared by features and knows none of them.');
const navigate = {
  regex: '^react-router-dom$',
  importNames: ['Navigate'],
  message: 'Use ui/Redirect, which outlasts a double click.',
};
const rawIpc = {
  regex: '^electron$',
  importNames: ['ipcMain'],
  message: 'Add a call to the table; desktop/ipc.ts checks its sender and input.',
};

const restrict = (files: string[], ...patterns: Ban[]): OxlintOverride => ({
  files,
  excludeFiles: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** What each folder of main may import, besides itself, `jobs`, `storage` and the contract. */
const LAYERS: Record<string, string[]> = {
  jobs: [],
  storage: [],
  store: [],
  formats: ['store'],
  analysis: ['store'],
  library: ['store', 'formats', 'analysis'],
  backends: ['store', 'formats'],
  evaluation: ['store', 'formats', 'analysis', 'library', 'backends'],
  server: ['store', 'formats', 'library', 'backends', 'evaluation'],
  client: ['store', 'formats', 'backends', 'evaluation'],
  campaigns: ['client'],
};

const HTTP_FOLDERS = ['client', 'backends/http'];

const layerRules = Object.entries(LAYERS).flatMap(([layer, below]) => {
  const above = [...Object.keys(LAYERS), 'desktop', 'cli'].filter(
    (other) => ![layer, ...below, 'jobs', 'storage'].includes(other),
  );
  const upwards = ban(`^(\\.\\./)+(${above.join('|')})(/|$)`, 'Imports point towards the store.');
  const bans = [electron, renderer, upwards];
  const senders = HTTP_FOLDERS.filter((folder) => folder.split('/')[0] === layer);
  return [
    restrict([`src-main/${layer}/**`], ...bans, http),
    ...senders.map((folder) => restrict([`src-main/${folder}/**`], ...bans)),
  ];
});

export default defineConfig({
  // The linter follows imports only if this list has the plugin. One in an override finds no cycle.
  plugins: ['typescript', 'import'],
  options: { typeAware: true, denyWarnings: true, reportUnusedDisableDirectives: 'error' },
  categories: { correctness: 'error' },
  rules: {
    ...set('error', PLAIN),
    // Tests carry no types, and tsc checks the scripts through their JSDoc.
    ...set('off', NEEDING_TYPES, 'typescript/'),
    'import/no-cycle': ['error', { ignoreTypes: false }],
    'no-unused-vars': ['error', { ignoreRestSiblings: true }],
    'typescript/ban-ts-comment': ['error', { minimumDescriptionLength: 10 }],
  },
  overrides: [
    typedSource,
    {
      files: ['src-renderer/**'],
      // The list above, and React. Without `import`, rules for the React Compiler apply too.
      plugins: ['typescript', 'import', 'react'],
      // Users' text stays text, so no HTML is set from a string.
      rules: set('error', ['rules-of-hooks', 'exhaustive-deps', 'no-danger'], 'react/'),
    },
    {
      files: ['**/*.mjs'],
      env: { builtin: true, node: true },
      rules: set('error', ['no-undef', 'no-redeclare']),
    },
    // Some of the benchmark's functions run in the page.
    { files: ['scripts/bench/**'], env: { browser: true } },
    restrict(['src-preload/contract/**'], electron, node, main, renderer, http),
    restrict(['src-preload/index.ts'], node, main, renderer, http),
    restrict(['src-renderer/**'], electron, node, main, http, navigate),
    restrict(['src-renderer/features/**'], electron, node, main, http, navigate, shell),
    restrict(['src-renderer/ui/**'], electron, node, main, http, navigate, shell, features),
    ...layerRules,
    restrict(['src-main/cli/**'], electron, renderer, http, ban('/desktop/', electron.message)),
    restrict(['src-main/desktop/**', 'src-main/index.ts'], renderer, http, rawIpc),
    restrict(['src-main/desktop/ipc.ts'], renderer, http),
  ],
});
