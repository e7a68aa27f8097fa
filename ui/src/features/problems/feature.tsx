import { CircleAlert, TriangleAlert, Wrench } from "lucide-react";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Badge, grouped, onDemand, openDialog, plural } from "../../kit";
import { type Feature, useProject } from "../../shell";

const ProblemsView = onDemand(() => import("./ProblemsView"));
const FixDialog = onDemand(() => import("./FixDialog"));

export const feature: Feature = {
  views: [
    {
      id: "problems",
      title: "Problems",
      icon: TriangleAlert,
      order: 20,
      component: ProblemsView,
      badge: Count,
    },
  ],
  commands: [{ title: "Fix all problems", icon: Wrench, run: () => openDialog(<FixDialog paths={[]} />) }],
  rowBadges: [Unresolved],
};

function Count() {
  const { errors = 0, warnings = 0 } = useCall("problem_counts", { project: useProject() }).data ?? {};
  if (errors + warnings === 0) return null;
  return (
    <Badge
      tone={errors ? "danger" : "warning"}
      title={`${plural(errors, "error")}, ${plural(warnings, "warning")}`}
    >
      {grouped(errors + warnings)}
    </Badge>
  );
}

function Unresolved({ row }: { row: Row }) {
  const counts = useCall("problem_counts", { project: useProject() }).data;
  if (!counts?.unresolved.includes(row.sourcePath)) return null;
  return (
    <Badge tone="danger" icon={CircleAlert} title="It names something that this project does not have">
      Unresolved
    </Badge>
  );
}
