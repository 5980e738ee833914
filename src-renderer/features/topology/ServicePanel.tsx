import { useRef, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router-dom';
import { IconButton } from '../../ui/IconButton';
import { links } from '../../ui/links';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';
import { ServiceButton } from './ServiceButton';
import { isOnlyStated, type Service, type ServiceMapProps } from './serviceMap';
import { useTopologyTexts } from './useTopologyTexts';

/** The list of services, or the facts and links of the selected one. */
export function ServicePanel({ map, selected, onSelect }: ServiceMapProps): JSX.Element {
  const { t } = useTranslation('topology');
  const words = useTopologyTexts();
  const panel = useRef<HTMLElement>(null);
  // The button that was pressed goes away, and the keyboard's place must not go with it.
  const select = (name: string | null): void => {
    panel.current?.focus();
    onSelect(name);
  };
  return (
    <section
      ref={panel}
      tabIndex={-1}
      className="service-panel panel padded stack scroll"
      aria-label={t(selected ? 'details' : 'services')}
    >
      {selected ? (
        <ServiceDetails map={map} selected={selected} onSelect={select} />
      ) : (
        <>
          <h2 className="title">{t('services')}</h2>
          <ul>
            {map.services.map((service) => (
              <li key={service.name}>
                <ServiceButton name={service.name} onSelect={select} />
                <div className="muted">{words.spans(service)}</div>
                <div className="topology-alarm">{words.faults(service)}</div>
              </li>
            ))}
          </ul>
        </>
      )}
    </section>
  );
}

function ServiceDetails(props: ServiceMapProps & { selected: Service }): JSX.Element {
  const { map, selected, onSelect } = props;
  const { t } = useTranslation('topology');
  const format = useFormat();
  const words = useTopologyTexts();
  const { range } = useRange();
  const service = selected.name;

  const neighbours = (own: 'caller' | 'callee', other: 'caller' | 'callee'): ReactNode => {
    const dependencies = map.dependencies.filter((dependency) => dependency[own] === service);
    return (
      dependencies.length > 0 && (
        <div>
          <h3>{t(`${other}s`)}</h3>
          <ul>
            {dependencies.map((dependency) => (
              <li key={dependency[other]}>
                <ServiceButton name={dependency[other]} onSelect={onSelect} />
                <div className="muted">
                  {isOnlyStated(dependency) ? t('notMeasured') : words.traffic(dependency)}
                </div>
                <div className="topology-alarm">{words.errors(dependency)}</div>
                {dependency.unserved && (
                  <div>
                    <Link
                      to={links.traces(range, { service: dependency.callee, errorsOnly: true })}
                    >
                      {words.unserved(dependency)}
                    </Link>
                  </div>
                )}
              </li>
            ))}
          </ul>
        </div>
      )
    );
  };
  // A service without spans shows in the traces of its caller.
  const caller = map.dependencies.find(({ callee, spans }) => callee === service && spans)?.caller;
  const traced = selected.spans === 0 ? caller : service;

  return (
    <>
      <div className="row">
        <h2 className="title grow clip" title={service}>
          {service}
        </h2>
        <IconButton icon="cross" label={t('back')} onClick={() => onSelect(null)} />
      </div>
      <div className="muted">{words.spans(selected)}</div>
      <div className="toolbar">
        <Link to={links.metrics(range, { service })}>{t('metrics')}</Link>
        <Link to={links.logs(range, { service })}>{t('logs')}</Link>
        <Link to={links.traces(range, { service: traced })}>
          {traced === service
            ? t('traces')
            : traced
              ? t('callerTraces', { caller: traced })
              : t('allTraces')}
        </Link>
      </div>
      {selected.faults.length > 0 && (
        <div>
          <h3>{t('faults')}</h3>
          <ul>
            {selected.faults.map((fault) => (
              <li key={JSON.stringify(fault)}>
                <span className="topology-alarm">{format.faultType(fault.type)}</span>
                <div className="muted">
                  {format.time(fault.start)} · {format.length(fault.duration)}
                </div>
              </li>
            ))}
          </ul>
        </div>
      )}
      {neighbours('callee', 'caller')}
      {neighbours('caller', 'callee')}
    </>
  );
}
