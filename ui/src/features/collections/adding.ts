import { act } from "../../api";
import type { AddCollectionRequest, FetchedCollection } from "../../bindings";
import { plural, toast, toastError, visible } from "../../kit";
import { showGroup } from "../agents/browsing";

/** More would not fit a message. */
const MOST_NAMED = 3;

/** Fetches a collection, and goes to its agents. */
export async function addCollection(request: AddCollectionRequest) {
  const added = await act("add_collection", { request });
  announce(added);
  showGroup(`collection:${added.name}`);
}

export function announce({
  name,
  agents,
  commit,
  previousCommit,
  rewritten,
  skipped,
  error,
}: FetchedCollection) {
  if (error) return toastError(error);
  if (previousCommit === commit) return toast(`${name} is up to date`);
  const remarks = skipped.slice(0, MOST_NAMED).map(({ path, reason }) => `${path} is left out: ${reason}.`);
  if (skipped.length > MOST_NAMED) remarks.push(`So are ${plural(skipped.length - MOST_NAMED, "other")}.`);
  if (rewritten) remarks.unshift("It was force-pushed.");
  toast(`${previousCommit ? "Updated" : "Added"} ${name}: ${plural(agents, "agent")}`, {
    detail: remarks.length > 0 ? visible(remarks.join(" ")) : undefined,
  });
}
