import type { ImportPlan } from "../../bindings";
import { formatLabel } from "../../shell";
import type { Reviewed } from "./Review";

/** An import's or a refresh's plan, as the dialogs show it. */
export function reviewed(plan: ImportPlan, sides: Reviewed["sides"]): Reviewed {
  return {
    ...plan,
    key: planKey(plan),
    tool: formatLabel(plan.sourceTool),
    destination: plan.destinationPath || plan.sourcePath,
    reasons: plan.diagnostics,
    sides,
  };
}

/** What applying a plan does, or did, to files. */
export interface Changes {
  written: number;
  removed: number;
}

export function plannedChanges(plans: ImportPlan[]): Changes {
  return { written: plans.filter(({ status }) => status === "ready").length, removed: 0 };
}

/** The changes of imports or refreshes that were applied, and why any that was `shown` as ready failed. */
export function outcome(done: ImportPlan[], shown: ImportPlan[]) {
  const due = new Set(shown.filter(({ status }) => status === "ready").map(planKey));
  const failed = done.find((plan) => due.has(planKey(plan)) && plan.diagnostics.length > 0);
  return {
    written: done.filter((plan) => plan.contentDigest).length,
    removed: 0,
    failure: failed && `${failed.name}: ${failed.diagnostics.at(-1)}`,
  };
}

/** Sent with a write, so that it makes only the changes that were on screen. */
export function fingerprints(items: { fingerprint?: string }[]) {
  return items.flatMap(({ fingerprint }) => fingerprint ?? []);
}

function planKey(plan: ImportPlan) {
  return `${plan.sourcePath} ${plan.sourceName} ${plan.targetScope} ${plan.destinationPath}`;
}
