/** What the agents cost, which are used, and what to do about the rest. */

import { ChartColumn } from "lucide-react";
import { useCall } from "../../api";
import { onDemand } from "../../kit";
import { type Feature, navigate, useProject } from "../../shell";

const StatusView = onDemand(() => import("./StatusView"));

/** The tools' records are not watched, since they change with every word that a model writes. */
const COUNT_EVERY = 60_000;

export const feature: Feature = {
  views: [{ id: "status", title: "Status", icon: ChartColumn, order: 15, component: StatusView }],
  firstSteps: [
    { title: "See what they cost", when: ["one tool", "several tools"], run: () => navigate("status") },
  ],
  statusItems: [CallCounter],
};

/** Draws nothing. It keeps the calls that the list shows current, whichever view is open. */
function CallCounter() {
  useCall("count_calls", { project: useProject() }, { refetchInterval: COUNT_EVERY });
  return null;
}
