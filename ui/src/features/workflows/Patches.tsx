import { useMutation } from "@tanstack/react-query";
import { Check, FileDiff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { act, useCall } from "../../api";
import type { RecordedFinding, RecordedPatch, Run, RunResults } from "../../bindings";
import { Badge, Button, EmptyState, ErrorNotice, PaneBody, Patch, plural, toast, visible } from "../../kit";
import { Paged } from "../sessions/Paged";

/** A longer diff, such as one of a lockfile, is drawn only when it is asked for. */
const LONG_DIFF = 20_000;

interface PatchesProps {
  project: string;
  run: Run;
  results: RunResults;
}

export function Patches({ project, run: { id, status }, results: { patches, findings } }: PatchesProps) {
  // Nothing announces an edit to the checkout, so it is asked again whenever this comes into view.
  const held = useCall("applied_patches", { project, id }, { staleTime: 0 });
  const apply = useMutation({
    mutationFn: (patches: string[]) => act("apply_patches", { project, id, patches }),
    onSuccess: ({ applied, keptWorktree }) => {
      const rest = keptWorktree ? ". The run's worktree holds further changes that are in no patch" : "";
      toast(`Applied ${plural(applied.length, "patch", "patches")} to your checkout${rest}`);
    },
  });
  if (patches.length === 0) {
    return (
      <EmptyState icon={FileDiff} title={status === "running" ? "No patches yet" : "No patches"}>
        A step that records a patch proposes a change, which you can read and apply here.
      </EmptyState>
    );
  }

  const missing = patches.map((patch) => patch.id).filter((id) => !held.data?.includes(id));
  const isBusy = apply.isPending || held.isPending;
  const failure = apply.error ?? held.error;
  return (
    <>
      <div className="run-bar row">
        <span className="grow muted">
          {held.data &&
            `${held.data.length} of ${plural(patches.length, "patch", "patches")} in your checkout`}
        </span>
        <Button
          small
          variant="primary"
          disabled={isBusy || missing.length === 0}
          onClick={() => apply.mutate(missing)}
        >
          Apply all
        </Button>
      </div>
      {failure && (
        <div className="run-bar">
          <ErrorNotice error={failure} />
        </div>
      )}
      <PaneBody padded>
        <div className="workflow-page stack">
          <Paged items={patches}>
            {(patch) => (
              <PatchCard key={patch.id} patch={patch} findings={findings}>
                {missing.includes(patch.id) ? (
                  <Button
                    small
                    aria-label={`Apply ${patch.id}`}
                    disabled={isBusy}
                    onClick={() => apply.mutate([patch.id])}
                  >
                    Apply
                  </Button>
                ) : (
                  <Badge tone="success" icon={Check}>
                    Applied
                  </Badge>
                )}
              </PatchCard>
            )}
          </Paged>
        </div>
      </PaneBody>
    </>
  );
}

interface PatchCardProps {
  patch: RecordedPatch;
  findings: RecordedFinding[];
  /** Its button, or its state. */
  children: ReactNode;
}

function PatchCard({ patch: { id, summary, diff }, findings, children }: PatchCardProps) {
  const [isShown, setShown] = useState(diff.length < LONG_DIFF);
  const fixed = findings.filter(({ patchedBy }) => patchedBy.includes(id)).map(({ title }) => title);
  return (
    <article className="patch stack" aria-label={id}>
      <div className="row">
        <div className="grow">
          <h3>{visible(summary)}</h3>
          <p className="muted small">
            {visible(fixed.length > 0 ? `${id} · Fixes: ${fixed.join("; ")}` : id)}
          </p>
        </div>
        {children}
      </div>
      {isShown ? <Patch text={diff} /> : <Button onClick={() => setShown(true)}>Show this long diff</Button>}
    </article>
  );
}
