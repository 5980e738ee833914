import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useTargetDraft } from './draft';
import { Choice, Folded, NOTATIONS, PathField, SecretField, TextField } from './fields';
import type { Path } from './members';
import { NamedRows } from './NamedRows';
import { useClusterPath } from './sections';

interface ConnectionProps {
  /** Of a section that names an HTTP API. */
  path: Path;
}

export function AddressFields({
  path,
  example,
}: ConnectionProps & { example: string }): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const service = [...path, 'service'];
  const isService = draft.get(service) !== undefined;
  const hasCluster = useClusterPath() !== null;
  const choose = (way: string): void => {
    draft.set(service, way === 'service' ? { namespace: '', name: '', port: '' } : undefined);
    draft.set([...path, 'url'], way === 'url' ? '' : undefined);
  };
  return (
    <>
      {(hasCluster || isService) && (
        <Choice
          label={t('connection.way')}
          value={isService ? 'service' : 'url'}
          options={['url', 'service'].map((way) => [way, t(`connection.ways.${way}`)])}
          onChange={choose}
        />
      )}
      {isService ? (
        <div className="target-line">
          <TextField path={[...service, 'namespace']} empty="" label={t('connection.namespace')} />
          <TextField path={[...service, 'name']} empty="" label={t('connection.service')} />
          <TextField
            path={[...service, 'port']}
            empty=""
            notation={NOTATIONS.port}
            label={t('connection.port')}
          />
          <TextField path={[...service, 'path']} label={t('connection.path')} placeholder="/" />
        </div>
      ) : (
        <TextField
          path={[...path, 'url']}
          empty=""
          label={t('connection.url')}
          placeholder={example}
          invalid={t('errors.url')}
        />
      )}
    </>
  );
}

function AuthFields({ path }: ConnectionProps): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  const member = (name: string): Path => [...path, 'auth', name];
  const [token, password, username] = ['bearerEnv', 'passwordEnv', 'username'].map(
    (name) => draft.get(member(name)) as string | undefined,
  );
  const basicOrNone = (password ?? username) === undefined ? 'none' : 'basic';
  const scheme = token === undefined ? basicOrNone : 'bearer';
  const choose = (next: string): void => {
    const variable = (wanted: string, purpose: string): string | undefined =>
      next === wanted ? draft.newVariable(path, purpose) : undefined;
    draft.set(member('bearerEnv'), variable('bearer', 'TOKEN'));
    draft.set(member('passwordEnv'), variable('basic', 'PASSWORD'));
    draft.set(member('username'), undefined);
  };
  return (
    <div className="target-line">
      <Choice
        label={t('connection.auth')}
        value={scheme}
        options={['none', 'bearer', 'basic'].map((name) => [name, t(`connection.schemes.${name}`)])}
        onChange={choose}
      />
      {scheme === 'basic' && <TextField path={member('username')} label={t('connection.user')} />}
      {token && <SecretField variable={token} label={t('connection.token')} />}
      {password && <SecretField variable={password} label={t('connection.password')} />}
    </div>
  );
}

function HeaderFields({ path }: ConnectionProps): JSX.Element {
  const { t } = useTranslation('targets');
  const draft = useTargetDraft();
  return (
    <>
      <NamedRows
        path={[...path, 'headers']}
        nameLabel={t('connection.header')}
        placeholder="X-Scope-OrgID"
        addText={t('connection.addHeader')}
        newValue={() => ''}
      >
        {(entry) => <TextField path={entry} empty="" label={t('connection.value')} />}
      </NamedRows>
      <NamedRows
        path={[...path, 'auth', 'headersEnv']}
        nameLabel={t('connection.secretHeader')}
        placeholder="X-Api-Key"
        addText={t('connection.addSecretHeader')}
        newValue={() => draft.newVariable(path, 'HEADER')}
      >
        {(entry) => (
          <SecretField variable={String(draft.get(entry))} label={t('connection.value')} />
        )}
      </NamedRows>
    </>
  );
}

/** What few connections need. */
export function AccessFields({ path }: ConnectionProps): JSX.Element {
  const { t } = useTranslation('targets');
  return (
    <Folded
      title={t('connection.more')}
      paths={['auth', 'headers', 'tls', 'proxy'].map((name) => [...path, name])}
    >
      <AuthFields path={path} />
      <HeaderFields path={path} />
      <div className="field-pair">
        <PathField path={[...path, 'tls', 'caFile']} label={t('connection.caFile')} />
        <TextField
          path={[...path, 'proxy']}
          label={t('connection.proxy')}
          placeholder="http://proxy.example:3128"
          invalid={t('errors.url')}
        />
        <PathField path={[...path, 'tls', 'certFile']} label={t('connection.certFile')} />
        <PathField path={[...path, 'tls', 'keyFile']} label={t('connection.keyFile')} />
      </div>
    </Folded>
  );
}
