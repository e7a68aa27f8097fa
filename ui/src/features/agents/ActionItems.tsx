import { MenuItem } from "../../kit";
import { actionsFor, type BoundAction } from "../../shell/commands";
import { useSelection } from "../../shell/selection";

export function ActionItems({ actions }: { actions: BoundAction[] }) {
  return actions.map(({ title, label, icon, shortcut, danger, run }) => (
    <MenuItem key={title} icon={icon} shortcut={shortcut} danger={danger} onClick={run}>
      {label}
    </MenuItem>
  ));
}

export function SelectionMenuItems() {
  return <ActionItems actions={actionsFor(useSelection((state) => state.rows))} />;
}
