/** The calls of the last 30 days as columns stacked by tool, and the agents that were called most. */

import { useState } from "react";
import { useCall } from "../../api";
import type { CalledAgent, DayOfCalls, Loader } from "../../bindings";
import { Await, grouped, plural, timeAgo, visible } from "../../kit";
import { toolLabel, useProject } from "../../shell";

const DAYS_BETWEEN_LABELS = 7;

export function Calls() {
  const query = useCall("call_history", { project: useProject() });
  return (
    <section className="card panel" aria-label="Calls">
      <Await query={query}>
        {({ days, mostCalled }) => (
          <>
            <Chart days={days} />
            {mostCalled.length > 0 && <MostCalled agents={mostCalled} tools={toolsIn(days)} />}
          </>
        )}
      </Await>
    </section>
  );
}

function Chart({ days }: { days: DayOfCalls[] }) {
  const [pointedAt, setPointedAt] = useState<DayOfCalls>();
  const tools = toolsIn(days);
  const shown = pointedAt ? [pointedAt] : days;
  const isRecorded = shown.some(({ recorded }) => recorded);
  const top = roundUp(Math.max(...days.map((day) => callsIn([day]))));
  const summary = days.filter((day) => callsIn([day]) > 0).map((day) => `${day.label}: ${callsIn([day])}`);
  return (
    <>
      <header className="row">
        <div className="grow">
          <h3>Calls</h3>
          <p className="muted small">{pointedAt?.label ?? "In this project, over the last 30 days"}</p>
        </div>
        {tools.map((tool, series) => (
          <span key={tool} className="row series-key small" data-series={series}>
            <i className="swatch" />
            {toolLabel(tool)}
            {tools.length > 1 && <span className="muted tabular">{grouped(callsIn(shown, tool))}</span>}
          </span>
        ))}
        <strong className="figure">
          {isRecorded ? grouped(callsIn(shown)) : <span className="muted small">Unknown</span>}
        </strong>
      </header>
      <div
        className="calls"
        role="img"
        aria-label={`Calls a day. ${summary.join(", ") || "There are none."}`}
        onPointerLeave={() => setPointedAt(undefined)}
      >
        {[top, top / 2, 0].map((calls) => (
          <div key={calls} className="calls-rule" style={{ bottom: `${(100 * calls) / top}%` }}>
            <span>{tools.length > 0 && grouped(calls)}</span>
          </div>
        ))}
        {days.map((day, index) => (
          <div
            key={day.label}
            className="calls-day"
            data-unrecorded={!day.recorded || undefined}
            onPointerEnter={() => setPointedAt(day)}
          >
            <div className="calls-column" style={{ height: `${(100 * callsIn([day])) / top}%` }}>
              {tools.map(
                (tool, series) =>
                  day.calls[tool] && (
                    <i key={tool} data-series={series} style={{ flexGrow: day.calls[tool] }} />
                  ),
              )}
            </div>
            {(days.length - 1 - index) % DAYS_BETWEEN_LABELS === 0 && (
              <span>{index === days.length - 1 ? "Today" : day.label}</span>
            )}
          </div>
        ))}
        {tools.length === 0 && (
          <p className="calls-none muted">
            {days.some(({ recorded }) => recorded)
              ? "No agent was called."
              : "Calls are unknown, since no tool’s sessions here have been counted."}
          </p>
        )}
      </div>
    </>
  );
}

function MostCalled({ agents, tools }: { agents: CalledAgent[]; tools: Loader[] }) {
  const most = agents[0]?.calls ?? 1;
  return (
    <table className="most-called">
      <thead>
        <tr>
          <th>Most called</th>
          <th colSpan={2}>Calls</th>
          <th>Tokens used</th>
          <th>Last call</th>
        </tr>
      </thead>
      <tbody>
        {agents.map(({ tool, name, calls, tokens, lastUsed }) => (
          <tr key={`${tool}:${name}`} title={toolLabel(tool)}>
            <td className="truncate">{visible(name)}</td>
            <td>
              <i data-series={tools.indexOf(tool)} style={{ width: `${(100 * calls) / most}%` }} />
            </td>
            <td>{grouped(calls)}</td>
            <td className="muted" title={plural(tokens, "token")}>
              {abbreviated(tokens)}
            </td>
            <td className="muted">{timeAgo(lastUsed)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The tools that made any call, the busiest first. */
function toolsIn(days: DayOfCalls[]) {
  const tools = new Set(days.flatMap(({ calls }) => Object.keys(calls) as Loader[]));
  return [...tools].sort((a, b) => callsIn(days, b) - callsIn(days, a));
}

function callsIn(days: DayOfCalls[], tool?: Loader) {
  const counts = days.flatMap(({ calls }) => (tool ? [calls[tool] ?? 0] : Object.values(calls)));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** The next round number that has a whole half. */
function roundUp(count: number) {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(1, count / 2)));
  return Math.max(step, Math.ceil(count / step) * step);
}

/** "840", "12k", "1.4M". */
function abbreviated(count: number) {
  if (count >= 999_500) return `${(count / 1e6).toFixed(1)}M`;
  return count >= 1000 ? `${Math.round(count / 1000)}k` : String(count);
}
