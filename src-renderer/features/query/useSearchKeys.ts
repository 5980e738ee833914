import { useEffect, type RefObject } from 'react';
import { isTyping } from '../../ui/isTyping';

/** Lets `/` and Ctrl+F focus an input, unless a dialog or panel is over it. */
export function useSearchKeys(input: RefObject<HTMLInputElement | null>, isOn: boolean): void {
  useEffect(() => {
    if (!isOn) return;
    const listener = (event: KeyboardEvent): void => {
      const isCommand = event.ctrlKey || event.metaKey;
      const isMeant = isCommand
        ? event.key.toLowerCase() === 'f'
        : event.key === '/' && !isTyping(event);
      const isCovered = document.querySelector('[aria-modal="true"]') !== null;
      if (!isMeant || isCovered || event.defaultPrevented) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    };
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, [input, isOn]);
}
