import { useEffect, useEffectEvent, useState } from 'react';

/** A value once its JSON has stayed the same for `wait` ms, so that passing values ask nothing. */
export function useDebounced<Value>(value: Value, wait: number): Value {
  const [settled, setSettled] = useState(value);
  const settle = useEffectEvent(() => setSettled(value));
  const json = JSON.stringify(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(), wait);
    return () => clearTimeout(timer);
  }, [json, wait]);
  return settled;
}
