import { Fragment } from "react";
import { Diff, visible } from "../../kit";

interface ToolInputProps {
  input: unknown;
  /** What the file that the call would change holds now. */
  file?: string;
}

/** The whole of a call's input, so that nothing is approved unseen. Changes to a file show as diffs. */
export function ToolInput({ input, file }: ToolInputProps) {
  if (!isRecord(input)) return <Value value={input} />;
  const change = changeIn(input, file);
  const fields = Object.entries(input).filter(([key]) => !change?.keys.includes(key));
  return (
    <>
      {fields.length > 0 && (
        <dl className="facts">
          {fields.map(([key, value]) => (
            <Fragment key={key}>
              <dt>{visible(key)}</dt>
              <dd className="stack">
                <Value value={value} file={file} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {change && <Diff {...change.diff} />}
    </>
  );
}

function Value({ value, file }: { value: unknown; file?: string }) {
  if (Array.isArray(value) && value.length > 0 && value.every(isRecord)) {
    // biome-ignore lint/suspicious/noArrayIndexKey: an input never changes.
    return value.map((item, index) => <ToolInput key={index} input={item} file={file} />);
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

/** The change that an input makes, and the keys that say it. */
function changeIn(input: Record<string, unknown>, file?: string) {
  const keys = REPLACEMENT_KEYS.find((pair) => pair.every((key) => typeof input[key] === "string"));
  if (keys) return { keys, diff: replacement(String(input[keys[0]]), String(input[keys[1]]), file) };
  if (file === undefined || typeof input.content !== "string") return undefined;
  return { keys: ["content"], diff: { before: file, after: input.content } };
}

/** It is shown in its place when the file has the old text exactly once. */
function replacement(before: string, after: string, file = "") {
  const parts = file.split(before);
  if (before && parts.length === 2) return { before: file, after: parts.join(after) };
  return { before: `${before}\n`, after: `${after}\n`, excerpt: true };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
