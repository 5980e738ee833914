export { NoteButton, useNotes } from './NoteButton';
export { NotesPage } from './NotesPage';
