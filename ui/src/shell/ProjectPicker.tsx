import { Check, ChevronsUpDown, Folder, FolderOpen } from "lucide-react";
import { call, useCall } from "../api";
import { Button, Menu, MenuItem, MenuSeparator } from "../kit";
import { fileName, fromHome, useProjects } from "./project";

interface ProjectPickerProps {
  label: string;
  value: string;
  onChange: (path: string) => void;
}

/** Chooses among recent projects and those with sessions, or any other folder. */
export function ProjectPicker({ label, value, onChange }: ProjectPickerProps) {
  const pickFolder = async () => {
    const path = await call("pick_folder", { title: "Open a project" });
    if (path) onChange(path);
  };
  return (
    <Menu
      align="start"
      trigger={
        <Button
          className="project-picker"
          variant="ghost"
          icon={Folder}
          aria-label={`${label}: ${fileName(value)}`}
          title={value}
        >
          <span className="grow truncate">{fileName(value)}</span>
          <ChevronsUpDown />
        </Button>
      }
    >
      <KnownProjects value={value} onChange={onChange} />
      <MenuSeparator />
      <MenuItem icon={FolderOpen} onClick={pickFolder}>
        Open folder…
      </MenuItem>
    </Menu>
  );
}

function KnownProjects({ value, onChange }: Omit<ProjectPickerProps, "label">) {
  const home = useProjects((state) => state.home);
  return useCall("projects", {})
    .data?.filter(({ exists }) => exists)
    .map(({ path }) => (
      <MenuItem key={path} icon={path === value ? Check : Folder} onClick={() => onChange(path)}>
        {fileName(path)} <span className="muted small">{fromHome(path, home)}</span>
      </MenuItem>
    ));
}
