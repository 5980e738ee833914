export function targetScreen(app) {
  const { page } = app;
  const form = page.getByRole('dialog', { name: /^(Add target|Edit )/ });
  const group = (name, within = form) => within.getByRole('group', { name, exact: true });
  const results = form.getByRole('region', { name: 'Test results' });
  const consent = page.getByRole('dialog', { name: 'Allow these commands?' });
  return {
    form,
    group,
    results,
    consent,
    commands: consent.locator('td.mono, pre'),
    source: page.getByRole('banner').getByRole('button', { name: /^Source:/ }),
    check: (name) => results.getByRole('listitem', { name, exact: true }),
    /** Chooses a section's kind, and types into its fields. */
    async section(name, kind, values = {}) {
      await group(name).getByLabel('Kind').selectOption(kind);
      await app.fill(values, group(name));
    },
    /** `services` are the values by name, and `templates` the two commands by name. */
    async addCommands(services, templates) {
      await group('Faults').getByLabel('Kind').selectOption('Commands');
      for (const [index, [Service, Values]] of Object.entries(services).entries()) {
        await app.button('Add a service').click();
        await app.fill({ Service, Values }, group(`Service ${index + 1}`));
      }
      for (const [index, [name, [Start, Undo]]] of Object.entries(templates).entries()) {
        await app.button('Add a fault type').click();
        await app.fill({ 'Fault type': name, Start, Undo }, group(`Fault type ${index + 1}`));
      }
    },
  };
}
