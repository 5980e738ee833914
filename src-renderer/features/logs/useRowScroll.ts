import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type RefObject,
} from 'react';
import { flushSync } from 'react-dom';
import { clamp, ROW_HEIGHT, scrollScale, type ScrollScale } from './scrollScale';

interface RowScroll {
  ref: RefObject<HTMLDivElement | null>;
  viewHeight: number;
  scale: ScrollScale;
  onScroll: () => void;
}

/**
 * Keeps an element's scroll bar and `top` in step. `top` is the truth: a compressed bar is too
 * coarse to name a row, so the wheel then moves `top` directly and the bar follows.
 */
export function useRowScroll(rows: number, top: number, setTop: (top: number) => void): RowScroll {
  const ref = useRef<HTMLDivElement>(null);
  const known = useRef({ scrollTop: 0, top: 0 });
  const [viewHeight, setViewHeight] = useState(0);
  const scale = scrollScale(rows, viewHeight);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (!scale.isCompressed || event.ctrlKey) return;
    event.preventDefault();
    known.current.top = clamp(known.current.top + event.deltaY / ROW_HEIGHT, scale.lastTop);
    setTop(known.current.top);
  });
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setViewHeight(element.clientHeight));
    const listener = (event: WheelEvent): void => onWheel(event);
    observer.observe(element);
    element.addEventListener('wheel', listener, { passive: false });
    return () => {
      observer.disconnect();
      element.removeEventListener('wheel', listener);
    };
  }, []);

  const moveBar = useEffectEvent(() => {
    const element = ref.current;
    if (!element) return;
    // Writing back what the bar itself reported would cut a smooth scroll short.
    if (top !== scale.topAt(known.current.scrollTop)) {
      element.scrollTop = scale.scrollTopOf(top);
      known.current.scrollTop = element.scrollTop;
    }
    known.current.top = top;
  });
  useLayoutEffect(() => moveBar(), [top, rows, viewHeight]);

  const onScroll = (): void => {
    const scrollTop = ref.current?.scrollTop ?? 0;
    if (scrollTop === known.current.scrollTop) return;
    known.current.scrollTop = scrollTop;
    // React would otherwise wait until this frame is drawn, with the rows of the old place.
    flushSync(() => setTop(scale.topAt(scrollTop)));
  };
  return { ref, viewHeight, scale, onScroll };
}
