/** Resizable panes, side by side. */

import { Fragment, type ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";

interface PaneSlot {
  /** Names the pane's splitter, and its remembered width. */
  id: string;
  /** Its first width in pixels. A pane without one takes what is left. */
  width?: number;
  min: number;
  content: ReactNode;
}

/** Panes side by side, whose widths are remembered under `id`. The window is at least 900 pixels wide. */
export function Panes({ id, panes }: { id: string; panes: PaneSlot[] }) {
  const layout = useDefaultLayout({
    id,
    panelIds: panes.map((pane) => pane.id),
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
      {panes.map((pane, index) => (
        <Fragment key={pane.id}>
          {index > 0 && <Separator className="splitter" aria-label={`Resize ${panes[index - 1]?.id}`} />}
          <Panel id={pane.id} defaultSize={pane.width} minSize={pane.min}>
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
