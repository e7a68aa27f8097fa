/** What a feature may use of the shell. */

export { type AgentAction, type Command, contributions, type Feature, register, type View } from "./features";
export { choiceLabel, describeRows, formatLabel, PLACES, scopeLabel, sourceLabel, toolLabel } from "./labels";
export { useOnLeave } from "./leaving";
export { navigate, useParams } from "./navigation";
export { ProjectPicker } from "./ProjectPicker";
export { browse, currentProject, fileName, useActiveProject, useProject, useShortPath } from "./project";
export { closeDetail, openDetail, showAgent } from "./selection";
export { undoable } from "./undo";
