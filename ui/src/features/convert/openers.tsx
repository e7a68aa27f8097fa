/** Opens the dialogs, which load only when they are first needed. */

import { call } from "../../api";
import type { ImportSource, Scope, Tool } from "../../bindings";
import { onDemand, openDialog, toast } from "../../kit";
import { currentProject } from "../../shell";

const ImportDialog = onDemand(() => import("./ImportDialog"));
const ExportDialog = onDemand(() => import("./ExportDialog"));
const SyncDialog = onDemand(() => import("./SyncDialog"));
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

/** No names stands for every Rolecall agent of the project, and no targets for those of last time. */
export async function openExport(names: string[], targets?: Tool[], scope: Scope = "project") {
  const chosen = targets ?? (await call("export_targets", { project: currentProject(), scope }));
  openDialog(<ExportDialog names={names} targets={chosen} scope={scope} />);
}

/** No names stands for every agent of the source. */
export async function openSync(names: string[] = [], scope: Scope = "project") {
  const choices = await call("sync_choices", { project: currentProject(), scope });
  openDialog(<SyncDialog key={scope} names={names} scope={scope} choices={choices} />);
}
