import type { ImportPlan, Message, Tally } from "../../bindings";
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

/** What applying did, and why a change that was due failed. */
export interface Outcome {
  tally: Tally;
  failure?: { name: string; reason?: Message };
}

/** The outcome of imports or refreshes, of which `shown` were on screen. */
export function outcome(tally: Tally, done: ImportPlan[], shown: ImportPlan[]): Outcome {
  const due = new Set(shown.filter((plan) => plan.fingerprint).map(planKey));
  const failed = done.find((plan) => due.has(planKey(plan)) && plan.diagnostics.length > 0);
  return { tally, failure: failed && { name: failed.name, reason: failed.diagnostics.at(-1) } };
}

/** Sent with a write, so that it makes only the changes that were on screen. */
export function fingerprints(items: { fingerprint?: string }[]) {
  return items.flatMap(({ fingerprint }) => fingerprint ?? []);
}

function planKey(plan: ImportPlan) {
  return `${plan.sourcePath} ${plan.sourceName} ${plan.targetScope} ${plan.destinationPath}`;
}
