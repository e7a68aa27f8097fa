import {
  ArchiveRestore,
  Copy,
  FilePlus,
  History,
  SlidersHorizontal,
  TextCursorInput,
  Trash2,
  Undo2,
  WandSparkles,
} from "lucide-react";
import { onDemand, openDialog } from "../../kit";
import type { Feature } from "../../shell";
import { deleteWithUndo } from "./delete";

const NewAgentDialog = onDemand(() => import("./NewAgentDialog"));
const CopyDialog = onDemand(() => import("./CopyDialog"));
const HistoryDialog = onDemand(() => import("./HistoryDialog"));
const DeletedDialog = onDemand(() => import("./DeletedDialog"));
const UndoDialog = onDemand(() => import("./UndoDialog"));
const SetDialog = onDemand(() => import("./SetDialog"));
const RenameDialog = onDemand(() => import("./RenameDialog"));
const DeleteDialog = onDemand(() => import("./DeleteDialog"));

export const feature: Feature = {
  commands: [
    {
      title: "New agent…",
      icon: FilePlus,
      order: 5,
      shortcut: "Mod+N",
      addsAgents: true,
      run: () => openDialog(<NewAgentDialog />),
    },
    { title: "Undo the last change…", icon: Undo2, shortcut: "Mod+Z", run: () => openDialog(<UndoDialog />) },
    { title: "Restore a deleted agent", icon: ArchiveRestore, run: () => openDialog(<DeletedDialog />) },
  ],
  firstSteps: [
    { title: "New agent…", order: 10, when: ["no agents"], run: () => openDialog(<NewAgentDialog />) },
  ],
  agentActions: [
    {
      title: "Customize",
      icon: WandSparkles,
      order: 10,
      primary: true,
      requires: "customize",
      run: ([row]) => openDialog(<CopyDialog row={row} shadow />),
    },
    {
      title: "Change model or tools…",
      icon: SlidersHorizontal,
      order: 25,
      multiple: true,
      requires: "set",
      run: (rows) => openDialog(<SetDialog rows={rows} />),
    },
    {
      title: "Rename…",
      icon: TextCursorInput,
      order: 28,
      shortcut: "F2",
      requires: "rename",
      run: ([row]) => openDialog(<RenameDialog row={row} />),
    },
    {
      title: "Duplicate…",
      icon: Copy,
      order: 30,
      shortcut: "Mod+D",
      requires: "duplicate",
      run: ([row]) => openDialog(<CopyDialog row={row} />),
    },
    {
      title: "History",
      icon: History,
      order: 32,
      requires: "history",
      run: ([row]) => openDialog(<HistoryDialog row={row} />),
    },
    {
      title: "Delete",
      icon: Trash2,
      order: 90,
      shortcut: "Delete",
      danger: true,
      multiple: true,
      requires: "delete",
      run: deleteWithUndo,
      confirm: (rows) => openDialog(<DeleteDialog rows={rows} />),
    },
  ],
};
