import { create } from "zustand";
import { act, onEvent } from "../../api";
import type { Activity, ModelStatus } from "../../bindings";
import { toast } from "../../kit";

/** The download or the embedding that is under way. */
export const useActivity = create<{ activity: Activity | null }>(() => ({ activity: null }));

onEvent("activity", (activity) => useActivity.setState({ activity }));

export async function installModel() {
  await act("install_model", {});
  toast("Search by meaning is on");
}

export function downloadSize({ downloadBytes }: ModelStatus) {
  return `${Math.round(downloadBytes / 1e6)} MB`;
}
