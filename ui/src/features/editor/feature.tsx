import { ExternalLink, Pencil } from "lucide-react";
import { call } from "../../api";
import { currentProject, type Feature } from "../../shell";
import { DraftBanner } from "./DraftBanner";
import { openEditor } from "./open";

export const feature: Feature = {
  agentActions: [
    {
      title: "Edit",
      icon: Pencil,
      order: 10,
      primary: true,
      shortcut: "Mod+E",
      requires: "edit",
      run: ([row]) => openEditor(row.sourcePath),
    },
    {
      title: "Open in your editor",
      icon: ExternalLink,
      order: 35,
      requires: "open-file",
      run: ([row]) => call("open_externally", { project: currentProject(), path: row.sourcePath }),
    },
  ],
  banners: [DraftBanner],
};
