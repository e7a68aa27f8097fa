/** The way into the editor, which loads only when it is first opened. */

import { create } from "zustand";
import type { FileId, UnsavedText } from "../../bindings";
import { onDemand } from "../../kit";
import { openDetail, showAgent } from "../../shell";

const Editor = onDemand(() => import("./Editor"));

/** The file in the editor, while one is open. */
export const useEditedFile = create<FileId | null>(() => null);

export function openEditor(path: string, line?: number) {
  showAgent({ sourcePath: path });
  openDetail(<Editor key={path} path={path} line={line} />);
}

/** Opens a draft's own file, even if that is gone and another has its path. */
export function resumeDraft({ file, path }: UnsavedText) {
  showAgent({ sourcePath: path });
  openDetail(<Editor key={file} path={path} file={file} />);
}
