/** Writes unsaved text to the backend as it is typed, in order, skipping versions already outdated. */

import type { FileId } from "../../bindings";
import { toastError } from "../../kit";

const waiting = new Map<FileId, () => Promise<unknown>>();
let queue: Promise<unknown> = Promise.resolve();

/** Runs `write` after the writes before it, unless a later one for the same file comes first. */
export function queueDraft(file: FileId, write: () => Promise<unknown>) {
  waiting.set(file, write);
  queue = queue
    .then(() => {
      const latest = waiting.get(file);
      waiting.delete(file);
      return latest?.();
    })
    .catch(toastError);
}

export function draftsWritten() {
  return queue;
}
