// Loaded into Electron before an app. Prints "ready" and quits once the window has drawn a frame
// and, if BENCH_FIELD selects a field, that field has taken a key.
import { app } from 'electron';

/**
 * Runs in the page.
 * @param {string} selector
 */
async function focusField(selector) {
  /** @type {HTMLElement | null} */
  let field;
  while (!(field = document.querySelector(selector))) await new Promise(requestAnimationFrame);
  field.focus();
}

/** @param {Electron.WebContents} page */
async function awaitReady(page) {
  const selector = process.env.BENCH_FIELD;
  /** @param {string} code */
  const run = (code) => page.mainFrame.executeJavaScript(code);
  if (selector) {
    await run(`(${focusField})(${JSON.stringify(selector)})`);
    await page.insertText('x');
  }
  const typed = await run(`new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
    .then(() => document.activeElement.value)`);
  if (!selector || typed === 'x') console.log('ready');
  // As a user's session would, this one lasts long enough for Chromium to write its caches.
  setTimeout(() => app.quit(), 400);
}

// The app would take this file's name for an archive to open.
process.argv.splice(process.argv.indexOf('-r'), 2);

app.once('web-contents-created', (_event, page) => {
  page.once('dom-ready', () => void awaitReady(page));
});
