import { Workflow } from "lucide-react";
import { onDemand } from "../../kit";
import type { Feature } from "../../shell";
import { NEW, showWorkflow } from "./places";

export const feature: Feature = {
  views: [
    {
      id: "workflows",
      title: "Workflows",
      icon: Workflow,
      order: 40,
      component: onDemand(() => import("./WorkflowsView")),
    },
  ],
  commands: [{ title: "New workflow", icon: Workflow, run: () => showWorkflow(NEW) }],
};
