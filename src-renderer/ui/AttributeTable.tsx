import { Button, InputGroup } from '@blueprintjs/core';
import type { FlatAttributes } from '@contract/telemetry/attributes';
import { useMemo, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { CopyButton } from './CopyButton';
import { formatCount } from './formatting';
import './attributeTable.css';

/** More rows than this get a filter. */
const MIN_ROWS_TO_FILTER = 15;
const FIRST_ROWS = 100;
/** A longer value may have to scroll, which the keyboard must reach too. */
const SHORT_VALUE = /^.{0,200}$/;

interface AttributeTableProps {
  title: string;
  attributes: FlatAttributes;
  /** More buttons for a row, beside the one that copies. */
  actions?: (name: string, value: FlatAttributes[string]) => ReactNode;
}

/** Names and values, each of which can be copied. Draws nothing when there are none. */
export function AttributeTable({ title, attributes, actions }: AttributeTableProps): ReactNode {
  const { t } = useTranslation('ui');
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(FIRST_ROWS);
  const all = useMemo(
    () => Object.entries(attributes).map(([name, value]) => ({ name, value, text: String(value) })),
    [attributes],
  );
  if (all.length === 0) return null;
  const needle = filter.trim().toLowerCase();
  const found = all.filter(({ name, text }) => `${name} ${text}`.toLowerCase().includes(needle));

  return (
    <div className="attributes">
      <div className="row">
        <h3 className="title clip">{title}</h3>
        <CopyButton
          text={JSON.stringify(attributes, null, 2)}
          label={t('attributes.copyAll', { title })}
        />
        <span className="grow" />
        {all.length > MIN_ROWS_TO_FILTER && (
          <InputGroup
            size="small"
            leftIcon="filter"
            spellCheck={false}
            aria-label={t('attributes.filter')}
            placeholder={t('attributes.filter')}
            value={filter}
            onValueChange={setFilter}
          />
        )}
      </div>
      <table className="mono" aria-label={title}>
        <tbody>
          {found.slice(0, limit).map(({ name, value, text }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <div tabIndex={SHORT_VALUE.test(text) ? undefined : 0}>{text}</div>
              </td>
              <td className={actions && 'attribute-actions'}>
                {actions?.(name, value)}
                <CopyButton text={text} label={t('attributes.copy', { name })} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {found.length === 0 && <span className="muted">{t('attributes.noMatch')}</span>}
      {found.length > limit && (
        <Button
          size="small"
          variant="minimal"
          intent="primary"
          text={t('attributes.more', { left: formatCount(found.length - limit) })}
          onClick={() => setLimit(limit * 4)}
        />
      )}
    </div>
  );
}
