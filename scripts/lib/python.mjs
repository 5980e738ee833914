import { delimiter } from 'node:path';
import { foreground, SetupError } from './run.mjs';

const TEMPLATES = ['split', 'nosplit'];

/**
 * @param {string} name
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<number>} its exit code
 */
async function runTool(name, args, env) {
  try {
    return await foreground(name, args, { env: { ...process.env, ...env } });
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT') throw error;
    throw new SetupError(`Checking the Python sources needs ${name}. Install it and try again.`);
  }
}

export const lintPython = () => runTool('flake8', ['--max-line-length=100', 'resources']);

/** The templates share a module name, so each is checked apart, joined with the common files. */
export async function checkPythonTypes() {
  for (const template of TEMPLATES) {
    const roots = [template, 'common'].map((name) => `resources/templates/${name}`);
    const code = await runTool(
      'mypy',
      [
        ...['--strict', '--python-version=3.9', '--explicit-package-bases', '--no-error-summary'],
        ...roots.map((root) => `${root}/algorithm_app`),
        'resources/python',
      ],
      { MYPYPATH: roots.join(delimiter) },
    );
    if (code !== 0) return code;
  }
  return 0;
}
