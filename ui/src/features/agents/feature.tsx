/** The library: every agent on the machine, to search, preview and file. */

import { Copy, FolderInput, Search, UsersRound } from "lucide-react";
import { onDemand, openDialog, toast } from "../../kit";
import type { Feature } from "../../shell";
import { AgentsView } from "./AgentsView";
import { focusSearch } from "./browsing";
import { Cost } from "./Cost";
import { Welcome } from "./Welcome";

const MoveDialog = onDemand(() => import("./MoveDialog"));

export const feature: Feature = {
  // Not on demand: the window opens on it.
  views: [{ id: "agents", title: "Agents", icon: UsersRound, order: 10, component: AgentsView }],
  commands: [{ title: "Search agents", icon: Search, shortcut: "Mod+F", run: focusSearch }],
  banners: [Welcome],
  statusItems: [Cost],
  agentActions: [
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
