/** The text being edited, and how it stands to the file on disk. */

import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { act, call } from "../../api";
import type { Document, UnsavedText } from "../../bindings";
import { draftsWritten, queueDraft } from "./drafts";

interface Edits {
  /** The state of the file that the edits began from. It has no digest when the file did not exist. */
  base: Pick<Document, "text" | "digest">;
  text: string;
  /** Text that was sent to be saved, until the file is seen to hold it. */
  sent?: string;
  merged?: boolean;
}

function initialEdits(disk: Document): Edits {
  const { draft } = disk;
  if (!draft) return { base: disk, text: disk.text };
  return { base: { text: draft.baseText, digest: draft.baseDigest }, text: draft.text, merged: draft.merged };
}

/** Typing back to the old text while a save is in flight is an edit too. */
function isDirty({ base, text, sent }: Edits) {
  return text !== (sent ?? base.text);
}

/** Takes in a change to the file, unless it would cost something that was typed. */
function followDisk(edits: Edits, disk: Document): Edits {
  if (disk.digest === edits.base.digest || disk.digest === undefined) return edits;
  if (disk.text === edits.sent || disk.text === edits.text) return { base: disk, text: edits.text };
  const isUntouched = edits.sent === undefined && !isDirty(edits);
  return isUntouched ? { base: disk, text: disk.text } : edits;
}

export type Buffer = ReturnType<typeof useBuffer>;

export function useBuffer(project: string, disk: Document) {
  const { file, path, name } = disk;
  const [edits, setEdits] = useState(() => initialEdits(disk));
  if (followDisk(edits, disk) !== edits) setEdits((latest) => followDisk(latest, disk));
  const { base, text, sent, merged = false } = edits;

  const draft = useMemo<UnsavedText>(
    () => ({ file, path, name, text, baseText: base.text, baseDigest: base.digest, merged }),
    [file, path, name, text, base, merged],
  );
  const dirty = isDirty(edits);
  // Until a save has arrived, the draft is the only copy.
  const needsDraft = dirty || sent !== undefined;
  useEffect(() => {
    queueDraft(file, () => call(needsDraft ? "keep_draft" : "forget_draft", { project, draft }));
  }, [project, file, draft, needsDraft]);

  const saving = useMutation({
    mutationFn: (draft: UnsavedText) => act("save_document", { project, draft }),
    onError: () => setEdits((latest) => ({ ...latest, sent: undefined })),
  });
  const unsaved = needsDraft || base.digest === undefined;
  const conflict = disk.digest !== base.digest;
  const canSave = unsaved && !conflict && sent === undefined;

  // A save that is asked for while another is in flight waits for it.
  const [saveWanted, setSaveWanted] = useState(false);
  const startSave = useEffectEvent(() => {
    setSaveWanted(false);
    if (!canSave) return;
    setEdits((latest) => ({ ...latest, sent: draft.text }));
    saving.mutate(draft);
  });
  useEffect(() => {
    if (saveWanted && (sent === undefined || conflict)) startSave();
  }, [saveWanted, sent, conflict]);

  /** The text as of the last key, which rendering may not have caught up with. */
  const typed = useRef(text);
  useEffect(() => {
    typed.current = text;
  }, [text]);

  /** Replaces the text with what `work` makes of it. If more is typed meanwhile, it is done again. */
  async function replaceText(work: (text: string) => Promise<Omit<Edits, "base">>) {
    const before = typed.current;
    const result = await work(before);
    if (typed.current !== before) return replaceText(work);
    setEdits({ ...result, base: disk });
  }

  return {
    text,
    base,
    /** Whether the file lacks something that is here. */
    unsaved,
    /** Whether the file changed under unsaved edits, or is gone. */
    conflict,
    canSave,
    /** Why this very text could not be saved. */
    saveError: saving.variables?.text === text && !conflict ? saving.error : null,

    setText(next: string) {
      typed.current = next;
      setEdits((latest) => ({ ...latest, text: next }));
    },

    save: () => setSaveWanted(true),

    /** The next save replaces the file, whose text then goes to history. */
    keepMine: () => setEdits((latest) => ({ base: disk, text: latest.text, merged: latest.merged })),

    merge: () =>
      replaceText(async (mine) => ({
        text: await call("merge_texts", { base: base.text, mine, theirs: disk.text }),
        merged: true,
      })),

    /** Goes back to the file's text. What was typed goes to history. */
    discard: () =>
      replaceText(async (text) => {
        await draftsWritten();
        await act("discard_draft", { project, draft: { ...draft, text } });
        return { text: disk.text };
      }),
  };
}
