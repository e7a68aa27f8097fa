/** The text being edited, and how it stands to the file on disk. */

import { useEffect, useRef, useState } from "react";
import { act, call } from "../../api";
import type { Document } from "../../bindings";
import { draftsWritten, queueDraft } from "./drafts";

/** The state of the file that the edits began from. It has no digest when the file did not exist. */
type Base = Pick<Document, "text" | "digest">;

export type Buffer = ReturnType<typeof useBuffer>;

export function useBuffer(project: string, disk: Document) {
  const { path, name, draft } = disk;
  const [base, setBase] = useState<Base>(draft ? { text: draft.baseText, digest: draft.baseDigest } : disk);
  const [text, setText] = useState(draft?.text ?? disk.text);
  const lastSaved = useRef<string>(undefined);

  const dirty = text !== base.text;
  const moved = disk.digest !== base.digest;
  const isOurs = disk.text === text || disk.text === lastSaved.current;
  const follows = moved && disk.digest !== undefined && (!dirty || isOurs);

  useEffect(() => {
    if (!follows) return;
    lastSaved.current = undefined;
    setBase(disk);
    if (!dirty) setText(disk.text);
  }, [follows, dirty, disk]);

  useEffect(() => {
    const unsaved = { path, name, text, baseText: base.text, baseDigest: base.digest };
    queueDraft(path, () => (dirty ? call("keep_draft", { draft: unsaved }) : call("forget_draft", { path })));
  }, [path, name, text, base, dirty]);

  const rebase = (next: string) => {
    setBase(disk);
    setText(next);
  };

  return {
    text,
    setText,
    base,
    /** Whether the file lacks something that is here. */
    unsaved: dirty || base.digest === undefined,
    /** Whether the file changed under unsaved edits, or is gone. */
    conflict: moved && !follows,

    async save() {
      lastSaved.current = text;
      await act("save_document", { project, path, text, expectedDigest: base.digest });
    },

    /** The next save replaces the file, whose text then goes to history. */
    keepMine: () => rebase(text),

    async merge() {
      rebase(await call("merge_texts", { base: base.text, mine: text, theirs: disk.text }));
    },

    /** Goes back to the file's text. What was typed goes to history. */
    async discard() {
      await draftsWritten();
      await act("discard_draft", { project, path });
      rebase(disk.text);
    },
  };
}
