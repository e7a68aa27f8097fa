import { ArrowLeftRight } from "lucide-react";
import { useCall } from "../../api";
import { plural, toastError } from "../../kit";
import { useProject } from "../../shell";
import { openSync } from "./openers";

/** Counts the agents that a sync would change. That includes deleted ones, which have no row to mark. */
export function SyncStatus() {
  const count = useCall("out_of_sync", { project: useProject() }).data?.length;
  if (!count) return null;
  return (
    <button type="button" className="row" onClick={() => openSync().catch(toastError)}>
      <ArrowLeftRight />
      {plural(count, "agent")} out of sync
    </button>
  );
}
