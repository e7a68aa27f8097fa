import { CircleCheck } from "lucide-react";
import { useAction, useCall } from "../../api";
import type { FixReport } from "../../bindings";
import {
  Await,
  closeDialog,
  EmptyState,
  ErrorNotice,
  FormDialog,
  Patch,
  plural,
  toast,
  toastError,
  visible,
} from "../../kit";
import { undoable, useProject, useShortPath } from "../../shell";
import "./problems.css";

/** More diffs than anyone reads before agreeing. */
const SHOWN = 50;

/** Shows what fixing `paths`, or with none the whole project, would change, and then does it. */
export default function FixDialog({ paths }: { paths: string[] }) {
  const project = useProject();
  const shortPath = useShortPath();
  const plan = useCall("fix_files", { project, paths, dryRun: true });
  const fix = useAction("fix_files");
  const planned = plan.data?.items ?? [];

  function submit() {
    const paths = planned.map((item) => item.sourcePath);
    fix.mutate({ project, paths, dryRun: false }, { onSuccess: (fixed) => report(project, fixed) });
  }

  return (
    <FormDialog
      title="Fix problems"
      description="Only repairs with one right answer are made. Nothing else in a file changes."
      size="large"
      onSubmit={submit}
      action={planned.length > 0 ? `Fix ${plural(planned.length, "file")}` : "Fix"}
      disabled={planned.length === 0}
      busy={fix.isPending}
      error={fix.error}
    >
      <Await query={plan}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState icon={CircleCheck} title="Nothing to fix automatically" />
          ) : (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
            <section className="problems stack" aria-label="Changes" tabIndex={0}>
              {items.slice(0, SHOWN).map(({ sourcePath, diff, error }) => (
                <div key={sourcePath} className="stack">
                  <h3 className="truncate">{visible(shortPath(sourcePath))}</h3>
                  <ErrorNotice error={error} />
                  <Patch text={diff} />
                </div>
              ))}
              {items.length > SHOWN && (
                <p className="muted">And {plural(items.length - SHOWN, "more file")}.</p>
              )}
            </section>
          )
        }
      </Await>
    </FormDialog>
  );
}

async function report(project: string, { items }: FixReport) {
  closeDialog();
  const failures = items.flatMap(({ error }) => error ?? []);
  failures.forEach(toastError);
  const fixed = items.length - failures.length;
  if (fixed > 0)
    toast(`Fixed ${plural(fixed, "file")}`, {
      detail: "The old text is in history.",
      undo: await undoable(project),
    });
}
