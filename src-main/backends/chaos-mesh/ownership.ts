// How our objects are named, and told from everyone else's.
import { randomBytes, hash } from 'node:crypto';
import type { Experiment } from './experiment';

const MANAGED_BY = 'app.kubernetes.io/managed-by';
const MANAGER = 'arena-workstation';
const TARGET = `${MANAGER}/target`;
const FAULT = `${MANAGER}/fault`;
/** A copy of our object has all of its marks, but another name than this one states. */
const OBJECT = `${MANAGER}/object`;

const MAX_SLUG_LENGTH = 40;
const LABEL_VALUE = /^[a-z0-9](?:[\w.-]{0,61}[a-z0-9])?$/i;

function withSuffix(text: string, suffix: string): string {
  const words = text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return `${words.slice(0, MAX_SLUG_LENGTH)}-${suffix}`.replace(/-+/g, '-').replace(/^-/, '');
}

/** A label takes little of what a name may hold, so an annotation has the name itself. */
const labelValue = (name: string): string =>
  LABEL_VALUE.test(name) ? name : withSuffix(name, hash('sha256', name).slice(0, 16));

/** Never the same twice, so that a late request cannot reach a later firing. */
export const newObjectName = (fault: string): string =>
  withSuffix(fault, randomBytes(8).toString('hex'));

export const selectorFor = (target: string): string =>
  `${MANAGED_BY}=${MANAGER},${TARGET}=${labelValue(target)}`;

export function markedMetadata(
  { namespace, name }: { namespace: string; name: string },
  { target, fault }: { target: string; fault: string },
): object {
  return {
    namespace,
    name,
    labels: { [MANAGED_BY]: MANAGER, [TARGET]: labelValue(target), [FAULT]: labelValue(fault) },
    annotations: { [TARGET]: target, [FAULT]: fault, [OBJECT]: `${namespace}/${name}` },
  };
}

export function isOurs({ metadata }: Experiment, target: string): boolean {
  const { namespace, name, labels, annotations } = metadata;
  return (
    labels[MANAGED_BY] === MANAGER &&
    annotations[TARGET] === target &&
    annotations[OBJECT] === `${namespace}/${name}`
  );
}

export const faultNameOf = ({ metadata }: Experiment): string =>
  metadata.annotations[FAULT] ?? metadata.name;
