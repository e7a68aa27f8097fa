import { Download, Sparkles } from "lucide-react";
import { useCall } from "../../api";
import type { Activity } from "../../bindings";
import { downloadSize, installModel, useActivity } from "./model";

const TASKS: Record<Activity["task"], string> = {
  downloading: "Downloading the search model",
  fetching: "Fetching a collection",
  embedding: "Reading descriptions for meaning",
};

export function MeaningStatus() {
  const model = useCall("model_status", {}).data;
  const { activity } = useActivity();
  if (activity) {
    return (
      <span className="row">
        {TASKS[activity.task]}
        <progress aria-label={TASKS[activity.task]} value={activity.done} max={activity.total || 1} />
      </span>
    );
  }
  if (!model) return null;
  if (model.state === "installed") {
    return (
      <span className="row">
        <Sparkles /> Searching by words and meaning
      </span>
    );
  }
  return (
    <button type="button" className="row" onClick={installModel}>
      <Download />
      {model.state === "damaged" ? "Repair" : "Turn on"} search by meaning ({downloadSize(model)})
    </button>
  );
}
