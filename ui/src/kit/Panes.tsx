/** Panes side by side, with a splitter between each two. CSS lays them out, so the first frame measures nothing. */

import { Fragment, type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";

interface PaneSlot {
  /** Names the pane's splitter, and its remembered width. */
  id: string;
  /** Its first width in pixels. A pane without one takes what is left. */
  width?: number;
  min: number;
  content: ReactNode;
}

/** Each pane's percentage of the whole width, by its ID. */
type Shares = Record<string, number>;

/** The widths are remembered under `id`. The window is at least 900 pixels wide. */
export function Panes({ id, panes }: { id: string; panes: PaneSlot[] }) {
  // The widths that users have stored are under this name.
  const key = `react-resizable-panels:${[id, ...panes.map((pane) => pane.id)].join(":")}`;
  const [shares, setShares] = useState<Shares | null>(() => JSON.parse(localStorage.getItem(key) ?? "null"));
  const group = useRef<HTMLDivElement>(null);

  /** Gives `pixels` of one pane to the one before it, as far as the least width of each allows. */
  function move(before: PaneSlot, after: PaneSlot, pixels: number) {
    const widthOf = (pane: PaneSlot) =>
      group.current?.children[2 * panes.indexOf(pane)]?.getBoundingClientRect().width ?? 0;
    const moved = Math.max(before.min - widthOf(before), Math.min(pixels, widthOf(after) - after.min));
    const whole = panes.reduce((sum, pane) => sum + widthOf(pane), 0);
    const gain = (pane: PaneSlot) => (pane === before ? moved : pane === after ? -moved : 0);
    const resized = Object.fromEntries(
      panes.map((pane) => [pane.id, (100 * (widthOf(pane) + gain(pane))) / whole]),
    );
    localStorage.setItem(key, JSON.stringify(resized));
    setShares(resized);
  }

  function reset() {
    localStorage.removeItem(key);
    setShares(null);
  }

  return (
    <div className="panes" ref={group}>
      {panes.map((pane, index) => {
        const before = panes[index - 1];
        const flex = shares ? `${shares[pane.id]} 1 0` : pane.width ? `0 1 ${pane.width}px` : "1 1 0";
        return (
          <Fragment key={pane.id}>
            {before && (
              <Splitter
                label={`Resize ${before.id}`}
                percent={shares?.[before.id] ?? (100 * (before.width ?? 0)) / innerWidth}
                onMove={(pixels) => move(before, pane, pixels)}
                onReset={reset}
              />
            )}
            <div style={{ flex, minWidth: pane.min }}>{pane.content}</div>
          </Fragment>
        );
      })}
    </div>
  );
}

interface SplitterProps {
  label: string;
  percent: number;
  onMove: (pixels: number) => void;
  onReset: () => void;
}

/** How far each key moves a splitter, in pixels. */
const STEPS: Record<string, number> = { ArrowLeft: -32, ArrowRight: 32, Home: -Infinity, End: Infinity };

function Splitter({ label, percent, onMove, onReset }: SplitterProps) {
  const grabbedAt = useRef(0);
  const offsetOf = (event: PointerEvent) => event.clientX - event.currentTarget.getBoundingClientRect().left;
  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    onMove(step);
  };
  const grab = (event: PointerEvent<HTMLElement>) => {
    if (event.button !== 0) return;
    // Otherwise the drag would select the text that it crosses.
    event.preventDefault();
    event.currentTarget.focus();
    event.currentTarget.setPointerCapture(event.pointerId);
    grabbedAt.current = offsetOf(event);
  };
  const follow = (event: PointerEvent) => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) onMove(offsetOf(event) - grabbedAt.current);
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` can hold no wider grip.
    <div
      className="splitter"
      role="separator"
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={Math.round(percent)}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={grab}
      onPointerMove={follow}
      onDoubleClick={onReset}
    />
  );
}
