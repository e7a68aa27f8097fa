/** Saving what was typed when its field goes away. A shortcut takes it away without a `blur` event. */

import { useEffect, useEffectEvent } from "react";

const savers = new Set<() => unknown>();

/** Runs `save` when the component is removed, and before the app quits. */
export function useOnLeave(save: () => unknown) {
  const saveLatest = useEffectEvent(save);
  useEffect(() => {
    const saver = () => saveLatest();
    savers.add(saver);
    return () => {
      savers.delete(saver);
      saver();
    };
  }, []);
}

/** WebKit writes `localStorage` to disk half a second after a change, and not when the app ends. */
const STORAGE_DELAY_MS = 1000;

let lastTypedAt = Number.NEGATIVE_INFINITY;
addEventListener("input", () => {
  lastTypedAt = performance.now();
});

export async function saveBeforeQuitting() {
  await Promise.allSettled([...savers].map((save) => save()));
  await new Promise((resolve) =>
    setTimeout(resolve, Math.max(0, lastTypedAt + STORAGE_DELAY_MS - performance.now())),
  );
}
