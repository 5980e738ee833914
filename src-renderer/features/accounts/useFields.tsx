import { InputGroup } from '@blueprintjs/core';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from '../../ui/Form';
import { isSecret, NO_VALUES, problemOf, type FieldName, type Values } from './rules';

interface Fields {
  values: Values;
  /** Whether these fields are right. From then on they show their messages as the user types. */
  check: (...names: FieldName[]) => boolean;
  field: (name: FieldName, rightElement?: JSX.Element) => JSX.Element;
}

/** The fields that the sign-in, registration and reset forms are made of. */
export function useFields(): Fields {
  const { t } = useTranslation('accounts');
  const [values, setValues] = useState(NO_VALUES);
  const [checked, setChecked] = useState<FieldName[]>([]);
  return {
    values,
    check: (...names) => {
      setChecked(names);
      return names.every((name) => !problemOf(name, values));
    },
    field: (name, rightElement) => {
      const problem = checked.includes(name) && problemOf(name, values);
      return (
        <Field
          key={name}
          label={t(`fields.${name}`)}
          hint={name === 'key' || name === 'newPassword' ? t(`hints.${name}`) : undefined}
          error={problem ? t(`errors.${problem}`) : undefined}
        >
          {(control) => (
            <InputGroup
              {...control}
              type={isSecret(name) ? 'password' : 'text'}
              maxLength={100}
              value={values[name]}
              rightElement={rightElement}
              onValueChange={(value) => setValues((old) => ({ ...old, [name]: value }))}
            />
          )}
        </Field>
      );
    },
  };
}
