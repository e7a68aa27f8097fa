import "@xyflow/react/dist/base.css";
import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  getSmoothStepPath,
  MarkerType,
  type Node,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { type ReactNode, useEffect } from "react";
import { type Tone, visible } from "../../kit";
import { layOut } from "./layout";

const SIZE = { width: 184, height: 48 };
const GAP = { x: 44, y: 12 };
const MARGIN = 24;
const EDGE_TYPES = { default: Arrow };

export interface GraphStep {
  agent: string;
  dependsOn: number[];
  caption: string;
  tone?: Tone;
  /** Stands in place of its number. */
  icon?: ReactNode;
}

/** Which step waits for which. It is only a picture: the list below it says the same, and takes the keyboard. */
export function Graph({ steps }: { steps: GraphStep[] }) {
  const cells = layOut(steps.map((step) => step.dependsOn));
  const nodes = cells.map(
    ({ column, row }, index): Node => ({
      id: String(index),
      position: { x: column * (SIZE.width + GAP.x), y: row * (SIZE.height + GAP.y) },
      data: { label: steps[index] && <StepNode step={steps[index]} number={index + 1} /> },
      sourcePosition: Position.Right,
      targetPosition: Position.Left,
      measured: SIZE,
      ...SIZE,
    }),
  );
  const edges = cells.flatMap(({ sources }, target) =>
    sources.map(
      (source): Edge => ({
        id: `${source}-${target}`,
        source: String(source),
        target: String(target),
        markerEnd: { type: MarkerType.ArrowClosed, color: "var(--text-muted)" },
      }),
    ),
  );
  const height = Math.max(0, ...nodes.map(({ position }) => position.y)) + SIZE.height + 2 * MARGIN;

  if (steps.length === 0) {
    return (
      <p className="graph muted" style={{ height }}>
        Add steps, and the graph shows which waits for which.
      </p>
    );
  }
  return (
    <div className="graph" style={{ height }} role="img" aria-label="Graph of the steps">
      <ReactFlow
        nodes={nodes}
        edges={edges}
        edgeTypes={EDGE_TYPES}
        minZoom={0.3}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        panActivationKeyCode={null}
        deleteKeyCode={null}
        disableKeyboardA11y
        proOptions={{ hideAttribution: true }}
      >
        <Fit shape={JSON.stringify(cells)} />
      </ReactFlow>
    </div>
  );
}

function StepNode({ step: { agent, caption, tone, icon }, number }: { step: GraphStep; number: number }) {
  return (
    <div className="graph-step row" data-tone={tone}>
      {icon ?? <span className="step-number">{number}</span>}
      <div className="grow">
        <strong className="truncate">{visible(agent)}</strong>
        <span className="truncate">{caption}</span>
      </div>
    </div>
  );
}

/** Runs along its source's row, and turns in the last gap before its target. */
function Arrow(edge: EdgeProps) {
  const [path] = getSmoothStepPath({
    ...edge,
    centerX: edge.targetX - GAP.x / 2,
    offset: 0,
    borderRadius: 8,
  });
  return <BaseEdge path={path} markerEnd={edge.markerEnd} interactionWidth={0} />;
}

/** Brings the whole graph into view when its shape or its room changes. */
function Fit({ shape }: { shape: string }) {
  const { fitView } = useReactFlow();
  const room = useViewportStore(({ width, height }) => `${width} ${height}`);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `shape` and `room` are what it reacts to.
  useEffect(() => void fitView({ maxZoom: 1, padding: "12px" }), [fitView, shape, room]);
  return null;
}
