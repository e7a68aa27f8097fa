import { useMutation } from "@tanstack/react-query";
import { Check, FileDiff } from "lucide-react";
import { act, useCall } from "../../api";
import type { Run, RunResults } from "../../bindings";
import { Badge, Button, EmptyState, ErrorNotice, plural, toast } from "../../kit";
import { PatchList } from "../sessions/PatchList";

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
      <PatchList patches={patches} findings={findings}>
        {(patch) =>
          missing.includes(patch.id) ? (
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
          )
        }
      </PatchList>
    </>
  );
}
