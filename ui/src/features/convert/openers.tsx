/** Opens the three dialogs, which load only when they are first needed. */

import { call } from "../../api";
import type { ImportSource, Scope, Tool } from "../../bindings";
import { onDemand, openDialog, toast } from "../../kit";
import { currentProject } from "../../shell";

const ImportDialog = onDemand(() => import("./ImportDialog"));
const ExportDialog = onDemand(() => import("./ExportDialog"));
export const RefreshDialog = onDemand(() => import("./RefreshDialog"));

/** Without a scope, each agent stays on its side: the project's, or the user's. */
export function openImport(sources: ImportSource[], scope?: Scope) {
  openDialog(<ImportDialog sources={sources} scope={scope} />);
}

export async function openImportOfFound() {
  const sources = await call("importable", { project: currentProject() });
  if (sources.length > 0) openImport(sources);
  else toast("No other tool has an agent left to import");
}

/** No names stands for every definition that the project stores. */
export function openExport(names: string[], targets: Tool[] = [], scope: Scope = "project") {
  openDialog(<ExportDialog names={names} targets={targets} scope={scope} />);
}
