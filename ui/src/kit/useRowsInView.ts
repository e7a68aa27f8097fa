/** Long lists draw only the rows in view. Their rows have one height, so nothing is measured. */

import { type RefObject, useLayoutEffect, useState, useSyncExternalStore } from "react";
import { flushSync } from "react-dom";

/** Drawn above the view, so that scrolling up meets no gap. */
const SPARE_ROWS = 2;

export function useRowsInView(scroller: RefObject<HTMLElement | null>, count: number, rowHeight: number) {
  // The first row whose top is in view.
  const [top, setTop] = useState(0);
  // No list is as tall as the window, which leaves spare rows below.
  const inWindow = useSyncExternalStore(onResize, () => Math.ceil(innerHeight / rowHeight));

  useLayoutEffect(() => {
    const list = scroller.current;
    const follow = () => flushSync(() => setTop(Math.ceil((list?.scrollTop ?? 0) / rowHeight)));
    list?.addEventListener("scroll", follow);
    return () => list?.removeEventListener("scroll", follow);
  }, [scroller, rowHeight]);

  const end = Math.min(count, top + inWindow);
  const start = Math.max(0, end - inWindow - SPARE_ROWS);
  return {
    positions: Array.from({ length: end - start }, (_, offset) => start + offset),
    height: count * rowHeight,
    isScrolled: top > 0,
    /** Scrolls no further than it takes to show that row whole. */
    scrollTo(position: number) {
      const list = scroller.current;
      if (!list) return;
      const bottomAligned = (position + 1) * rowHeight - list.clientHeight;
      list.scrollTop = Math.min(position * rowHeight, Math.max(bottomAligned, list.scrollTop));
      setTop(Math.ceil(list.scrollTop / rowHeight));
    },
  };
}

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}
