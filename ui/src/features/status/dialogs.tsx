/** What settling a finding would change, with a button that changes it and a way back. */

import { useMutation } from "@tanstack/react-query";
import { act, useCall } from "../../api";
import {
  Await,
  ConfirmDialog,
  closeDialog,
  FormDialog,
  Notice,
  Patch,
  plural,
  Quoted,
  toast,
  toastError,
  visible,
} from "../../kit";
import { undoable, useProject, useShortPath } from "../../shell";
import { refusals, toolNames } from "../switches/switching";

export function DisableDialog({ references, saves }: { references: string[]; saves: number }) {
  const project = useProject();
  const shortPath = useShortPath();
  const plan = useCall("preview_disabling", { project, references }, { gcTime: 0 });
  const changed = plan.data?.items.filter(({ status }) => status === "changed") ?? [];
  const subject = visible(references.length === 1 ? `${references[0]}` : plural(references.length, "agent"));
  const disable = useMutation({
    mutationFn: async () => {
      await act("set_enabled", { project, names: references, enabled: false });
      toast(`Switched off ${subject}`, { undo: await undoable(project) });
    },
    onSuccess: closeDialog,
  });
  const ownNames = changed.filter(({ tool }) => tool === "rolecall").map(({ name }) => name);
  return (
    <FormDialog
      title={`Switch off ${subject}`}
      description={`This saves ${plural(saves, "token")} in every request in this project. No agent’s file changes.`}
      size="medium"
      action="Switch off"
      disabled={changed.length === 0}
      busy={disable.isPending}
      error={disable.error}
      onSubmit={() => disable.mutate()}
    >
      <Await query={plan}>
        {(planned) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
          <section className="stack" aria-label="Changes" tabIndex={0}>
            {planned.files.map(({ path, diff, isPersonal }) => (
              <div key={path} className="stack">
                <p>
                  <code>{visible(shortPath(path))}</code>{" "}
                  <span className="muted">
                    {isPersonal ? "is kept out of git" : "reaches your team if you commit it"}
                  </span>
                </p>
                <Patch text={asHunk(diff)} excerpt />
              </div>
            ))}
            {ownNames.length > 0 && <p>Rolecall stops offering {visible(ownNames.join(", "))}.</p>}
            {refusals(planned).map((reason) => (
              <Notice key={reason} tone="warning">
                <Quoted text={reason} />
              </Notice>
            ))}
            {planned.stillLoadedBy.length > 0 && (
              <Notice tone="warning">Still loaded by {toolNames(planned.stillLoadedBy)}.</Notice>
            )}
          </section>
        )}
      </Await>
    </FormDialog>
  );
}

export function DeleteDialog({ paths }: { paths: string[] }) {
  const project = useProject();
  const shortPath = useShortPath();
  async function remove() {
    const { deleted, failures } = await act("delete_files", { project, paths });
    failures.forEach(toastError);
    if (deleted.length > 0)
      toast(`Deleted ${plural(deleted.length, "file")}`, { undo: await undoable(project) });
  }
  return (
    <ConfirmDialog
      title={`Delete ${plural(paths.length, "file")}?`}
      action="Delete"
      danger
      onConfirm={remove}
    >
      <div className="stack">
        <pre className="code">{visible(paths.map(shortPath).join("\n"))}</pre>
        <p>This tool has no switch for a single agent. History keeps a copy of each file.</p>
      </div>
    </ConfirmDialog>
  );
}

/** A switch's diff has only the lines that come and go, with no place in the file. */
function asHunk(lines: string) {
  const count = lines.split("\n").length;
  return `@@ -1,${count} +1,${count} @@\n${lines}`;
}
