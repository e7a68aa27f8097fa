/** Each tool's context cost as a bar, all on one scale, with a segment for each of its costliest agents. */

import type { CSSProperties } from "react";
import type { ToolCost } from "../../bindings";
import { grouped, plural, visible } from "../../kit";
import { showAgent, toolLabel } from "../../shell";
import { showList } from "../agents/browsing";

interface Segment {
  label: string;
  tokens: number;
  /** The place of one of the costliest agents, which sets its shade. */
  rank?: number;
  unused: boolean;
  show: () => void;
}

export function Costs({ tools }: { tools: ToolCost[] }) {
  const most = Math.max(1, ...tools.map(({ tokens }) => tokens));
  return (
    <section className="card panel" aria-label="Context cost">
      <header>
        <h3>Context cost</h3>
        <p className="muted small">What your agents’ descriptions add to every request, estimated</p>
      </header>
      {tools.map((cost) => (
        <Cost key={cost.tool} cost={cost} share={cost.tokens / most} />
      ))}
    </section>
  );
}

function Cost({ cost, share }: { cost: ToolCost; share: number }) {
  const segments = segmentsOf(cost);
  const unusedShare = Math.ceil((100 * cost.unusedTokens) / cost.tokens);
  return (
    <div className="cost">
      <div className="row cost-heading">
        <h4>{toolLabel(cost.tool)}</h4>
        <span className="grow muted small">{plural(cost.agents, "agent")}</span>
        {cost.unusedTokens > 0 && (
          <span className="row series-key muted small">
            <i className="swatch" data-unused />
            {unusedShare}% unused
          </span>
        )}
        <span className="muted small">
          <strong className="figure">{grouped(cost.tokens)}</strong> tokens
        </span>
      </div>
      <div className="cost-track" aria-hidden>
        <div className="cost-bar" style={{ width: `${100 * share}%` }}>
          {segments.map((segment) => (
            <Swatch key={segment.label} segment={segment} style={{ flexGrow: segment.tokens }} />
          ))}
        </div>
      </div>
      <ul className="cost-legend">
        {segments.map((segment) => (
          <li key={segment.label}>
            <button type="button" className="row" onClick={segment.show}>
              <Swatch segment={segment} />
              <span className="grow truncate" title={segment.label}>
                {segment.label}
              </span>
              {segment.unused && segment.rank !== undefined && (
                <span className="visually-hidden">unused</span>
              )}
              <span className="muted tabular">{grouped(segment.tokens)}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Swatch({ segment, style }: { segment: Segment; style?: CSSProperties }) {
  const { label, tokens, rank, unused } = segment;
  const title = `${label}: ${plural(tokens, "token")}${unused && rank !== undefined ? ", unused" : ""}`;
  return (
    <i className="swatch" data-rank={rank} data-unused={unused || undefined} style={style} title={title} />
  );
}

function segmentsOf({ tool, tokens, unusedTokens, costliest }: ToolCost): Segment[] {
  const named = costliest.map((agent, rank) => ({
    label: visible(agent.name),
    tokens: agent.tokens,
    rank,
    unused: agent.unused,
    show: () => showAgent({ sourcePath: agent.sourcePath, name: agent.name }),
  }));
  const sum = (segments: Segment[]) => segments.reduce((total, segment) => total + segment.tokens, 0);
  const otherUnused = unusedTokens - sum(named.filter(({ unused }) => unused));
  const rest = (label: string, tokens: number, unused: boolean) => ({
    label,
    tokens,
    unused,
    show: () => showList(`loaded-by:${tool}${unused ? " is:unused" : ""}`),
  });
  return [
    ...named,
    rest("Other agents", tokens - sum(named) - otherUnused, false),
    rest("Other unused agents", otherUnused, true),
  ].filter((segment) => segment.tokens > 0);
}
