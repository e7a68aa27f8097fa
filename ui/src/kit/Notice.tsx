import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import { Diagnostics } from "./Diagnostics";
import { describeError } from "./errors";
import { Quoted } from "./Quoted";

const ICONS: Partial<Record<Tone, LucideIcon>> = {
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A tinted message in the flow of a pane or dialog. */
export function Notice({ tone = "neutral", icon, title, actions, children }: NoticeProps) {
  const Icon = icon ?? ICONS[tone] ?? Info;
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div className="grow">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** A failed command's message, hint and diagnostics. Nothing when `error` is null. */
export function ErrorNotice({ error }: { error: unknown }) {
  if (!error) return null;
  const { message, hint, diagnostics } = describeError(error);
  return (
    <Notice tone="danger" title={<Quoted text={message} />}>
      <div className="stack">
        {hint && (
          <p>
            <Quoted text={hint} />
          </p>
        )}
        <Diagnostics diagnostics={diagnostics ?? []} />
      </div>
    </Notice>
  );
}
