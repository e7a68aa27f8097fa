/** Menus, opened by a button or by a right click. */

import { Menu as BaseMenu } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import {
  cloneElement,
  type HTMLAttributes,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useState,
} from "react";
import { Shortcut } from "./Shortcut";

/** An element, or a point. */
type Anchor = Pick<Element, "getBoundingClientRect">;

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

interface ItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, shortcut, danger, children, ...rest }: ItemProps) {
  return (
    <BaseMenu.Item className="popup-item" data-danger={danger || undefined} {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {shortcut && <Shortcut keys={shortcut} />}
    </BaseMenu.Item>
  );
}

export function MenuSeparator() {
  return <BaseMenu.Separator className="popup-separator" />;
}

function usePopup(align: MenuProps["align"], items: ReactNode) {
  const [anchor, setAnchor] = useState<Anchor>();
  const popup = anchor && (
    <BaseMenu.Root open onOpenChange={(isOpen) => isOpen || setAnchor(undefined)}>
      <BaseMenu.Portal>
        <BaseMenu.Positioner className="floating" anchor={anchor} align={align} sideOffset={4}>
          <BaseMenu.Popup className="popup">{items}</BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
  );
  return { isOpen: anchor !== undefined, open: setAnchor, popup };
}
