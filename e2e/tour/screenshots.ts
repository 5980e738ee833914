// Follows docs/tutorials/the-lab.md in a new lab, and writes docs/images. `npm run screenshots` runs it.
import { join } from 'node:path';
import { expect, test } from '../support/app';

const LOOK = { language: 'en', theme: 'light' };

async function shoot({ page }, name) {
  await page.mouse.move(0, 0);
  await expect(page.locator('.bp6-toast')).toHaveCount(0);
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

const open = ({ page }, name) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();

test('a fault, its evidence and its archive', async ({ app, scratch }) => {
  const { page } = app;
  await app.call('app.setPreferences', LOOK);
  await app.enterLab();
  await app.moveLabClock({ set: Math.ceil(Date.now() / 86_400_000) * 86_400 + 12 * 3600 });

  await open(app, 'Fault injection');
  await page.getByRole('button', { name: /^Pod Make/ }).click();
  const panel = page.getByRole('dialog', { name: 'Add a fault' });
  await panel.getByLabel('Source app').selectOption('cartservice');
  await app.fill({ 'Fault name': 'cart-down', Duration: '2m' }, panel);
  await expect(panel).toContainText('Blast radius');
  await shoot(app, 'inject');
  await app.button('Inject', panel).click();
  await expect(panel).toBeHidden();

  await app.moveLabClock({ advance: 10 * 60 });
  await page
    .locator('.day-column')
    .getByRole('button', { name: /Ended, cart-down$/ })
    .click();
  await page.getByRole('link', { name: 'Show the evidence' }).click();
  const verdict = page.getByRole('heading', { name: 'cartservice', exact: true });
  await expect(verdict).toBeVisible();
  await shoot(app, 'evidence-en');
  await app.button('中文').click();
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
  await shoot(app, 'evidence-zh');
  await app.button('English').click();

  const zip = join(scratch, 'cart-down.zip');
  await app.saveTo(zip);
  await app.button('Save this window').click();
  await app.button('Save…').click();
  await expect(page.getByText('Saved cart-down.zip')).toBeVisible();
  await app.openArchive(zip);
  await shoot(app, 'archive');
  await page.getByRole('link', { name: 'Pod failure · cartservice' }).click();
  await expect(verdict).toBeVisible();
});

test('the starter ranking', async ({ app }) => {
  const { page } = app;
  await app.call('app.setPreferences', LOOK);
  await app.enterLab();
  await open(app, 'Rankings');
  await app.button('Rank the built-in algorithms').click();
  await page.getByLabel('Algorithm type').selectOption({ label: 'Root cause localisation' });
  const records = page.getByRole('region', { name: 'Evaluation records' });
  await expect(records.locator('tbody td').nth(2)).toHaveText(/^\d+$/);
  await app.button('Details of starter').click();
  await expect(page.getByRole('region', { name: 'Scores' })).toContainText('Gold');
  await shoot(app, 'ranking');
});
