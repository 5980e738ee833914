export const LOGS = '/dataMonitor/error/log';

export function logScreen({ page }) {
  const grid = page.getByRole('grid', { name: 'Log rows' });
  const text = page.getByRole('textbox', { name: 'Search text' });
  const detail = page.getByRole('dialog', { name: 'Log detail' });
  const query = page.getByRole('combobox', { name: 'Query' });
  return {
    query,
    grid,
    text,
    detail,
    rows: grid.getByRole('row'),
    total: page.locator('.log-total'),
    bars: page.locator('.log-chart .time-bar'),
    button: (name) => page.getByRole('button', { name, exact: true }),
    view: (name) => page.getByRole('radio', { name, exact: true }).click(),
    // Blueprint draws its box over the input.
    toggle: (name, role = 'checkbox') => page.getByRole(role, { name }).press('Space'),
    search: async (words) => {
      await text.fill(words);
      await text.press('Enter');
    },
    runQuery: async (words) => {
      await query.fill(words);
      await query.press('Enter');
    },
    closeDetail: () => detail.getByRole('button', { name: 'Close' }).click(),
  };
}
