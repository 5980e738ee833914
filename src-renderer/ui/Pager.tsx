import { HTMLSelect } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount } from './formatting';
import { IconButton } from './IconButton';

export const PAGE_SIZE = 10;

interface PagerProps {
  /** From 1. */
  page: number;
  total: number;
  onPage: (page: number) => void;
  pageSize?: number;
  sizes?: { choices: readonly number[]; onChange: (size: number) => void };
}

export function Pager({
  page,
  total,
  onPage,
  pageSize = PAGE_SIZE,
  sizes,
}: PagerProps): JSX.Element {
  const { t } = useTranslation('ui');
  const last = Math.max(1, Math.ceil(total / pageSize));
  const step = (
    name: string,
    icon: 'chevron-backward' | 'chevron-left' | 'chevron-right' | 'chevron-forward',
    target: number,
  ): JSX.Element => (
    <IconButton
      icon={icon}
      label={t(`pager.${name}`)}
      disabled={target === page || target < 1 || target > last}
      onClick={() => onPage(target)}
    />
  );
  return (
    <nav className="row" style={{ gap: 2 }} aria-label={t('pager.label')}>
      {step('first', 'chevron-backward', 1)}
      {step('previous', 'chevron-left', page - 1)}
      <span className="clip">
        {t('pager.position', { page: formatCount(page), pages: formatCount(last) })}
      </span>
      {step('next', 'chevron-right', page + 1)}
      {step('last', 'chevron-forward', last)}
      {sizes && (
        <HTMLSelect
          minimal
          aria-label={t('pager.size')}
          value={pageSize}
          options={sizes.choices.map((size) => ({
            value: size,
            label: t('pager.perPage', { size }),
          }))}
          onChange={(event) => sizes.onChange(Number(event.target.value))}
        />
      )}
    </nav>
  );
}
