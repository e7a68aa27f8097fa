/** Every problem in the project, file by file, with the fixes that have one right answer. */

import { CircleCheck, Wrench } from "lucide-react";
import { useState } from "react";
import { useCall } from "../../api";
import type { FileProblems } from "../../bindings";
import {
  Await,
  Button,
  Diagnostics,
  EmptyState,
  grouped,
  openDialog,
  Pane,
  PaneBody,
  PaneHeader,
  plural,
  Segmented,
  visible,
} from "../../kit";
import { showAgent, useProject, useShortPath } from "../../shell";
import { openEditor } from "../editor/open";
import FixDialog from "./FixDialog";
import "./problems.css";

/** Files drawn at a time. A project can have thousands with a warning. */
const PAGE = 100;

type Filter = "all" | "errors" | "fixable";

const FILTERS: Record<Filter, { label: string; keeps: (file: FileProblems) => boolean }> = {
  all: { label: "All files", keeps: () => true },
  errors: {
    label: "With errors",
    keeps: (file) => file.diagnostics.some(({ severity }) => severity === "error"),
  },
  fixable: { label: "Fixable", keeps: (file) => file.fixable },
};

export default function ProblemsView() {
  const query = useCall("problems", { project: useProject() });
  const [filter, setFilter] = useState<Filter>("all");
  const [limit, setLimit] = useState(PAGE);
  const files = query.data ?? [];
  const matching = files.filter(FILTERS[filter].keeps);
  const options = Object.entries(FILTERS).map(([value, { label, keeps }]) => ({
    value: value as Filter,
    label: `${label} (${grouped(files.filter(keeps).length)})`,
  }));

  return (
    <Pane label="Problems">
      <PaneHeader title="Problems">
        {files.length > 0 && (
          <>
            <Segmented label="Show" value={filter} options={options} onChange={setFilter} />
            <Button
              variant="primary"
              icon={Wrench}
              disabled={!files.some((file) => file.fixable)}
              onClick={() => openDialog(<FixDialog paths={[]} />)}
            >
              Fix all
            </Button>
          </>
        )}
      </PaneHeader>
      <Await query={query}>
        {() =>
          matching.length === 0 ? (
            <EmptyState
              icon={CircleCheck}
              tone="success"
              title={files.length ? "None of that kind" : "No problems"}
            >
              {files.length === 0 && "Every agent’s file reads cleanly, and everything that it names exists."}
            </EmptyState>
          ) : (
            <PaneBody padded>
              <div className="problems stack">
                {matching.slice(0, limit).map((file) => (
                  <File key={file.path} {...file} />
                ))}
                {matching.length > limit && (
                  <Button onClick={() => setLimit(limit + PAGE)}>
                    Show more ({plural(matching.length - limit, "file")} left)
                  </Button>
                )}
              </div>
            </PaneBody>
          )
        }
      </Await>
    </Pane>
  );
}

function File({ path, diagnostics, fixable, editable }: FileProblems) {
  const shortPath = useShortPath();
  const open = (line: number) => (editable ? openEditor(path, line) : showAgent({ sourcePath: path }));
  return (
    <article className="card stack">
      <div className="row">
        <h3 className="grow truncate" title={path}>
          {visible(shortPath(path))}
        </h3>
        {fixable && (
          <Button small icon={Wrench} onClick={() => openDialog(<FixDialog paths={[path]} />)}>
            Fix
          </Button>
        )}
      </div>
      <Diagnostics diagnostics={diagnostics} onOpen={({ line }) => open(line)} />
    </article>
  );
}
