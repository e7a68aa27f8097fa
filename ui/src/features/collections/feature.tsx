/** Collections: adding them, and installing and upgrading their agents. */

import { CircleArrowUp, Package, PackagePlus } from "lucide-react";
import { onDemand, openDialog } from "../../kit";
import { type Feature, navigate } from "../../shell";
import { MoreInCollections } from "./MoreInCollections";
import { Origin } from "./Origin";
import { AddDialog, InstallDialog, openUpgrade } from "./openers";

export const feature: Feature = {
  views: [
    {
      id: "collections",
      title: "Collections",
      icon: Package,
      order: 18,
      component: onDemand(() => import("./CollectionsView")),
    },
  ],
  commands: [
    {
      title: "Install from a collection…",
      icon: Package,
      addsAgents: true,
      run: () => navigate("collections"),
    },
    { title: "Add a collection…", icon: PackagePlus, run: () => openDialog(<AddDialog />) },
    { title: "Check installed agents for updates", icon: CircleArrowUp, run: () => openUpgrade() },
  ],
  agentActions: [
    {
      title: "Install…",
      icon: PackagePlus,
      order: 5,
      primary: true,
      multiple: true,
      requires: "install",
      run: (rows) => openDialog(<InstallDialog rows={rows} />),
    },
  ],
  previewSections: [Origin],
  banners: [MoreInCollections],
  firstSteps: [
    {
      title: "Browse collections",
      order: 10,
      when: ["no agents", "one tool"],
      run: () => navigate("collections"),
    },
  ],
};
