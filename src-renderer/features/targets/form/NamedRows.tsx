import { Button, InputGroup } from '@blueprintjs/core';
import { useState, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from '../../../ui/Form';
import { IconButton } from '../../../ui/IconButton';
import { useTargetDraft } from './draft';
import type { Path } from './members';

interface Row {
  id: number;
  /** Its key in the draft: the last name that was typed and free. */
  key: string;
  typed: string;
}

interface NamedRowsProps {
  /** Of a map. */
  path: Path;
  nameLabel: string;
  placeholder?: string;
  addText: string;
  newValue: () => unknown;
  /** Draws the fields of one entry. */
  children: (entry: Path) => ReactNode;
}

/** Edits a map whose keys the user names. */
export function NamedRows(props: NamedRowsProps): JSX.Element {
  const { path, nameLabel } = props;
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const map = (draft.get(path) ?? {}) as Record<string, unknown>;
  const [rows, setRows] = useState<Row[]>(() =>
    Object.keys(map).map((key, id) => ({ id, key, typed: key })),
  );
  const [addedId, setAddedId] = useState<number>();
  const isNamed = ({ key, typed }: Row): boolean => key === typed.trim();

  function add(): void {
    const id = Math.max(-1, ...rows.map((row) => row.id)) + 1;
    // No name has a space at its end, so this key is free.
    const key = `${id} `;
    setRows([...rows, { id, key, typed: '' }]);
    setAddedId(id);
    draft.set([...path, key], props.newValue());
  }

  function rename(row: Row, typed: string): void {
    const name = typed.trim();
    const isFree = name !== '' && !rows.some((other) => other.key === name);
    const key = isFree ? name : row.key;
    setRows(rows.map((other) => (other === row ? { ...row, key, typed } : other)));
    const entries = Object.entries(map).map(([old, value]) => [old === row.key ? key : old, value]);
    if (entries.length > 0) draft.set(path, Object.fromEntries(entries));
  }

  function remove(row: Row): void {
    setRows(rows.filter((other) => other !== row));
    draft.set([...path, row.key], undefined);
  }

  function describeProblem(row: Row): string | undefined {
    if (isNamed(row)) return undefined;
    if (row.typed.trim() !== '') return t('errors.nameTaken');
    return draft.isValidated ? t('ui:required') : undefined;
  }

  return (
    <div className="target-rows">
      {rows.map((row, index) => (
        <div
          key={row.id}
          role="group"
          aria-label={`${nameLabel} ${index + 1}`}
          className="target-row"
        >
          <Field label={nameLabel} error={describeProblem(row)}>
            {(control) => (
              <InputGroup
                {...control}
                spellCheck={false}
                autoFocus={row.id === addedId}
                placeholder={props.placeholder}
                value={row.typed}
                onValueChange={(typed) => rename(row, typed)}
              />
            )}
          </Field>
          {props.children([...path, row.key])}
          <IconButton
            icon="cross"
            label={t('removeNamed', { name: row.typed || nameLabel })}
            onClick={() => remove(row)}
          />
        </div>
      ))}
      <Button size="small" icon="plus" text={props.addText} onClick={add} />
    </div>
  );
}
