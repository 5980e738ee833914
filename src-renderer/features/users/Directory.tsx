import { Button, Callout, HTMLTable } from '@blueprintjs/core';
import type { CallInput } from '@contract/calls';
import type { UseQueryResult } from '@tanstack/react-query';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { NavLink } from 'react-router-dom';
import { IconButton } from '../../ui/IconButton';
import { PATHS } from '../../ui/links';
import { FormDialog } from '../../ui/overlays';
import { QueryView } from '../../ui/states';
import { useChange, useIsSample } from './useDirectory';

interface DirectoryProps<Row> {
  query: UseQueryResult<Row[]>;
  /** Cells by the key of their heading. */
  columns: Record<string, (row: Row) => ReactNode>;
  addText: string;
  canDelete: (row: Row) => boolean;
  /** Null adds a row. */
  onEdit: (row: Row | null) => void;
  onDelete: (row: Row) => void;
}

/** The table of users or of roles, with the tabs between the two. */
export function Directory<Row extends { name: string }>({
  query,
  columns,
  addText,
  canDelete,
  onEdit,
  onDelete,
}: DirectoryProps<Row>): JSX.Element {
  const { t } = useTranslation('users');
  return (
    <div className="page">
      <div className="row">
        <nav className="tab-links grow" aria-label={t('tabs.label')}>
          <NavLink to={PATHS.users}>{t('tabs.users')}</NavLink>
          <NavLink to={PATHS.roles}>{t('tabs.roles')}</NavLink>
        </nav>
        <Button intent="primary" icon="plus" text={addText} onClick={() => onEdit(null)} />
      </div>
      {useIsSample() && (
        <Callout intent="warning" compact>
          {t('sample')}
        </Callout>
      )}
      <div className="panel stack grow scroll">
        <QueryView query={query}>
          {(rows) => (
            <HTMLTable compact striped className="data-table">
              <thead>
                <tr>
                  {Object.keys(columns).map((name) => (
                    <th key={name}>{t(`fields.${name}`)}</th>
                  ))}
                  <th className="numeric">{t('actions')}</th>
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={row.name}>
                    {Object.entries(columns).map(([name, cell]) => (
                      <td key={name}>{cell(row)}</td>
                    ))}
                    <td className="numeric" style={{ whiteSpace: 'nowrap' }}>
                      <IconButton
                        icon="edit"
                        label={t('editNamed', { name: row.name })}
                        onClick={() => onEdit(row)}
                      />
                      <IconButton
                        icon="trash"
                        label={t('deleteNamed', { name: row.name })}
                        disabled={!canDelete(row)}
                        onClick={() => onDelete(row)}
                      />
                    </td>
                  </tr>
                ))}
              </tbody>
            </HTMLTable>
          )}
        </QueryView>
      </div>
    </div>
  );
}

interface DeleteDialogProps<Name extends 'users.delete' | 'roles.delete'> {
  call: Name;
  input: CallInput<Name>;
  name: string;
  onClose: () => void;
}

export function DeleteDialog<Name extends 'users.delete' | 'roles.delete'>({
  call,
  input,
  name,
  onClose,
}: DeleteDialogProps<Name>): JSX.Element {
  const { t } = useTranslation('users');
  const remove = useChange(call, onClose);
  return (
    <FormDialog
      destructive
      title={t('deleteNamed', { name })}
      submitText={t('ui:delete')}
      action={remove}
      onSubmit={() => remove.send(input)}
      onClose={onClose}
    >
      <p>{t(call === 'users.delete' ? 'deleteUserHint' : 'deleteRoleHint')}</p>
    </FormDialog>
  );
}
