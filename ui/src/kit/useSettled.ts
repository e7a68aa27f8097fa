import { useEffect, useEffectEvent, useState } from "react";

/** Longer than the gap between two keys of a word. */
const TYPING_PAUSE_MS = 180;

/** `value`, which while `isTyping()` follows only at a pause, so that no key waits for it to be drawn. */
export function useSettled<Value>(value: Value, isTyping: () => boolean) {
  const [settled, setSettled] = useState<Value>();
  const delay = useEffectEvent(() => (settled && isTyping() ? TYPING_PAUSE_MS : 0));
  useEffect(() => {
    let timer: number | undefined;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setSettled(value), delay());
    };
    wait();
    addEventListener("input", wait);
    return () => {
      clearTimeout(timer);
      removeEventListener("input", wait);
    };
  }, [value]);
  return settled;
}
