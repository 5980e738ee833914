export const tab = (page, name) =>
  page.getByRole('navigation', { name: 'Signals' }).getByRole('link', { name });
