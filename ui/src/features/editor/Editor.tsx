/** The editor pane: a file's Markdown, its problems as they are typed, and what happens to it on disk. */

import type { EditorView } from "@codemirror/view";
import { useMutation, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { call, refresh } from "../../api";
import type { Document, Lint } from "../../bindings";
import {
  Await,
  Badge,
  Button,
  ErrorNotice,
  IconButton,
  matchesShortcut,
  Pane,
  PaneHeader,
  useKeyDown,
  useSettled,
  visible,
} from "../../kit";
import { closeDetail, useProject, useShortPath } from "../../shell";
import { focusList } from "../agents/browsing";
import { DiskChange } from "./DiskChange";
import { draftsWritten } from "./drafts";
import { LintList } from "./LintList";
import { ModelPicker } from "./ModelPicker";
import { useEditedPath } from "./open";
import { TextArea } from "./TextArea";
import { useBuffer } from "./useBuffer";
import "./editor.css";

export default function Editor({ path, line }: { path: string; line?: number }) {
  const project = useProject();
  const query = useQuery({
    queryKey: ["open_document", project, path],
    queryFn: () => draftsWritten().then(() => call("open_document", { project, path })),
    // A remembered answer would hold an older draft.
    gcTime: 0,
  });

  useEffect(() => {
    useEditedPath.setState(path, true);
    return () => {
      useEditedPath.setState(null, true);
      draftsWritten().then(refresh);
    };
  }, [path]);

  return (
    <Pane label="Editor">
      <Await query={query}>{(disk) => <Workbench project={project} disk={disk} line={line} />}</Await>
    </Pane>
  );
}

/** What is unsaved stays as a draft. */
function close() {
  closeDetail();
  focusList();
}

function Workbench({ project, disk, line }: { project: string; disk: Document; line?: number }) {
  const buffer = useBuffer(project, disk);
  const view = useRef<EditorView>(null);
  const [latestLint, setLint] = useState<Lint & { text: string }>();
  // The underlines follow every key, and the list below them each pause.
  const lint = useSettled(latestLint, () => view.current?.hasFocus ?? false);
  const save = useMutation({ mutationFn: (_text: string) => buffer.save() });
  const shortPath = useShortPath();
  const canSave = buffer.unsaved && !buffer.conflict && !save.isPending;
  const failure = save.variables === buffer.text && !buffer.conflict ? save.error : null;

  useKeyDown((event) => {
    if (matchesShortcut(event, "Mod+W")) close();
    else if (!matchesShortcut(event, "Mod+S")) return;
    else if (canSave) save.mutate(buffer.text);
    event.preventDefault();
  });

  return (
    <>
      <PaneHeader title={visible(disk.name)}>
        <span role="status">
          {buffer.unsaved ? <Badge tone="warning">Unsaved</Badge> : <Badge>Saved</Badge>}
        </span>
        <Button disabled={!buffer.unsaved} title="What you typed is kept in history" onClick={buffer.discard}>
          Discard
        </Button>
        <Button variant="primary" disabled={!canSave} onClick={() => save.mutate(buffer.text)}>
          Save
        </Button>
        <IconButton icon={X} label="Close the editor" onClick={close} />
      </PaneHeader>
      <div className="editor-bar row">
        <span className="grow truncate muted small" title={disk.path}>
          {visible(shortPath(disk.path))}
        </span>
        {disk.native && <ModelPicker project={project} model={latestLint?.model} view={view} />}
      </div>
      {(buffer.conflict || failure) && (
        <div className="editor-notices stack">
          {buffer.conflict && <DiskChange disk={disk} buffer={buffer} />}
          <ErrorNotice error={failure} />
        </div>
      )}
      <TextArea
        view={view}
        file={{ project, path: disk.path }}
        line={line}
        text={buffer.text}
        onChange={buffer.setText}
        onLint={setLint}
      />
      {lint && <LintList lint={lint} view={view} />}
    </>
  );
}
