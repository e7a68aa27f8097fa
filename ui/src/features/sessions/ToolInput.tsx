import { Fragment } from "react";
import { Diff, visible } from "../../kit";

/** The whole of a call's input, so that nothing is approved unseen. Replacements show as diffs. */
export function ToolInput({ input }: { input: unknown }) {
  if (!isRecord(input)) return <Value value={input} />;
  const change = replacementIn(input);
  const fields = Object.entries(input).filter(([key]) => !change?.keys.includes(key));
  return (
    <>
      {fields.length > 0 && (
        <dl className="facts">
          {fields.map(([key, value]) => (
            <Fragment key={key}>
              <dt>{visible(key)}</dt>
              <dd className="stack">
                <Value value={value} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {change && <Diff before={`${change.before}\n`} after={`${change.after}\n`} />}
    </>
  );
}

function Value({ value }: { value: unknown }) {
  if (Array.isArray(value) && value.length > 0 && value.every(isRecord)) {
    // biome-ignore lint/suspicious/noArrayIndexKey: an input never changes.
    return value.map((item, index) => <ToolInput key={index} input={item} />);
  }
  return (
    <pre className="tool-value">{visible(typeof value === "string" ? value : JSON.stringify(value))}</pre>
  );
}

/** The keys of a replacement on Pi, and on Claude Code. */
const REPLACEMENT_KEYS: [string, string][] = [
  ["oldText", "newText"],
  ["old_string", "new_string"],
];

function replacementIn(input: Record<string, unknown>) {
  const keys = REPLACEMENT_KEYS.find((pair) => pair.every((key) => typeof input[key] === "string"));
  return keys && { keys, before: input[keys[0]], after: input[keys[1]] };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
