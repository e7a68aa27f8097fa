import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { act, useCall } from "../../api";
import type { AppliedProfile, SwitchItem } from "../../bindings";
import {
  Await,
  Button,
  ConfirmDialog,
  closeDialog,
  FormDialog,
  Notice,
  openDialog,
  plural,
  Quoted,
  ScrollingList,
  Section,
  toast,
  visible,
} from "../../kit";
import { undoable, useProject, useShortPath } from "../../shell";
import { refusals } from "./switching";

/** Shows what applying a profile would switch, and then does it. */
export default function ApplyProfileDialog({ name }: { name: string }) {
  const project = useProject();
  const plan = useCall("apply_profile", { project, name, dryRun: true }, { gcTime: 0 });
  const apply = useMutation({
    mutationFn: async () => {
      const { items } = await act("apply_profile", { project, name, dryRun: false });
      toast(`Applied the profile ${name}`, {
        undo: items.some(isChanged) ? await undoable(project) : undefined,
      });
    },
    onSuccess: closeDialog,
  });
  const confirmation = (
    <ConfirmDialog
      title={`Delete the profile ${visible(name)}?`}
      action="Delete"
      danger
      onConfirm={() => act("delete_profile", { project, name })}
    >
      Every agent stays switched on or off as it is now.
    </ConfirmDialog>
  );
  return (
    <FormDialog
      title={`Apply the profile ${visible(name)}`}
      description="Its agents are switched on in this project, and all others off."
      size="medium"
      action="Apply"
      disabled={!plan.data?.items.some(isChanged)}
      busy={apply.isPending}
      error={apply.error}
      onSubmit={() => apply.mutate()}
      aside={
        <Button variant="ghost" icon={Trash2} onClick={() => openDialog(confirmation)}>
          Delete profile…
        </Button>
      }
    >
      <Await query={plan}>{(planned) => <Plan plan={planned} />}</Await>
    </FormDialog>
  );
}

function Plan({ plan }: { plan: AppliedProfile }) {
  const shortPath = useShortPath();
  const changed = plan.items.filter(isChanged);
  const namesOf = (enabled: boolean) =>
    changed.filter((item) => item.enabled === enabled).map(({ name }) => name);
  return (
    <>
      {changed.length === 0 && <Notice title="There is nothing to switch in this project" />}
      <Names title="Switches on" names={namesOf(true)} />
      <Names title="Switches off" names={namesOf(false)} />
      <Names title="This project lacks" names={plan.missing} />
      {refusals(plan).map((reason) => (
        <Notice key={reason} tone="warning">
          <Quoted text={reason} />
        </Notice>
      ))}
      {plan.files.map(({ path, isPersonal }) => (
        <p key={path} className="muted small">
          Changes <code>{visible(shortPath(path))}</code>,{" "}
          {isPersonal ? "which is kept out of git" : "which your team gets if you commit it"}.
        </p>
      ))}
    </>
  );
}

function Names({ title, names }: { title: string; names: string[] }) {
  const distinct = [...new Set(names)];
  if (distinct.length === 0) return null;
  return (
    <Section title={`${title} ${plural(distinct.length, "agent")}`}>
      <ScrollingList label={title} items={distinct}>
        {(name) => <div key={name}>{visible(name)}</div>}
      </ScrollingList>
    </Section>
  );
}

function isChanged({ status }: SwitchItem) {
  return status === "changed";
}
