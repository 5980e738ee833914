/** Reads and clicks a graph, which is drawn on a canvas. */
export function graphOn(page, name) {
  const region = page.getByRole('application', { name });
  const surface = region.locator('> div');
  const read = () =>
    surface.evaluate(({ _cyreg: { cy } }) => ({
      zoom: cy.zoom(),
      pan: cy.pan(),
      edges: cy.edges().map((edge) => edge.data('label')),
      nodes: cy.nodes().map((node) => ({
        label: node.data('label'),
        classes: node.classes(),
        place: node.position(),
        width: node.outerWidth(),
        onScreen: node.renderedPosition(),
      })),
    }));
  return {
    region,
    read,
    labels: async () => (await read()).nodes.map(({ label }) => label),
    async click(text) {
      // The view is fitted in the frame after the layout.
      await surface.evaluate(
        () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
      );
      const { onScreen } = (await read()).nodes.find(({ label }) => label.includes(text));
      await surface.click({ position: onScreen });
    },
  };
}
