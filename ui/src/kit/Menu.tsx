import { ContextMenu as BaseContext } from "@base-ui/react/context-menu";
import { Menu as Base } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Shortcut } from "./Shortcut";

interface MenuProps {
  /** The element that opens it. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Popup align={align}>{children}</Popup>
    </Base.Root>
  );
}

/** A menu opened by a right click, or the menu key, anywhere in `trigger`. */
export function ContextMenu({ trigger, children }: Omit<MenuProps, "align">) {
  return (
    <BaseContext.Root>
      <BaseContext.Trigger render={trigger} />
      <Popup align="start">{children}</Popup>
    </BaseContext.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, shortcut, danger, children, ...rest }: MenuItemProps) {
  return (
    <Base.Item className="popup-item" data-danger={danger || undefined} {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {shortcut && <Shortcut keys={shortcut} />}
    </Base.Item>
  );
}

export function MenuSeparator() {
  return <Base.Separator className="popup-separator" />;
}

function Popup({ align, children }: Omit<MenuProps, "trigger">) {
  return (
    <Base.Portal>
      <Base.Positioner className="floating" align={align} sideOffset={4}>
        <Base.Popup className="popup">{children}</Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}
