/** Other agents that the previewed one leads to. */

import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Section, visible } from "../../kit";
import { showAgent, sourceLabel, useProject } from "../../shell";
import type { AgentRef } from "../../shell/selection";

/** Enough to spot a copy without pushing the file out of sight. */
const MOST_SIMILAR = 3;

/** `except` are the paths of files that the preview already links to, besides its source and exports. */
export function SimilarAgents({
  row: { sourcePath, name, reference },
  except,
}: {
  row: Row;
  except: (string | undefined)[];
}) {
  const project = useProject();
  const similar = useCall("similar_agents", { project, sourcePath, name }).data ?? [];
  const relatives = useCall("relatives", { project, reference }).data ?? [];
  const linked = [...except, ...relatives.map(({ path }) => path)];
  const links = similar
    .filter(({ row }) => !linked.includes(row.sourcePath))
    .slice(0, MOST_SIMILAR)
    .map(({ row, identical, similarity }) => ({
      ...row,
      title: row.name,
      source: sourceLabel(row),
      note: identical ? "Identical" : `${Math.round(similarity * 100)}% alike`,
    }));
  if (links.length === 0) return null;
  return (
    <Section title="Similar agents">
      <AgentLinks links={links} />
    </Section>
  );
}

interface Link extends AgentRef {
  title: string;
  source: string;
  note?: string;
}

export function AgentLinks({ links }: { links: Link[] }) {
  return (
    <ul className="card agent-links">
      {links.map((link) => (
        <li key={`${link.sourcePath} ${link.name}`}>
          <button type="button" className="row" title={link.sourcePath} onClick={() => showAgent(link)}>
            <span className="truncate">{visible(link.title)}</span>
            <span className="grow truncate muted small">{link.source}</span>
            <span className="count">{link.note}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
