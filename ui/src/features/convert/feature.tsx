/** Sync, import, refresh and export, and what the library shows of an agent's copies in other tools. */

import { ArrowLeftRight, Download, FileDown, FolderDown, RefreshCw, Upload } from "lucide-react";
import { call } from "../../api";
import { onDemand, openDialog } from "../../kit";
import type { Feature } from "../../shell";
import { LineageBadges } from "./LineageBadges";
import { openExport, openImport, openImportOfFound, openSync, RefreshDialog } from "./openers";
import { SyncStatus } from "./SyncStatus";

const Relatives = onDemand(() => import("./Relatives"));

async function importPicked(picker: "pick_file" | "pick_folder") {
  const path = await call(picker, { title: "Import agents" });
  if (path) openImport([{ path }], "project");
}

export const feature: Feature = {
  commands: [
    { title: "Sync agents to other tools…", icon: ArrowLeftRight, addsAgents: true, run: () => openSync() },
    { title: "Import from other tools…", icon: Download, addsAgents: true, run: openImportOfFound },
    { title: "Import a file…", icon: FileDown, addsAgents: true, run: () => importPicked("pick_file") },
    { title: "Import a folder…", icon: FolderDown, addsAgents: true, run: () => importPicked("pick_folder") },
    { title: "Export the project’s Rolecall agents…", icon: Upload, run: () => openExport([]) },
    { title: "Refresh imported agents…", icon: RefreshCw, run: () => openDialog(<RefreshDialog />) },
  ],
  firstSteps: [{ title: "Keep them in step…", order: 20, when: ["several tools"], run: () => openSync() }],
  agentActions: [
    {
      title: "Import…",
      icon: Download,
      order: 10,
      multiple: true,
      requires: "import",
      run: (rows) =>
        openImport(
          rows.map(({ sourcePath, tool, name }) => ({ path: sourcePath, tool, sourceName: name })),
          rows.every((row) => row.scope === rows[0]?.scope) ? rows[0]?.scope : undefined,
        ),
    },
    {
      title: "Export…",
      icon: Upload,
      order: 40,
      multiple: true,
      requires: "export",
      run: (rows) => openExport(rows.map((row) => row.reference)),
    },
  ],
  rowBadges: [LineageBadges],
  previewSections: [Relatives],
  statusItems: [SyncStatus],
};
