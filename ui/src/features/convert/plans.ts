import type { ImportPlan, Tool } from "../../bindings";
import { formatLabel } from "../../shell";
import type { Reviewed } from "./Review";

export const EXPORT_TARGETS: Tool[] = [
  "claude-code",
  "codex",
  "cursor",
  "gemini-cli",
  "github-copilot",
  "opencode",
];

/** An import's or a refresh's plan, as the dialogs show it. */
export function reviewed(plan: ImportPlan, sides: Reviewed["sides"]): Reviewed {
  return {
    ...plan,
    key: `${plan.sourcePath} ${plan.sourceName} ${plan.targetScope}`,
    tool: formatLabel(plan.sourceTool),
    destination: plan.destinationPath || plan.sourcePath,
    reasons: plan.diagnostics,
    sides,
  };
}

/** How many plans applying would write. */
export function countDue(plans: ImportPlan[], replace: boolean) {
  return plans.filter(({ status }) => status === "ready" || (replace && status === "conflict")).length;
}

export function countWritten(plans: ImportPlan[]) {
  return plans.filter((plan) => plan.contentDigest).length;
}
