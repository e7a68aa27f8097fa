import { Undo2 } from "lucide-react";
import { useAction, useCall } from "../../api";
import type { Reversal, Undone } from "../../bindings";
import {
  Await,
  closeDialog,
  EmptyState,
  FormDialog,
  plural,
  ScrollingList,
  timeAgo,
  toast,
  visible,
} from "../../kit";
import { useProject, useShortPath } from "../../shell";

const REVERSALS: Record<Reversal, string> = {
  restored: "Gets its earlier text back",
  recreated: "Comes back",
  removed: "Is removed",
};

/** Names what the last change touched, whether it was made here or in a terminal, and takes it back. */
export default function UndoDialog() {
  const project = useProject();
  const last = useCall("last_change", { project }, { gcTime: 0 });
  const undo = useAction("undo");
  const onSuccess = () => {
    closeDialog();
    toast("Took back the last change");
  };
  return (
    <FormDialog
      title="Undo the last change?"
      action="Undo it"
      disabled={!last.data}
      busy={undo.isPending}
      error={undo.error}
      onSubmit={() => last.data && undo.mutate({ project, writtenAt: last.data.writtenAt }, { onSuccess })}
    >
      <Await query={last}>
        {(change) =>
          change ? <Change change={change} /> : <EmptyState icon={Undo2} title="Nothing to undo" />
        }
      </Await>
    </FormDialog>
  );
}

function Change({ change: { files, switches, writtenAt } }: { change: Undone }) {
  const shortPath = useShortPath();
  return (
    <>
      <p>
        Rolecall made it {timeAgo(writtenAt)}.
        {switches > 0 && ` It flipped ${plural(switches, "switch", "switches")}.`}
      </p>
      {files.length > 0 && (
        <ScrollingList label="Files" items={files}>
          {({ path, action }) => (
            <div key={path}>
              <div className="mono">{visible(shortPath(path))}</div>
              <div className="muted small">{REVERSALS[action]}</div>
            </div>
          )}
        </ScrollingList>
      )}
    </>
  );
}
