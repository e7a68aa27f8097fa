import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import type { Tallied, Tally } from "../../bindings";
import {
  Await,
  ControlNames,
  closeDialog,
  EmptyState,
  FormDialog,
  grouped,
  messageText,
  type OptionNames,
  plural,
  toast,
} from "../../kit";
import { currentProject, undoable } from "../../shell";
import type { Outcome } from "./plans";
import { Remarks } from "./Remarks";
import { Review, type Reviewed, type Ticks } from "./Review";

interface ReviewDialogProps<Plan> {
  verb: "Import" | "Refresh" | "Export" | "Sync";
  title: string;
  description?: string;
  /** What is counted: "agent" or "file". */
  noun: string;
  /** Absent until there is enough to plan with. */
  plan?: UseQueryResult<Tallied<Plan>>;
  items: (plan: Plan) => Reviewed[];
  /** What stands in place of a plan that has no items. */
  empty: { title: string; text?: string; actions?: ReactNode };
  /** The labels of the options' controls. */
  controls: OptionNames;
  apply: () => Promise<Outcome>;
  /** Lets the user leave items out. */
  ticks?: Ticks;
  /** The button's text when there is something to save though no file changes. */
  idleAction?: string;
  /** An option has changed, and the plan has yet to follow. */
  isPending?: boolean;
  /** The options. */
  children: ReactNode;
}

const NOTHING: Tally = { written: 0, removed: 0, held: 0 };

/** Shows a dry run that follows its options and the disk, and applies it on request. */
export function ReviewDialog<Plan>({
  verb,
  title,
  description,
  noun,
  plan,
  items,
  empty,
  controls,
  apply,
  ticks,
  idleAction,
  isPending,
  children,
}: ReviewDialogProps<Plan>) {
  const listed = plan?.data ? items(plan.data.result) : [];
  const planned = plan?.data?.tally ?? NOTHING;
  const unticked = listed.filter((item) => item.fingerprint && ticks?.unticked.has(item.key)).length;
  const due = { ...planned, written: planned.written - unticked, held: planned.held + unticked };
  const applying = useMutation({
    mutationFn: async () => {
      const { tally: done, failure } = await apply();
      if (total(done) > 0) {
        toast(describe(done, noun, `${verb}ed`, "Removed"), { undo: await undoable(currentProject()) });
      }
      if (total(done) >= total(due)) return;
      if (!failure?.reason) throw new Error("The files changed after the plan was made.");
      throw new Error(`${failure.name}: ${messageText(failure.reason, controls)}`);
    },
    onSuccess: closeDialog,
  });
  const nothing = (
    <EmptyState icon={Inbox} title={empty.title} actions={empty.actions}>
      {empty.text}
    </EmptyState>
  );
  return (
    <ControlNames value={controls}>
      <FormDialog
        size="large"
        title={title}
        description={description}
        onSubmit={() => applying.mutate()}
        action={total(due) > 0 ? describe(due, noun, verb, "Remove") : (idleAction ?? verb)}
        disabled={(total(due) === 0 && !idleAction) || plan?.isPlaceholderData || isPending}
        busy={applying.isPending}
        error={applying.error}
        aside={
          <span className="muted" role="status">
            {due.held > 0 && `${plural(due.held, noun)} will be left out.`}
          </span>
        }
      >
        {children}
        {listed.length > 1 && <Remarks remarks={plan?.data?.summary ?? []} />}
        {plan ? (
          <Await query={plan}>
            {() => (listed.length > 0 ? <Review items={listed} ticks={ticks} /> : nothing)}
          </Await>
        ) : (
          nothing
        )}
      </FormDialog>
    </ControlNames>
  );
}

function total({ written, removed }: Tally) {
  return written + removed;
}

/** "Export 2 files", "Remove 9 files" or "Export 2 files, remove 9". */
function describe({ written, removed }: Tally, noun: string, write: string, remove: string) {
  if (written === 0) return `${remove} ${plural(removed, noun)}`;
  const writes = `${write} ${plural(written, noun)}`;
  return removed === 0 ? writes : `${writes}, ${remove.toLowerCase()} ${grouped(removed)}`;
}
