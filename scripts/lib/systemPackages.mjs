import { confirm } from './ask.mjs';
import { attempt, capture, log } from './run.mjs';

/** What Electron links, even when it only acts as Node. */
export const ELECTRON_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];
const KEYTAR_PACKAGES = ['libsecret-1-dev', 'pkg-config', 'g++', 'make'];
export const RUNTIME_PACKAGES = [...ELECTRON_PACKAGES, ...KEYTAR_PACKAGES];
export const WINDOW_PACKAGES = ['fonts-noto-cjk'];
const TEST_PACKAGES = [
  'xvfb',
  'xauth',
  'dbus-x11',
  'gnome-keyring',
  'openssl',
  '7zip',
  'bubblewrap',
  'python3',
  'python3-yaml',
  'flake8',
  'mypy',
  'curl',
  'jq',
  'iproute2',
  'procps',
];
export const ALL_PACKAGES = [...RUNTIME_PACKAGES, ...WINDOW_PACKAGES, ...TEST_PACKAGES];
/** pdflatex, to compile exported tables. What it recommends is five times as many packages. */
export const LATEX_PACKAGES = ['texlive-latex-base'];

const LISTING_FORMAT = '${db:Status-Status}\t${Package}\t${Provides}\n';

/**
 * @param {string[]} wanted
 * @param {string} listing what dpkg-query prints for LISTING_FORMAT
 * @returns {string[]}
 */
export function missingPackages(wanted, listing) {
  const present = new Set(
    listing.split('\n').flatMap((line) => {
      const [status, name, provides = ''] = line.split('\t');
      if (status !== 'installed') return [];
      return [name, ...provides.split(', ').map((provided) => provided.split(' ')[0])];
    }),
  );
  return wanted.filter((name) => !present.has(name));
}

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries.
 * @param {string} name
 * @returns {string}
 */
function installableName(name) {
  return capture('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

/** @param {string[]} names */
export const installCommand = (names) =>
  `sudo apt-get update && sudo apt-get install ${names.map(installableName).join(' ')}`;

/**
 * Installs what is missing as root on Debian and its kin, and otherwise prints the command.
 * Set-up goes on either way: the user may have the same files from elsewhere.
 * @param {string[]} wanted
 * @param {string[]} [flags] for apt-get
 */
export function ensureSystemPackages(wanted, flags = [], { isRequested = false } = {}) {
  if (process.platform !== 'linux') return;
  const listing = capture('dpkg-query', ['--show', `--showformat=${LISTING_FORMAT}`]);
  if (listing === null) return;
  const missing = missingPackages(wanted, listing);
  if (missing.length === 0) return;

  const question = `Install these system packages with apt? ${missing.join(' ')}`;
  if (process.getuid?.() === 0 && (isRequested || confirm(question))) {
    log(`Installing system packages: ${missing.join(' ')}`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    attempt('apt-get', ['update', '-qq'], { env });
    const names = missing.map(installableName);
    if (attempt('apt-get', ['install', '-y', '-qq', ...flags, ...names], { env })) return;
  }
  log('Some system packages are missing. Install them with:');
  log(`  ${installCommand(missing)}`);
}
