import { CircleAlert, Info, type LucideIcon, OctagonAlert, TriangleAlert } from "lucide-react";
import type { FindingSeverity, RecordedFinding } from "../../bindings";
import { Badge, Markdown, Paged, PaneBody, type Tone, visible } from "../../kit";
import { Folded } from "./Entry";

const SEVERITIES: Record<FindingSeverity, { icon: LucideIcon; tone: Tone }> = {
  critical: { icon: OctagonAlert, tone: "danger" },
  high: { icon: CircleAlert, tone: "danger" },
  medium: { icon: TriangleAlert, tone: "warning" },
  low: { icon: Info, tone: "info" },
  info: { icon: Info, tone: "neutral" },
};

/** What a run or a session has found, worst first. It fills a `Pane`. */
export function Findings({ findings }: { findings: RecordedFinding[] }) {
  return (
    <PaneBody padded>
      <div className="findings stack">
        <Paged items={findings}>{(finding) => <Finding key={finding.id} finding={finding} />}</Paged>
      </div>
    </PaneBody>
  );
}

function Finding({ finding }: { finding: RecordedFinding }) {
  const { id, title, description, severity, detection_id, properties, patchedBy } = finding;
  const place = [properties.filePath, properties.line].filter(Boolean).join(":");
  const summary = (
    <>
      <span className="grow">
        <strong className="finding-title">{visible(title)}</strong>
        <span className="mono muted">{visible(place)}</span>
      </span>
      {patchedBy.length > 0 && <Badge>Has a patch</Badge>}
      <Badge tone={SEVERITIES[severity].tone}>{severity}</Badge>
    </>
  );
  return (
    <Folded {...SEVERITIES[severity]} summary={summary}>
      <Markdown text={description} />
      <p className="mono muted">{visible([id, detection_id, ...patchedBy].filter(Boolean).join(" · "))}</p>
    </Folded>
  );
}
