import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { Remark, RemarkKind } from "../../bindings";
import { Quoted } from "../../kit";

const ICONS: Record<RemarkKind, LucideIcon> = {
  changed: Info,
  conflict: TriangleAlert,
  blocked: CircleAlert,
};

/** A plan's summary, with what needs a decision at the top. */
export function Remarks({ remarks }: { remarks: Remark[] }) {
  if (remarks.length === 0) return null;
  const decisionsFirst = remarks.toSorted(
    (a, b) => Number(a.kind === "changed") - Number(b.kind === "changed"),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
    <section className="review-remarks card small" aria-label="Summary" tabIndex={0}>
      {decisionsFirst.map(({ kind, text }) => {
        const Icon = ICONS[kind];
        return (
          <p key={JSON.stringify(text)} data-kind={kind}>
            <Icon />
            <span>
              <Quoted text={text} />
            </span>
          </p>
        );
      })}
    </section>
  );
}
