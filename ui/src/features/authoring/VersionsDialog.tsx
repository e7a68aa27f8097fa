/** Saved versions of files, each beside what restoring it would change. */

import type { UseQueryResult } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { useAction, useCall } from "../../api";
import type { Reason, Version } from "../../bindings";
import { Await, closeDialog, EmptyState, FormDialog, ListItem, Patch, toast, visible } from "../../kit";
import { showAgent, useProject, useShortPath } from "../../shell";
import "./versions.css";

const REASONS: Record<Reason, string> = {
  update: "Replaced by an edit",
  delete: "Deleted",
  fix: "Replaced by a fix",
  restore: "Replaced by an older version",
  import: "Replaced by an import",
  refresh: "Replaced by a refresh",
  export: "Replaced by an export",
  patch: "Replaced by a run’s patch",
  install: "Replaced by an install",
  upgrade: "Replaced by an upgrade",
  uninstall: "Uninstalled",
  sync: "Replaced by a sync",
  switch: "Replaced by a switch",
  set: "Replaced by a change of model or tools",
  rename: "Replaced by a rename",
  undo: "Replaced by an undo",
  draft: "Typed, then discarded",
};

const keyOf = ({ file, version }: Version) => `${file} ${version}`;

interface VersionsProps {
  title: string;
  query: UseQueryResult<Version[]>;
  label: (version: Version) => string;
  empty: string;
}

export function VersionsDialog({ title, query, label, empty }: VersionsProps) {
  const project = useProject();
  // The choice is kept by key, so that a version which arrives meanwhile does not change what is restored.
  const [chosenKey, setChosenKey] = useState<string>();
  const restore = useAction("restore_version");
  const chosen = query.data?.find((version) => keyOf(version) === chosenKey) ?? query.data?.[0];
  if (chosen && keyOf(chosen) !== chosenKey) setChosenKey(keyOf(chosen));

  function submit() {
    if (!chosen) return;
    const onSuccess = () => {
      closeDialog();
      showAgent({ sourcePath: chosen.sourcePath });
      toast(`Restored version ${chosen.version} of ${chosen.name}`);
    };
    restore.mutate({ project, file: chosen.file, version: chosen.version }, { onSuccess });
  }

  return (
    <FormDialog
      title={title}
      size="large"
      onSubmit={submit}
      action="Restore"
      disabled={!chosen}
      busy={restore.isPending}
      error={restore.error}
    >
      <Await query={query}>
        {(versions) =>
          chosen ? (
            <div className="versions">
              <nav aria-label="Versions">
                {versions.map((version) => (
                  <ListItem
                    key={keyOf(version)}
                    selected={version === chosen}
                    onClick={() => setChosenKey(keyOf(version))}
                  >
                    {label(version)}
                  </ListItem>
                ))}
              </nav>
              <Change project={project} of={chosen} />
            </div>
          ) : (
            <EmptyState icon={History} title="Nothing to restore">
              {empty}
            </EmptyState>
          )
        }
      </Await>
    </FormDialog>
  );
}

function Change({ project, of: { file, version, reason, sourcePath } }: { project: string; of: Version }) {
  const shortPath = useShortPath();
  const query = useCall("compare_version", { project, file, version });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
    <section className="stack" aria-label="What restoring changes" tabIndex={0}>
      <p className="muted">
        {REASONS[reason]}. Restoring it makes these changes to <code>{visible(shortPath(sourcePath))}</code>:
      </p>
      <Await query={query}>{({ diff }) => <Patch text={diff} />}</Await>
    </section>
  );
}
