export { NoteButton } from './NoteButton';
export { NotesPage } from './NotesPage';
export { useNotes } from './useNotes';
