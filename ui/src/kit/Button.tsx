import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./Spinner";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "ghost" | "danger";
  icon?: LucideIcon;
  small?: boolean;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
}

export function Button({ variant, icon: Icon, small, busy, className = "", children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${className}`}
      data-variant={variant}
      data-small={small || undefined}
      {...rest}
      disabled={rest.disabled || busy}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A button that shows only its icon; `label` is its name and its tooltip. */
export function IconButton({
  label,
  className = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="ghost" className={`icon-only ${className}`} aria-label={label} title={label} {...rest} />
  );
}
