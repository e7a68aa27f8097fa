/** The library: every agent on the machine, to search, preview, switch and file. */

import { Copy, FolderInput, Search, ToggleLeft, ToggleRight, UsersRound } from "lucide-react";
import { onDemand, openDialog, toast } from "../../kit";
import type { Feature } from "../../shell";
import { AgentsView } from "./AgentsView";
import { focusSearch } from "./browsing";
import { setEnabled } from "./changes";

const MoveDialog = onDemand(() => import("./MoveDialog"));

export const feature: Feature = {
  // Not on demand: the window opens on it.
  views: [{ id: "agents", title: "Agents", icon: UsersRound, order: 10, component: AgentsView }],
  commands: [{ title: "Search agents", icon: Search, shortcut: "Mod+F", run: focusSearch }],
  agentActions: [
    {
      title: "Enable",
      icon: ToggleRight,
      order: 60,
      multiple: true,
      requires: "enable",
      run: (rows) => setEnabled(rows, true),
    },
    {
      title: "Disable",
      icon: ToggleLeft,
      order: 61,
      multiple: true,
      requires: "disable",
      run: (rows) => setEnabled(rows, false),
    },
    {
      title: "Move to folder…",
      icon: FolderInput,
      order: 62,
      shortcut: "Mod+M",
      multiple: true,
      requires: "move",
      run: (rows) => openDialog(<MoveDialog rows={rows} />),
    },
    {
      title: "Copy path",
      icon: Copy,
      order: 70,
      requires: "open-file",
      run: ([row]) => navigator.clipboard.writeText(row.sourcePath).then(() => toast("Copied the path")),
    },
  ],
};
