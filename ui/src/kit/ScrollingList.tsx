import type { ReactNode } from "react";
import { Paged } from "./Paged";

interface ScrollingListProps<Item> {
  label: string;
  items: Item[];
  children: (item: Item) => ReactNode;
}

/** The files or agents that a dialog is about, in a box that leaves room for the rest of the dialog. */
export function ScrollingList<Item>({ label, items, children }: ScrollingListProps<Item>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
    <section className="card scrolling-list" aria-label={label} tabIndex={0}>
      <Paged items={items}>{children}</Paged>
    </section>
  );
}
