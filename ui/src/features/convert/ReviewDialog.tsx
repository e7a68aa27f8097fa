import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { Await, closeDialog, EmptyState, FormDialog, plural, toast } from "../../kit";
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
  /** How many items applying would write. */
  due: number;
  /** Resolves to how many it did write, and why any other that was due failed. */
  apply: () => Promise<{ written: number; failure?: string }>;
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
      const { written, failure } = await apply();
      if (written > 0) toast(`${verb}ed ${plural(written, noun)}`);
      if (written < due) throw new Error(failure ?? "The files changed after the plan was made.");
    },
    onSuccess: closeDialog,
  });
  const listed = plan?.data ? items(plan.data) : [];
  const held =
    listed.filter(({ status }) => ["ready", "written", "removed", "conflict", "blocked"].includes(status))
      .length - due;
  const nothing = <EmptyState icon={Inbox} title={empty} />;
  return (
    <FormDialog
      size="large"
      title={title}
      onSubmit={() => applying.mutate()}
      action={due > 0 ? `${verb} ${plural(due, noun)}` : verb}
      disabled={due === 0 || plan?.isPlaceholderData}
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
