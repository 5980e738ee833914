import { Button, HTMLSelect, InputGroup, TextArea } from '@blueprintjs/core';
import { useState, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { invoke } from '../../../ui/bridge';
import { Field } from '../../../ui/Form';
import { toast } from '../../../ui/toast';
import { joinWords, splitWords } from '../words';
import { useTargetDraft } from './draft';
import { startsWith, type Path } from './members';

/** How a member is typed. `read` gives null for a text that it cannot read. */
export interface Notation {
  show: (value: never) => string;
  read: (text: string) => unknown;
}

export const numberOrText = (text: string): number | string =>
  String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text;

export const NOTATIONS = {
  text: { show: String, read: (text) => text },
  number: { show: String, read: (text) => (Number.isFinite(Number(text)) ? Number(text) : text) },
  port: { show: String, read: numberOrText },
  words: { show: joinWords, read: splitWords },
  names: {
    show: (names: string[]) => names.join(', '),
    read: (text) => text.split(/[,，]/).flatMap((name) => name.trim() || []),
  },
  lines: {
    show: (lines: string[]) => lines.join('\n'),
    read: (text) => text.split('\n').flatMap((line) => line.trim() || []),
  },
} satisfies Record<string, Notation>;

interface TextFieldProps {
  path: Path;
  label: string;
  hint?: string;
  placeholder?: string;
  /** Said when the schema refuses what was typed. */
  invalid?: string;
  notation?: Notation;
  /** What an empty field stands for. Left out, it removes the member. */
  empty?: '' | null | [];
  autoFocus?: boolean;
  rightElement?: JSX.Element;
}

export function TextField(props: TextFieldProps): JSX.Element {
  const { path, label, hint, invalid, empty, notation = NOTATIONS.text, ...input } = props;
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const value = draft.get(path);
  const shown = value === undefined || value === null ? '' : notation.show(value as never);
  // What was typed stays as typed, such as "0." or a closing space, until the member changes otherwise.
  const [typed, setTyped] = useState({ text: shown, shown, isUnreadable: false });
  const { text, isUnreadable } =
    typed.shown === shown ? typed : { text: shown, isUnreadable: false };

  function change(next: string): void {
    const isEmpty = next.trim() === '';
    const read = isEmpty ? empty : notation.read(next.trim());
    if (!isEmpty && read === null) {
      setTyped({ text: next, shown, isUnreadable: true });
      return;
    }
    setTyped({
      text: next,
      shown: isEmpty ? '' : notation.show(read as never),
      isUnreadable: false,
    });
    draft.set(path, read);
  }

  function describeProblem(): string | undefined {
    if (isUnreadable) return invalid ?? t('errors.quote');
    if (!draft.problems.some((problem) => startsWith(problem, path))) return undefined;
    return text === '' ? t('ui:required') : (invalid ?? t('errors.invalid'));
  }

  return (
    <Field label={label} hint={hint} error={describeProblem()}>
      {(control) =>
        notation === NOTATIONS.lines ? (
          <TextArea
            {...control}
            fill
            spellCheck={false}
            placeholder={input.placeholder}
            value={text}
            onChange={(event) => change(event.target.value)}
          />
        ) : (
          <InputGroup
            {...control}
            {...input}
            spellCheck={false}
            value={text}
            onValueChange={change}
          />
        )
      }
    </Field>
  );
}

export function PathField(props: Omit<TextFieldProps, 'rightElement'>): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const pick = (): void => {
    invoke('targets.pickPath', null).then(
      (path) => path !== null && draft.set(props.path, path),
      (error: unknown) => toast.failure(error),
    );
  };
  const label = t('choose', { what: props.label });
  return (
    <TextField
      {...props}
      rightElement={
        <Button
          variant="minimal"
          icon="folder-open"
          aria-label={label}
          title={label}
          onClick={pick}
        />
      }
    />
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  /** Labels by value. */
  options: [value: string, label: string][];
  hint?: string;
  onChange: (value: string) => void;
}

export function Choice({ label, value, options, hint, onChange }: ChoiceProps): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {({ intent, ...control }) => (
        <HTMLSelect
          {...control}
          fill
          value={value}
          options={options.map(([value, label]) => ({ value, label }))}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function SecretField({ label, variable }: { label: string; variable: string }): JSX.Element {
  const { t } = useTranslation('targets');
  const { secrets, savedSecrets, setSecret } = useTargetDraft();
  const isSaved = savedSecrets.includes(variable);
  return (
    <Field label={label} hint={t(isSaved ? 'secret.saved' : 'secret.new', { variable })}>
      {(control) => (
        <InputGroup
          {...control}
          type="password"
          autoComplete="off"
          placeholder={isSaved ? t('secret.unchanged') : undefined}
          value={Object.hasOwn(secrets, variable) ? secrets[variable] : ''}
          onValueChange={(value) => setSecret(variable, value)}
        />
      )}
    </Field>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): JSX.Element {
  return (
    <fieldset className="target-section">
      <legend className="title">{title}</legend>
      {children}
    </fieldset>
  );
}

/** Rare members. It starts open if any of them is set. */
export function Folded(props: { title: string; paths: Path[]; children: ReactNode }): JSX.Element {
  const draft = useTargetDraft();
  const [startsOpen] = useState(props.paths.some((path) => draft.get(path) !== undefined));
  return (
    <details className="target-folded" open={startsOpen}>
      <summary>{props.title}</summary>
      {props.children}
    </details>
  );
}
