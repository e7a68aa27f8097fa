import {
  Check,
  ChevronsUpDown,
  Folder,
  FolderOpen,
  FolderSearch,
  GitBranch,
  type LucideIcon,
} from "lucide-react";
import { useCall } from "../api";
import { Button, Menu, MenuItem, MenuSeparator } from "../kit";
import { fileName, fromHome, locate, pickProject, useProjects } from "./project";

/** Most folders that are gone were deleted, so only the latest are offered for locating. */
const MOST_MISSING = 3;

interface ProjectPickerProps {
  label: string;
  value: string;
  onChange: (path: string) => void;
}

/** Chooses among recent projects and their worktrees, or any other folder. */
export function ProjectPicker({ label, value, onChange }: ProjectPickerProps) {
  const pickFolder = async () => {
    const path = await pickProject();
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
  const known = useCall("projects", {}).data ?? [];
  const item = (path: string, icon: LucideIcon) => (
    <MenuItem key={path} icon={path === value ? Check : icon} onClick={() => onChange(path)}>
      {fileName(path)} <span className="muted small">{fromHome(path, home)}</span>
    </MenuItem>
  );
  const present = known.filter(({ exists }) => exists);
  const missing = known.filter(({ exists }) => !exists).slice(0, MOST_MISSING);
  return (
    <>
      {present.flatMap(({ path, worktrees }) => [
        item(path, Folder),
        ...worktrees.map((worktree) => item(worktree, GitBranch)),
      ])}
      {missing.map(({ path }) => (
        <MenuItem key={path} icon={FolderSearch} onClick={() => locate(path)}>
          Locate {fileName(path)}… <span className="muted small">no longer in {fromHome(path, home)}</span>
        </MenuItem>
      ))}
    </>
  );
}
