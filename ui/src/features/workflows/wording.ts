/** Contracts and progress, put into words. */

import type { PlannedStep, RunStep } from "../../bindings";
import { grouped, listed } from "../../kit";

const PLURALS = new Map([
  ["amplify:finding", "findings"],
  ["amplify:patch", "patches"],
]);

/** How often a step runs, in a few words. */
export function cadence({ mode, mutatesWorktree }: PlannedStep) {
  return `${mode === "each" ? "Per group" : "Once"}${mutatesWorktree ? " · edits files" : ""}`;
}

/** What a step waits for, is given and records. Names are in backticks. */
export function contract({ dependsOn, consumes, produces, mutatesWorktree }: PlannedStep) {
  const given = consumes.map(({ kind, "group-by": names }) =>
    names ? `${kinds(kind)} grouped by ${listed(names.map((name) => `\`${name}\``))}` : `all ${kinds(kind)}`,
  );
  const waits = `After step${dependsOn.length > 1 ? "s" : ""} ${listed(dependsOn.map((step) => step + 1))}`;
  const phrases = [
    dependsOn.length > 0 ? waits : given.length === 0 && "Starts at once",
    given.length > 0 && `Takes ${listed(given)}`,
    produces.length > 0 && `Records ${listed(produces.map(kinds))}`,
    mutatesWorktree && "Edits files",
  ];
  return phrases.filter(Boolean).join(" · ");
}

/** "1 of 3 done", for a step that has several copies. */
export function tally({ copies, completedCopies }: RunStep) {
  return copies > 1 ? `${grouped(completedCopies)} of ${grouped(copies)} done` : undefined;
}

function kinds(kind: string) {
  return PLURALS.get(kind) ?? `\`${kind}\``;
}
