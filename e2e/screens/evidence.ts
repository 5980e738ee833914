export function evidenceScreen(page) {
  const region = (name) => page.getByRole('region', { name, exact: true });
  return {
    region,
    verdict: region('Verdict'),
    cause: page.getByRole('group', { name: 'Likeliest cause' }),
    victims: page.getByRole('group', { name: 'Affected, but probably not the cause' }),
  };
}
