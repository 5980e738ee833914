import { Button, Checkbox, InputGroup } from '@blueprintjs/core';
import { hasCode } from '@contract/failure';
import { MAX_SEARCH_LENGTH } from '@contract/telemetry/logs';
import { memo, useId, useRef, type JSX, type KeyboardEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { Form } from '../../ui/Form';
import { isTyping } from '../../ui/isTyping';
import { useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { QueryInput, useSearchKeys, useTyped } from '../query';
import { SearchTools, type SearchToolsProps } from './SearchTools';
import { useSubmitSearch } from './useSubmitSearch';

type FieldName = 'text' | 'exclude';

/** The arrow down and Esc lead from the search to the rows, past the facets. */
function leaveForRows(event: KeyboardEvent): void {
  const isMeant = ['ArrowDown', 'Escape'].includes(event.key) && isTyping(event.nativeEvent);
  // A popover's events come up through its portal.
  const isOwn = event.currentTarget.contains(event.target as Node);
  if (!isMeant || !isOwn || event.defaultPrevented || event.nativeEvent.isComposing) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('.log-scroller, .log-table button')?.focus();
}

interface SearchBarProps extends SearchToolsProps {
  /** The failure of the last search. */
  error: unknown;
}

export const SearchBar = memo(function SearchBar({ error, ...tools }: SearchBarProps): JSX.Element {
  const { filter } = tools;
  const { t } = useTranslation('logs');
  const format = useFormat();
  const submitSearch = useSubmitSearch(filter.range);
  const messageId = useId();
  const textInput = useRef<HTMLInputElement>(null);
  const isQueryInUse = Boolean(filter.query) && filter.text === '';
  useSearchKeys(textInput, !isQueryInUse);
  const source = useSource().ref;
  const fields = { text: useTyped(filter.text), exclude: useTyped(filter.exclude) };
  const [[text], [exclude]] = [fields.text, fields.exclude];

  const tooLong = (name: FieldName): boolean => fields[name][0].length > MAX_SEARCH_LENGTH;
  const submit = (regex: boolean): void => {
    if (tooLong('text') || tooLong('exclude')) return;
    submitSearch({ q: text || null, not: exclude || null, regex: regex ? 1 : null });
  };
  const problemOf = (name: FieldName): string | null => {
    if (tooLong(name)) return t('search.tooLong', { max: MAX_SEARCH_LENGTH });
    const isBad = hasCode(error, 'invalid-regex') && error.params.field === name;
    return isBad ? format.failure(error) : null;
  };
  const field = (name: FieldName, icon: 'search' | 'filter-remove'): JSX.Element => {
    const [value, setValue] = fields[name];
    const problem = problemOf(name);
    return (
      <div className={`log-field-${name}`}>
        <InputGroup
          inputRef={name === 'text' ? textInput : undefined}
          type="text"
          leftIcon={icon}
          spellCheck={false}
          aria-label={t(`search.${name}`)}
          placeholder={t(`search.placeholder.${name}`)}
          value={value}
          onValueChange={setValue}
          intent={problem ? 'danger' : 'none'}
          aria-invalid={problem !== null}
          aria-describedby={problem ? messageId + name : undefined}
        />
        {problem && (
          <div id={messageId + name} role="alert" className="log-field-problem">
            {problem}
          </div>
        )}
      </div>
    );
  };

  return (
    <Form label={t('search.label')} onSubmit={() => submit(filter.regex)}>
      <div className="stack" onKeyDown={leaveForRows}>
        <div className="log-search">
          {field('text', 'search')}
          {field('exclude', 'filter-remove')}
          <Checkbox
            label={t('search.regex')}
            checked={filter.regex}
            onChange={() => submit(!filter.regex)}
          />
          <Button type="submit" intent="primary" text={t('search.submit')} />
        </div>
        <div className="log-search">
          <QueryInput
            signal="logs"
            source={source}
            range={filter.range}
            service={filter.service}
            value={filter.query ?? ''}
            onChange={(query) => submitSearch({ query: query || null })}
            hasSearchKeys={isQueryInUse}
          />
          <SearchTools {...tools} />
        </div>
      </div>
    </Form>
  );
});
