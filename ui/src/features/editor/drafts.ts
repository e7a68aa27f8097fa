/** Writes unsaved text to the backend as it is typed, in order, skipping versions already outdated. */

import { toastError } from "../../kit";

const waiting = new Map<string, () => Promise<unknown>>();
let queue: Promise<unknown> = Promise.resolve();

/** Runs `write` after the writes before it, unless a later one for the same file comes first. */
export function queueDraft(path: string, write: () => Promise<unknown>) {
  waiting.set(path, write);
  queue = queue
    .then(() => {
      const latest = waiting.get(path);
      waiting.delete(path);
      return latest?.();
    })
    .catch(toastError);
}

export function draftsWritten() {
  return queue;
}
