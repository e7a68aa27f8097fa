/** A view's frame: resizable panes, each with a header and a scrolling body. */

import type { LucideIcon } from "lucide-react";
import { type ComponentProps, Fragment, type ReactNode } from "react";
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
          {index > 0 && <Separator className="splitter" aria-label={`Resize ${pane.id}`} />}
          <Panel id={pane.id} defaultSize={pane.width} minSize={pane.min}>
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

/** A column that fills its place. `sunken` is for the leftmost pane of a view. */
export function Pane({ label, sunken, children }: { label: string; sunken?: boolean; children: ReactNode }) {
  return (
    <section className="pane" aria-label={label} data-sunken={sunken || undefined}>
      {children}
    </section>
  );
}

export function PaneHeader({ title, children }: { title?: ReactNode; children?: ReactNode }) {
  return (
    <div className="pane-header row">
      {title && <h2 className="grow truncate">{title}</h2>}
      {children}
    </div>
  );
}

export function PaneBody({ padded, className = "", ...rest }: ComponentProps<"div"> & { padded?: boolean }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
    <div className={`pane-body ${className}`} data-padded={padded || undefined} tabIndex={0} {...rest} />
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="section stack">
      <div className="row">
        <h3 className="section-title grow">{title}</h3>
        {actions}
      </div>
      {children}
    </section>
  );
}

interface ListItemProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  selected?: boolean;
  /** What stands at its end: a count or a badge. */
  end?: ReactNode;
}

/** One choice in a side list. */
export function ListItem({ icon: Icon, selected, end, children, ...rest }: ListItemProps) {
  return (
    <button type="button" className="list-item" aria-current={selected} {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {end !== undefined && <span className="count">{end}</span>}
    </button>
  );
}
