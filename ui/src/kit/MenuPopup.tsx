import { Menu } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Shortcut } from "./Shortcut";

/** An element, or a point. */
export type Anchor = Pick<Element, "getBoundingClientRect">;

interface PopupProps {
  anchor: Anchor;
  align?: "start" | "end";
  onClose: () => void;
  children: ReactNode;
}

export function Popup({ anchor, align, onClose, children }: PopupProps) {
  return (
    <Menu.Root open onOpenChange={(isOpen) => isOpen || onClose()}>
      <Menu.Portal>
        <Menu.Positioner className="floating" anchor={anchor} align={align} sideOffset={4}>
          <Menu.Popup className="popup">{children}</Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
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

export function Item({ icon: Icon, shortcut, danger, children, ...rest }: ItemProps) {
  return (
    <Menu.Item className="popup-item" data-danger={danger || undefined} {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {shortcut && <Shortcut keys={shortcut} />}
    </Menu.Item>
  );
}

export function Separator() {
  return <Menu.Separator className="popup-separator" />;
}
