/** Whether a key went to a field that takes text, and so is no shortcut. */
export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element &&
  target.matches('input:not([type=checkbox], [type=radio]), textarea, select');
