/** Plotly reads a subset of HTML in every label, and `%{…}` in templates. Data passes through here. */
export function chartText(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('%{', '&#37;{');
}
