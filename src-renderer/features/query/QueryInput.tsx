import { InputGroup } from '@blueprintjs/core';
import { describeFailure, Failure } from '@contract/failure';
import type { QuerySignal } from '@contract/query/fields';
import { parseQuery } from '@contract/query/parse';
import type { SourceRef } from '@contract/telemetry/source';
import type { TimeRange } from '@contract/time';
import {
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
  type JSX,
  type KeyboardEvent,
} from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';
import { useAction, useCall } from '../../ui/bridge';
import { IconButton } from '../../ui/IconButton';
import { toast } from '../../ui/toast';
import { useDebounced } from '../../ui/useDebounced';
import { useFormat } from '../../ui/useFormat';
import { SyntaxHelp } from './SyntaxHelp';
import { useSearchKeys } from './useSearchKeys';
import { useSuggestions, type Suggestion } from './useSuggestions';
import { useTyped } from './useTyped';
import './query.css';

const NOTHING_KEPT = { saved: [], recent: [] };
/** Checking and remembering a query would hold up its search, so they let a quick one finish. */
const SEARCH_LEAD_MS = 150;

function mistakeIn(text: string, signal: QuerySignal): Failure | null {
  try {
    parseQuery(text, signal);
    return null;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

interface QueryInputProps {
  signal: QuerySignal;
  source: SourceRef;
  range: TimeRange;
  /** The screen's service filter, so that a live source is not asked for more than it has given. */
  service?: string | null;
  value: string;
  /** Called on Enter, or when the form around it is submitted, with a query that parses. */
  onChange: (query: string) => void;
  /** Whether `/` and Ctrl+F lead here. */
  hasSearchKeys?: boolean;
}

export function QueryInput(props: QueryInputProps): JSX.Element {
  const { signal, source, range, value, onChange } = props;
  const { t } = useTranslation('query');
  const format = useFormat();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useSearchKeys(input, props.hasSearchKeys ?? true);
  const [text, setText] = useTyped(value);
  const [refused, setRefused] = useState<string | null>(null);
  const [caret, setCaret] = useState<number | null>(null);
  const [active, setActive] = useState(-1);

  // Half a query is no mistake yet.
  const isJudged = text === refused || text === value;
  const mistake = useMemo(
    () => (isJudged ? mistakeIn(text, signal) : null),
    [isJudged, text, signal],
  );
  const rows = { source, scope: { signal, range, service: props.service ?? '' } };
  const isApplied = text === value && value !== '' && !mistake;
  const isSettled = useDebounced(value, SEARCH_LEAD_MS) === value;
  const notices = useCall(
    'query.notices',
    { ...rows, query: value },
    { enabled: isApplied && isSettled },
  );
  const kept = useCall('query.kept', { signal }).data ?? NOTHING_KEPT;
  const remember = useAction('query.remember', { reloads: ['query.kept'] });
  const save = useAction('query.save', { reloads: ['query.kept'] });
  const suggestions = useSuggestions(rows, text, caret, kept);
  const isSaved = kept.saved.some((saved) => saved === value);

  const offerAt = (place: number | null): void => {
    setCaret(place);
    setActive(-1);
  };
  const apply = (typed: string): void => {
    offerAt(null);
    const found = mistakeIn(typed, signal);
    if (found) {
      setRefused(typed);
      input.current?.focus();
      input.current?.setSelectionRange(Number(found.params.start), Number(found.params.end));
      return;
    }
    const query = typed.trim();
    setText(query);
    if (query !== '') setTimeout(() => remember.mutate({ signal, text: query }), SEARCH_LEAD_MS);
    if (query !== value) onChange(query);
  };
  const choose = (chosen: Suggestion): void => {
    flushSync(() => setText(chosen.text));
    input.current?.setSelectionRange(chosen.caret, chosen.caret);
    if (chosen.kind === 'saved' || chosen.kind === 'recent') apply(chosen.text);
    else offerAt(chosen.kind === 'field' ? chosen.caret : null);
  };

  const onSubmit = useEffectEvent(() => text !== value && apply(text));
  useEffect(() => {
    const form = input.current?.form;
    const listener = (): void => void onSubmit();
    form?.addEventListener('submit', listener);
    return () => form?.removeEventListener('submit', listener);
  }, []);
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);

  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing) return;
    const chosen = suggestions[active];
    const count = suggestions.length;
    if (event.key === 'ArrowDown' && count === 0) offerAt(event.currentTarget.selectionStart);
    else if (event.key === 'ArrowDown') setActive((active + 1) % count);
    else if (event.key === 'ArrowUp') setActive((active <= 0 ? count : active) - 1);
    else if (event.key === 'Escape' && count > 0) offerAt(null);
    else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) choose(chosen);
    else if (event.key === 'Enter') apply(text);
    else {
      if (/^(Arrow|Home|End)/.test(event.key)) offerAt(null);
      return;
    }
    event.preventDefault();
  };

  const messages = mistake ? [mistake] : isApplied ? (notices.data ?? []) : [];
  return (
    <div className="query-input">
      <InputGroup
        inputRef={input}
        type="text"
        role="combobox"
        leftIcon="filter"
        spellCheck={false}
        autoComplete="off"
        placeholder={t(`placeholder.${signal}`)}
        intent={mistake ? 'danger' : 'none'}
        aria-label={t('label')}
        aria-invalid={mistake !== null}
        aria-describedby={`${id}-messages`}
        aria-autocomplete="list"
        aria-expanded={suggestions.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={suggestions[active] && `${id}-${active}`}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          offerAt(target.selectionStart);
        }}
        onClick={({ currentTarget }) => offerAt(currentTarget.selectionStart)}
        onBlur={() => offerAt(null)}
        onKeyDown={onKeyDown}
        rightElement={
          <span className="query-buttons">
            <IconButton
              icon="small-cross"
              label={t('clear')}
              disabled={!text}
              onClick={() => apply('')}
            />
            <IconButton
              icon={isApplied && isSaved ? 'star' : 'star-empty'}
              label={t(isApplied && isSaved ? 'unsave' : 'save')}
              disabled={!isApplied}
              onClick={() =>
                save.mutate(
                  { signal, text: value, isSaved: !isSaved },
                  { onError: (error) => toast.failure(error) },
                )
              }
            />
            <SyntaxHelp signal={signal} />
          </span>
        }
      />
      <ul
        id={`${id}-list`}
        role="listbox"
        tabIndex={-1}
        className="panel query-suggestions"
        aria-label={t('suggestions')}
        hidden={suggestions.length === 0}
        // The input keeps the focus.
        onMouseDown={(event) => event.preventDefault()}
      >
        {suggestions.map((suggestion, index) => (
          <li
            key={suggestion.kind + suggestion.label}
            id={`${id}-${index}`}
            role="option"
            className="row"
            aria-selected={index === active}
            onClick={() => choose(suggestion)}
          >
            <span className="grow clip mono">{suggestion.label}</span>{' '}
            <span className="muted">{t(`kinds.${suggestion.kind}`)}</span>
          </li>
        ))}
      </ul>
      <div id={`${id}-messages`} className="query-messages">
        {messages.map((message, index) => (
          <div key={index} role={mistake ? 'alert' : 'status'}>
            {describeFailure(message, format.language)}
          </div>
        ))}
      </div>
    </div>
  );
}
