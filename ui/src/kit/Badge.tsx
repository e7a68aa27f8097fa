import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Access } from "../bindings";

export type Tone = "neutral" | "accent" | "success" | "info" | "warning" | "danger" | "power";

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  /** In a narrow list its icon stands for it. */
  terse?: boolean;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, title, terse, children }: BadgeProps) {
  return (
    <span className="badge" data-tone={tone} data-terse={terse} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

const ACCESS: Record<Access, { label: string; bars: number; tone: Tone; meaning: string }> = {
  none: { label: "No tools", bars: 0, tone: "neutral", meaning: "May use no tools" },
  "read-only": { label: "Read-only", bars: 1, tone: "neutral", meaning: "May read, but change nothing" },
  edits: { label: "Edits", bars: 2, tone: "info", meaning: "May change files" },
  shell: { label: "Shell", bars: 3, tone: "warning", meaning: "May run commands" },
  everything: { label: "Everything", bars: 4, tone: "power", meaning: "No list restricts its tools" },
};

const BAR_HEIGHTS = [3, 5, 7, 9];

/** How much an agent may do, as a meter that fills as its access grows. */
export function AccessBadge({ access }: { access: Access }) {
  const { label, bars, tone, meaning } = ACCESS[access];
  return (
    <Badge tone={tone} title={meaning}>
      <span className="access-meter">
        {BAR_HEIGHTS.map((height, bar) => (
          <i key={height} style={{ height }} data-lit={bar < bars} />
        ))}
      </span>
      {label}
    </Badge>
  );
}
