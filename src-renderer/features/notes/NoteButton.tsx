import { Button } from '@blueprintjs/core';
import { MAX_EXCERPT_LENGTH, targetKey, type Note, type NoteTarget } from '@contract/notes';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { NoteDialog } from './NoteDialog';

const NO_NOTES: Note[] = [];

/** The notes of the active source, in time order. */
export function useNotes(): Note[] {
  return useCall('notes.list', { source: useSource().ref }).data ?? NO_NOTES;
}

/** Bookmarks a log row, span or moment, or edits its note. */
export function NoteButton({ target }: { target: NoteTarget }): JSX.Element {
  const { t } = useTranslation('notes');
  const [isOpen, setOpen] = useState(false);
  const existing = useNotes().find((note) => targetKey(note.target) === targetKey(target));
  const clipped =
    'excerpt' in target
      ? { ...target, excerpt: target.excerpt.slice(0, MAX_EXCERPT_LENGTH) }
      : target;
  return (
    <>
      <Button
        size="small"
        icon="bookmark"
        intent={existing ? 'primary' : 'none'}
        text={t(existing ? 'editNote' : target.kind === 'moment' ? 'addMoment' : 'add')}
        title={existing?.text}
        onClick={() => setOpen(true)}
      />
      {isOpen && <NoteDialog target={clipped} existing={existing} onClose={() => setOpen(false)} />}
    </>
  );
}
