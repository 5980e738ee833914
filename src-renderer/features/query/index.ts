export { FilterButtons } from './FilterButtons';
export { QueryInput } from './QueryInput';
export { useSearchKeys } from './useSearchKeys';
export { useTyped } from './useTyped';
