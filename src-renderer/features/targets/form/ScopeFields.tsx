import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Folded, NOTATIONS, TextField, type Notation } from './fields';

const LOOKS: Record<string, { placeholder: string; notation?: Notation } | undefined> = {
  match: { placeholder: '{namespace="shop"}', notation: NOTATIONS.lines },
  services: { placeholder: 'web, cart', notation: NOTATIONS.names },
  selector: { placeholder: '{namespace="shop"}' },
  zone: { placeholder: 'Asia/Shanghai' },
};

export function ScopeFields({
  section,
  members,
}: {
  section: string;
  members: string[];
}): JSX.Element {
  const { t } = useTranslation('targets');
  const pathOf = (member: string): string[] => [section, ...member.split('.')];
  return (
    <Folded title={t('scope.title')} paths={members.map(pathOf)}>
      <p className="muted">{t('scope.hint')}</p>
      <div className="field-pair target-scope">
        {members.map((member) => (
          <TextField
            key={member}
            path={pathOf(member)}
            label={t(`scope.${member}`)}
            {...LOOKS[member]}
          />
        ))}
      </div>
    </Folded>
  );
}
