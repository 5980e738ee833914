import { useState } from 'react';
import type { RangeText } from '../../ui/relativeRange';
import { useSource } from '../../ui/source';
import { rangeToSave } from './savedView';

interface WholeRange {
  /** The range is all of the archive, or was before the archive grew. */
  isWhole: boolean;
  /** It is whole, but the archive has grown or still may. */
  isOutgrown: boolean;
}

/** An archive's range grows while it is imported. Whoever had all of it gets all of it next. */
export function useWholeRange(range: RangeText): WholeRange {
  const { archive } = useSource();
  const whole = archive?.summary.range;
  const [wholes, setWholes] = useState([whole]);
  if (JSON.stringify(wholes.at(-1)) !== JSON.stringify(whole)) setWholes([...wholes, whole]);
  const isWhole = wholes.some((one) => rangeToSave(range, one) === null);
  const mayHaveGrown = archive?.awaited !== undefined || rangeToSave(range, whole) !== null;
  return { isWhole, isOutgrown: isWhole && mayHaveGrown };
}
