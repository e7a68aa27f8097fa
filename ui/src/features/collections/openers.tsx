/** Opens the dialogs, which load only when they are first needed. */

import { act } from "../../api";
import type { Scope, Tool } from "../../bindings";
import { onDemand, openDialog, toast } from "../../kit";
import { currentProject } from "../../shell";

export const AddDialog = onDemand(() => import("./AddDialog"));
export const InstallDialog = onDemand(() => import("./InstallDialog"));
const UpgradeDialog = onDemand(() => import("./UpgradeDialog"));

/** What names exactly one installed file to the backend. */
export function selectorOf(tool: Tool, name: string, scope: Scope) {
  return { names: [`${tool}:${name}`], scope };
}

/** Fetches, and shows those of the named agents that are not up to date. No names stands for all. */
export async function openUpgrade(names: string[] = [], scope?: Scope) {
  const items = await act("check_for_upgrades", { project: currentProject() });
  const unreachable = items.find((item) => item.unreachable);
  if (unreachable)
    toast(`Could not check ${unreachable.collection}`, {
      detail: unreachable.diagnostics[0],
      tone: "warning",
    });
  if (items.some((item) => item.status !== "up-to-date" && !item.unreachable)) {
    openDialog(<UpgradeDialog names={names} scope={scope} />);
  } else if (!unreachable) {
    toast(
      items.length > 0 ? "Every installed agent is up to date" : "No agent is installed from a collection",
    );
  }
}
