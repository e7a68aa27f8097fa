import { closeDialog } from "../../kit";
import { showAgent } from "../../shell";
import { openEditor } from "../editor/open";

/** Leaves a dialog for the file that it made: in the editor, which takes Markdown alone, or else in the preview. */
export function showNewFile(sourcePath: string, line?: number) {
  closeDialog();
  if (sourcePath.endsWith(".md")) openEditor(sourcePath, line);
  else showAgent({ sourcePath });
}
