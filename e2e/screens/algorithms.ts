import { expect } from '../support/app';

/** The parts of the three screens, and short ways through their dialogs. */
export function algorithmScreens(app) {
  const { page } = app;
  const dialog = page.locator('.bp6-dialog');
  const rows = page.locator('.paged-table tbody tr');
  const press = (name) => app.button(name, dialog).click();
  return {
    dialog,
    rows,
    press,
    drawer: page.locator('.bp6-drawer'),
    cards: page.getByRole('article'),
    card: (name) => page.getByRole('article', { name, exact: true }),
    row: (name) => rows.filter({ has: page.getByText(name, { exact: true }) }),
    fact: (name) => page.locator(`dt:text-is("${name}") + dd`),
    scores: (indicator) =>
      page.getByRole('table', { name: indicator, exact: true }).locator('tbody tr'),
    /** Blueprint draws its own box over the input, so the label is what takes a click. */
    tick: (label, within = page) =>
      within.getByLabel(label, { exact: true }).locator('xpath=..').click(),
    select: (label, option) =>
      dialog.getByLabel(label, { exact: true }).selectOption({ label: option }),
    async submit(name) {
      await press(name);
      await expect(dialog).toHaveCount(0);
    },
    async close() {
      await app.button('Close').click();
      await expect(page.getByRole('dialog')).toHaveCount(0);
    },
  };
}
