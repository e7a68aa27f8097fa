/** The way into the editor, which loads only when it is first opened. */

import { create } from "zustand";
import { onDemand } from "../../kit";
import { openDetail, showAgent } from "../../shell";

const Editor = onDemand(() => import("./Editor"));

/** The path of the file in the editor, while one is open. */
export const useEditedPath = create<string | null>(() => null);

export function isEditable(path: string) {
  return /\.(md|mdc|markdown)$/i.test(path);
}

export function openEditor(path: string, line?: number) {
  showAgent({ sourcePath: path });
  openDetail(<Editor key={path} path={path} line={line} />);
}
