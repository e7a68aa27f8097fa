import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { Await, closeDialog, EmptyState, FormDialog, grouped, plural, toast } from "../../kit";
import type { Changes } from "./plans";
import { Review, type Reviewed } from "./Review";

interface ReviewDialogProps<Plan> {
  verb: "Import" | "Refresh" | "Export";
  title: string;
  /** What is counted: "agent" or "file". */
  noun: string;
  /** Absent until there is enough to plan with. */
  plan?: UseQueryResult<Plan>;
  items: (plan: Plan) => Reviewed[];
  empty: string;
  /** What applying would do. */
  due: Changes;
  /** Resolves to what it did, and why any other change that was due failed. */
  apply: () => Promise<Changes & { failure?: string }>;
  /** The options. */
  children: ReactNode;
}

/** Shows a dry run that follows its options and the disk, and applies it on request. */
export function ReviewDialog<Plan>({
  verb,
  title,
  noun,
  plan,
  items,
  empty,
  due,
  apply,
  children,
}: ReviewDialogProps<Plan>) {
  const applying = useMutation({
    mutationFn: async () => {
      const done = await apply();
      if (total(done) > 0) toast(describe(done, noun, `${verb}ed`, "Removed"));
      if (total(done) < total(due))
        throw new Error(done.failure ?? "The files changed after the plan was made.");
    },
    onSuccess: closeDialog,
  });
  const listed = plan?.data ? items(plan.data) : [];
  const held = listed.filter(({ status }) => status === "conflict" || status === "blocked").length;
  const nothing = <EmptyState icon={Inbox} title={empty} />;
  return (
    <FormDialog
      size="large"
      title={title}
      onSubmit={() => applying.mutate()}
      action={total(due) > 0 ? describe(due, noun, verb, "Remove") : verb}
      disabled={total(due) === 0 || plan?.isPlaceholderData}
      busy={applying.isPending}
      error={applying.error}
      aside={
        <span className="muted" role="status">
          {held > 0 && `${plural(held, noun)} will be left out.`}
        </span>
      }
    >
      {children}
      {plan ? (
        <Await query={plan}>{() => (listed.length > 0 ? <Review items={listed} /> : nothing)}</Await>
      ) : (
        nothing
      )}
    </FormDialog>
  );
}

function total({ written, removed }: Changes) {
  return written + removed;
}

/** "Export 2 files", "Remove 9 files" or "Export 2 files, remove 9". */
function describe({ written, removed }: Changes, noun: string, write: string, remove: string) {
  if (written === 0) return `${remove} ${plural(removed, noun)}`;
  const writes = `${write} ${plural(written, noun)}`;
  return removed === 0 ? writes : `${writes}, ${remove.toLowerCase()} ${grouped(removed)}`;
}
