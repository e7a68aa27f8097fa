/** One pane of a view, and what fills it: a header, a scrolling body, sections and list items. */

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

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
      <span
        className="grow truncate"
        title={rest.title ?? (typeof children === "string" ? children : undefined)}
      >
        {children}
      </span>
      {end !== undefined && <span className="count">{end}</span>}
    </button>
  );
}
