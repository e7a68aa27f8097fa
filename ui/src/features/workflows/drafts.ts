/** Chains that were edited and not yet saved. They outlive the view and the window. */

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { WorkflowDraft, WorkflowReport } from "../../bindings";

interface Kept {
  project: string;
  /** The name under which it is listed, whatever its form says now. */
  workflow: string;
  draft: WorkflowDraft;
}

const useKept = create<{ all: Kept[] }>()(
  persist(() => ({ all: [] as Kept[] }), { name: "workflow-drafts" }),
);

/** A project's drafts, by workflow. */
export function useDrafts(project: string) {
  const own = useKept((state) => state.all).filter((kept) => kept.project === project);
  return new Map(own.map(({ workflow, draft }) => [workflow, draft]));
}

/** Without a `draft`, forgets the one that is kept. */
export function keepDraft(project: string, workflow: string, draft?: WorkflowDraft) {
  useKept.setState(({ all }) => {
    const others = all.filter((kept) => kept.project !== project || kept.workflow !== workflow);
    return { all: draft ? [...others, { project, workflow, draft }] : others };
  });
}

/** The form as a stored workflow fills it, or an empty one. */
export function draftOf(stored?: WorkflowReport): WorkflowDraft {
  const { name = "", description = "", steps = [], fileDigest } = stored ?? {};
  return {
    name,
    description,
    steps: steps.map((step) => step.agent),
    origin: fileDigest ? { name, fileDigest } : null,
  };
}

export function saysTheSame(a: WorkflowDraft, b: WorkflowDraft) {
  return a.name === b.name && a.description === b.description && a.steps.join("\n") === b.steps.join("\n");
}
