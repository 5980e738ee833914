import { Button } from '@blueprintjs/core';
import { isPinned, targetKey, type NoteTarget } from '@contract/evidence/notes';
import { useEffect, useEffectEvent, useRef, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../ui/bridge';
import { isTyping } from '../../ui/isTyping';
import { useSource } from '../../ui/source';
import { toast } from '../../ui/toast';
import { useNotes } from './useNotes';

const KEY = 'p';
const OVERLAY = '.bp6-overlay';

/** The key is for the open panel or dialog, if there is one, and for the card that has the focus. */
function isShortcut(event: KeyboardEvent, button: HTMLElement, inCard: boolean): boolean {
  const { key, target, repeat, ctrlKey, metaKey, altKey } = event;
  if (key.toLowerCase() !== KEY || repeat || ctrlKey || metaKey || altKey) return false;
  if (!(target instanceof Element) || isTyping(event)) return false;
  if (inCard) return button.closest('section')?.contains(target) ?? false;
  return target.closest(OVERLAY) === button.closest(OVERLAY);
}

interface PinButtonProps {
  /** With all that the pin keeps. */
  target: NoteTarget;
  /** One of several on a screen. */
  inCard?: boolean;
}

export function PinButton({ target, inCard = false }: PinButtonProps): JSX.Element {
  const { t } = useTranslation('notes');
  const source = useSource().ref;
  const button = useRef<HTMLButtonElement>(null);
  const key = targetKey(target);
  const note = useNotes().find((one) => targetKey(one.target) === key);
  const isOn = note !== undefined && isPinned(note.target);
  const save = useAction('notes.save', { reloads: ['notes.list'] });
  const remove = useAction('notes.delete', { reloads: ['notes.list'] });

  function toggle(): void {
    const told = (text: string): { onSuccess: () => void; onError: (error: Error) => void } => ({
      onSuccess: () => toast.success(t(text), 'pin'),
      onError: (error) => toast.failure(error),
    });
    if (!isOn) save.mutate({ source, target, text: note?.text ?? '' }, told('pin.added'));
    else if (!note.text) remove.mutate({ id: note.id }, told('pin.removed'));
    else if (note.target.kind === 'log') {
      const { row, ...bookmark } = note.target;
      save.mutate({ source, target: bookmark, text: note.text }, told('pin.noteKept'));
    } else toast.notice(t('pin.hasNote'), 'pin');
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (button.current && isShortcut(event, button.current, inCard)) toggle();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);

  const text = t(isOn ? 'pin.remove' : 'pin.add');
  return (
    <Button
      ref={button}
      size="small"
      variant={inCard ? 'minimal' : 'solid'}
      icon={isOn ? 'unpin' : 'pin'}
      intent={isOn ? 'primary' : 'none'}
      text={inCard ? undefined : text}
      aria-label={text}
      aria-keyshortcuts={KEY}
      title={t(isOn ? 'pin.removeHint' : 'pin.addHint')}
      onClick={toggle}
    />
  );
}
