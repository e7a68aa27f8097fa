/** Nested folders, onto which rows can be dropped. */

import { ChevronDown, ChevronRight, Folder } from "lucide-react";
import { type DragEvent, useState } from "react";
import type { RowGroup } from "../../bindings";
import { ContextMenu, grouped, IconButton, ListItem, Shortcut, visible } from "../../kit";
import { useSelection } from "../../shell/selection";
import { useBrowsing } from "./browsing";
import { moveToFolder } from "./changes";
import { FolderActions } from "./FolderActions";

/** Marks a drag as the selected rows. */
export const DRAGGED_ROWS = "application/x-rolecall-rows";

const INDENT = 14;

/** Each of `folders` has its whole path as its title, and comes after its parent. */
export function FolderTree({ folders }: { folders: RowGroup[] }) {
  const [closed, setClosed] = useState<string[]>([]);
  const isInside = (folder: RowGroup, path: string) => folder.title.startsWith(`${path}/`);
  if (folders.length === 0) {
    return (
      <p className="sources-hint muted small">
        Select agents and press <Shortcut keys="Mod+M" /> to file them in a folder.
      </p>
    );
  }
  return folders.map((folder, index) => {
    const path = folder.title;
    if (closed.some((parent) => isInside(folder, parent))) return null;
    const isClosed = closed.includes(path);
    const next = folders[index + 1];
    return (
      <div key={path} className="folder">
        <ContextMenu
          trigger={
            <div>
              <FolderItem folder={folder} />
            </div>
          }
        >
          <FolderActions folder={folder} />
        </ContextMenu>
        {next && isInside(next, path) && (
          <IconButton
            small
            icon={isClosed ? ChevronRight : ChevronDown}
            label={`${isClosed ? "Expand" : "Collapse"} ${path}`}
            onClick={() => setClosed(isClosed ? closed.filter((other) => other !== path) : [...closed, path])}
          />
        )}
      </div>
    );
  });
}

function FolderItem({ folder: { title: path, filter, count } }: { folder: RowGroup }) {
  const isCurrent = useBrowsing((state) => state.filter === filter);
  const [isTarget, setIsTarget] = useState(false);
  const names = path.split("/");
  const accept = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes(DRAGGED_ROWS)) return;
    event.preventDefault();
    setIsTarget(true);
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    setIsTarget(false);
    moveToFolder(useSelection.getState().rows, path);
  };
  return (
    <ListItem
      icon={Folder}
      title={path}
      style={{ paddingLeft: 8 + INDENT * (names.length - 1) }}
      selected={isCurrent}
      end={grouped(count)}
      data-drop-target={isTarget || undefined}
      onClick={() => useBrowsing.setState({ filter })}
      onDragEnter={accept}
      onDragOver={accept}
      onDragLeave={() => setIsTarget(false)}
      onDrop={drop}
    >
      {visible(names.at(-1) ?? path)}
    </ListItem>
  );
}
