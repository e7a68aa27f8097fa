import type { ExportItem, ImportPlan, Message, Tally } from "../../bindings";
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

/** One copy of an export or a sync, as the dialogs show it. */
export function reviewedCopy({ preview, ...item }: ExportItem): Reviewed {
  return {
    ...item,
    ...preview,
    key: `${item.target} ${item.reference}`,
    tool: formatLabel(item.target),
    destination: item.destinationPath,
    reasons: item.detail ? [item.detail] : [],
    sides: ["Source", `In ${formatLabel(item.target)}`],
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

/** The outcome of an export or a sync, of which `shown` were on screen. */
export function exportOutcome(tally: Tally, done: ExportItem[], shown: ExportItem[]): Outcome {
  const due = new Set(shown.filter((item) => item.fingerprint).map((item) => item.destinationPath));
  const failed = done.find((item) => due.has(item.destinationPath) && item.hold && !item.fingerprint);
  return { tally, failure: failed && { name: failed.name, reason: failed.detail } };
}

/** Sent with a write, so that it makes only the changes that were on screen. */
export function fingerprints(items: { fingerprint?: string }[]) {
  return items.flatMap(({ fingerprint }) => fingerprint ?? []);
}

export function planKey(plan: ImportPlan) {
  return `${plan.sourcePath} ${plan.sourceName} ${plan.targetScope} ${plan.destinationPath}`;
}
