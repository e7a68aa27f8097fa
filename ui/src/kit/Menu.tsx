/** Menus. The code that draws them loads when the first one opens, which keeps it out of the app's start. */

import {
  cloneElement,
  type HTMLAttributes,
  lazy,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  Suspense,
  startTransition,
  useState,
} from "react";
import type { Anchor } from "./MenuPopup";

const load = () => import("./MenuPopup");
const Popup = lazy(async () => ({ default: (await load()).Popup }));
export const MenuItem = lazy(async () => ({ default: (await load()).Item }));
export const MenuSeparator = lazy(async () => ({ default: (await load()).Separator }));

interface MenuProps {
  /** The element that opens it. */
  trigger: ReactElement<HTMLAttributes<HTMLElement>>;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps) {
  const { isOpen, open, popup } = usePopup(align, children);
  const onClick = (event: MouseEvent) => open(event.currentTarget);
  return (
    <>
      {cloneElement(trigger, { "aria-haspopup": "menu", "aria-expanded": isOpen, onClick })}
      {popup}
    </>
  );
}

/** A menu opened by a right click, or the menu key, anywhere in `trigger`. */
export function ContextMenu({ trigger, children }: Omit<MenuProps, "align">) {
  const { open, popup } = usePopup("start", children);
  const onContextMenu = (event: MouseEvent) => {
    event.preventDefault();
    const point = new DOMRect(event.clientX, event.clientY);
    const activeRow = document.getElementById(
      event.currentTarget.getAttribute("aria-activedescendant") ?? "",
    );
    const isByKey = event.target === event.currentTarget;
    open(isByKey && activeRow ? activeRow : { getBoundingClientRect: () => point });
  };
  return (
    <>
      {cloneElement(trigger, { onContextMenu })}
      {popup}
    </>
  );
}

function usePopup(align: MenuProps["align"], items: ReactNode) {
  const [anchor, setAnchor] = useState<Anchor>();
  const popup = anchor && (
    <Popup anchor={anchor} align={align} onClose={() => setAnchor(undefined)}>
      {items}
    </Popup>
  );
  return {
    isOpen: anchor !== undefined,
    // Outside a transition, React would hold back for 300 ms whatever had to be loaded.
    open: (at: Anchor) => startTransition(() => setAnchor(at)),
    popup: <Suspense>{popup}</Suspense>,
  };
}
