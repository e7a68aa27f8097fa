import { useEffect, useEffectEvent } from "react";

/** Hears every key pressed in the window, for as long as the component is shown. */
export function useKeyDown(handle: (event: KeyboardEvent) => unknown) {
  const onKeyDown = useEffectEvent(handle);
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
