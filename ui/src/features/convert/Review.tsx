/** What the dialogs show before anything is written: the items, and each one's fields, permissions and diff. */

import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type {
  Disposition,
  Effect,
  ExportStatus,
  FieldFate,
  Message,
  PlanStatus,
  Reach,
} from "../../bindings";
import {
  AccessBadge,
  Badge,
  Checkbox,
  ListItem,
  Notice,
  Paged,
  Patch,
  Quoted,
  Section,
  type Tone,
  visible,
} from "../../kit";
import { useShortPath } from "../../shell";
import "./convert.css";

export interface Reviewed {
  key: string;
  name: string;
  /** Tells it from others of its name. */
  tool: string;
  status: PlanStatus | ExportStatus;
  destination: string;
  /** Why it has its status. */
  reasons: Message[];
  warnings?: string[];
  fields: FieldFate[];
  sides: [string, string];
  before?: Reach;
  after?: Reach;
  diff?: string;
  /** Present when it would change a file. */
  fingerprint?: string;
}

/** The keys of the items that the user has left out. */
export interface Ticks {
  unticked: ReadonlySet<string>;
  onChange: (unticked: ReadonlySet<string>) => void;
}

const STATUSES: Record<Reviewed["status"], { label: string; tone: Tone }> = {
  blocked: { label: "Blocked", tone: "danger" },
  conflict: { label: "Conflict", tone: "warning" },
  ready: { label: "Ready", tone: "success" },
  written: { label: "Ready", tone: "success" },
  removed: { label: "Remove", tone: "warning" },
  "up-to-date": { label: "Up to date", tone: "neutral" },
  unchanged: { label: "Up to date", tone: "neutral" },
  source: { label: "Source", tone: "neutral" },
};

const DISPOSITIONS: Record<Disposition, { label: string; tone: Tone }> = {
  mapped: { label: "Kept", tone: "neutral" },
  defaulted: { label: "Added", tone: "info" },
  dropped: { label: "Dropped", tone: "neutral" },
  incompatible: { label: "Needs you", tone: "danger" },
  "user-choice": { label: "Chosen", tone: "accent" },
};

const EFFECTS: Record<Effect, { label: string; tone: Tone }> = {
  narrowed: { label: "Narrowed", tone: "info" },
  loosened: { label: "Limit lost", tone: "warning" },
  altered: { label: "Changed", tone: "neutral" },
};

const PSEUDO_FIELDS: Record<string, string> = {
  $body: "body",
  $comment: "comments",
  $filename: "file name",
  $default: "default",
  $definition: "agent",
  $merge: "same name",
  "--tools": "tools",
};

/** The items that need a decision come first. */
export function Review({ items, ticks }: { items: Reviewed[]; ticks?: Ticks }) {
  const [chosen, setChosen] = useState<string>();
  const rank = (item: Reviewed) => Object.keys(STATUSES).indexOf(item.status);
  const listed = items.toSorted((a, b) => rank(a) - rank(b));
  const current = listed.find((item) => item.key === chosen) ?? listed[0];
  return (
    <div className="review card">
      {items.length > 1 && (
        <nav className="review-list" aria-label="Items">
          <Paged items={listed}>
            {(item) => (
              <div key={item.key} className="review-item">
                {ticks && <Tick item={item} ticks={ticks} />}
                <ListItem
                  selected={item === current}
                  end={<Status status={item.status} />}
                  onClick={() => setChosen(item.key)}
                >
                  <span className="truncate" title={visible(item.name)}>
                    {visible(item.name)}
                  </span>
                  <span className="truncate muted small">
                    {item.tool}
                    {losesSomething(item) && <span className="review-loss"> · loses something</span>}
                  </span>
                </ListItem>
              </div>
            )}
          </Paged>
        </nav>
      )}
      {current && <Detail key={current.key} item={current} />}
    </div>
  );
}

function Tick({ item, ticks: { unticked, onChange } }: { item: Reviewed; ticks: Ticks }) {
  function toggle(isTicked: boolean) {
    const others = [...unticked].filter((key) => key !== item.key);
    onChange(new Set(isTicked ? others : [...others, item.key]));
  }
  const isDue = item.fingerprint !== undefined;
  return (
    <Checkbox checked={isDue && !unticked.has(item.key)} disabled={!isDue} onChange={toggle}>
      <span className="visually-hidden">Include {visible(item.name)}</span>
    </Checkbox>
  );
}

function losesSomething({ fields, fingerprint }: Reviewed) {
  const isLoss = ({ effect, disposition }: FieldFate) =>
    effect === "narrowed" || effect === "loosened" || (effect && disposition === "dropped");
  return fingerprint !== undefined && fields.some(isLoss);
}

function Status({ status }: Pick<Reviewed, "status">) {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

function Detail({ item }: { item: Reviewed }) {
  const shortPath = useShortPath();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
    <section className="review-detail stack" aria-label="Plan" tabIndex={0}>
      <div className="row">
        <h3 className="truncate">{visible(item.name)}</h3>
        <Status status={item.status} />
        <span className="grow truncate mono muted small" title={item.destination}>
          {visible(shortPath(item.destination))}
        </span>
      </div>
      {item.reasons.map((reason) => (
        <Notice key={JSON.stringify(reason)} tone={STATUSES[item.status].tone}>
          <Quoted text={reason} />
        </Notice>
      ))}
      {item.before && item.after && (
        <Section title="Permissions">
          <div className="review-authority">
            <Side title={item.sides[0]} reach={item.before} />
            <ArrowRight />
            <Side title={item.sides[1]} reach={item.after} />
          </div>
        </Section>
      )}
      {item.fields.length > 0 && <Fields fields={item.fields} />}
      {item.warnings?.map((warning) => (
        <Notice key={warning}>
          <Quoted text={warning} />
        </Notice>
      ))}
      {item.diff !== undefined && (
        <Section title={item.diff.startsWith("@@ -0,0 ") ? "The new file begins" : "Changes"}>
          <Patch text={item.diff} />
        </Section>
      )}
    </section>
  );
}

function Side({ title, reach }: { title: string; reach: Reach }) {
  return (
    <div className="card stack">
      <div className="row wrap">
        <strong className="grow">{title}</strong>
        {reach.asksForApproval && <Badge>Asks first</Badge>}
        <AccessBadge access={reach.access} />
      </div>
      <p className="muted small">
        {visible(reach.tools ? reach.tools.join(", ") || "No tools" : "No list of tools")}
      </p>
    </div>
  );
}

function Fields({ fields }: { fields: FieldFate[] }) {
  return (
    <Section title="Fields">
      <table className="table review-fields">
        <tbody>
          {fields.map(({ sourceField, targetField, disposition, effect, cause, detail }) => {
            const showsEffect =
              effect === "loosened" ? disposition !== "incompatible" : disposition === "mapped";
            const { label, tone } = effect && showsEffect ? EFFECTS[effect] : DISPOSITIONS[disposition];
            const moved =
              targetField && targetField !== sourceField && `as ${PSEUDO_FIELDS[targetField] ?? targetField}`;
            return (
              <tr key={`${sourceField} ${targetField} ${cause} ${disposition}`}>
                <th scope="row" className="mono small">
                  {visible(PSEUDO_FIELDS[sourceField] ?? sourceField)}
                </th>
                <td>
                  <Badge tone={tone}>{label}</Badge>
                </td>
                <td className="muted">
                  <Quoted text={detail === "kept" ? moved || "" : detail} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}
