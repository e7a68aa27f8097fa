/** The editor pane: a file's Markdown, its problems as they are typed, and what happens to it on disk. */

import type { EditorView } from "@codemirror/view";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { call, refresh } from "../../api";
import type { Document, FileId, Lint } from "../../bindings";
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
import { closeDetail, useOnLeave, useProject, useShortPath } from "../../shell";
import { focusList } from "../agents/browsing";
import { DiskChange } from "./DiskChange";
import { draftsWritten } from "./drafts";
import { LintList } from "./LintList";
import { ModelPicker } from "./ModelPicker";
import { useEditedFile } from "./open";
import { TextArea } from "./TextArea";
import { useBuffer } from "./useBuffer";
import "./editor.css";

interface EditorProps {
  path: string;
  file?: FileId;
  line?: number;
}

export default function Editor({ path, file, line }: EditorProps) {
  const project = useProject();
  /** Once the file is known it is asked for by its identity, so the editor follows a rename. */
  const identity = useRef(file);
  const query = useQuery({
    queryKey: ["open_document", project, path, file],
    async queryFn() {
      await draftsWritten();
      const opened = await call("open_document", { project, path, file: identity.current });
      identity.current = opened.file;
      return opened;
    },
    // A remembered answer would hold an older draft.
    gcTime: 0,
  });
  const edited = query.data?.file ?? null;
  useOnLeave(draftsWritten);

  useEffect(() => {
    useEditedFile.setState(edited, true);
    return () => {
      useEditedFile.setState(null, true);
      if (edited !== null) draftsWritten().then(refresh);
    };
  }, [edited]);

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
  const shortPath = useShortPath();
  const failure = buffer.saveError;

  async function discard() {
    await buffer.discard();
    if (disk.digest === undefined) close();
  }

  useKeyDown((event) => {
    if (matchesShortcut(event, "Mod+W")) close();
    else if (!matchesShortcut(event, "Mod+S")) return;
    else buffer.save();
    event.preventDefault();
  });

  return (
    <>
      <PaneHeader title={visible(disk.name)}>
        <span role="status">
          {buffer.unsaved ? <Badge tone="warning">Unsaved</Badge> : <Badge>Saved</Badge>}
        </span>
        <Button disabled={!buffer.unsaved} title="What you typed is kept in history" onClick={discard}>
          Discard
        </Button>
        <Button variant="primary" disabled={!buffer.canSave} onClick={buffer.save}>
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
