/** Switching agents on and off in the tools that load them, and profiles of those switches. */

import { BookmarkPlus, ToggleLeft, ToggleRight } from "lucide-react";
import type { Feature } from "../../shell";
import { openSaveProfile, ProfileList } from "./ProfileList";
import { setEnabled } from "./switching";

export const feature: Feature = {
  commands: [{ title: "Save the switches as a profile…", icon: BookmarkPlus, run: openSaveProfile }],
  agentActions: [
    {
      title: "Switch on",
      icon: ToggleRight,
      order: 60,
      multiple: true,
      requires: "enable",
      run: (rows) => setEnabled(rows, true),
    },
    {
      title: "Switch off",
      icon: ToggleLeft,
      order: 61,
      multiple: true,
      requires: "disable",
      run: (rows) => setEnabled(rows, false),
    },
  ],
  sidebarSections: [ProfileList],
};
