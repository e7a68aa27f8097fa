/** What the window offers in place of the command lines that a backend message quotes. */

/** Each command as it is quoted, with `*` for an argument, and the control that does the same. */
const CONTROLS: Record<string, string> = {
  "rolecall agents enable *": "its switch",
  "rolecall agents explain": "its preview",
  "rolecall agents fix": "“Fix” in Problems",
  "rolecall agents history *": "the agent’s “History”",
  "rolecall agents list --all": "the Agents view",
  "rolecall collections add *": "“Add a collection”",
  "rolecall collections update": "“Update” in Collections",
  "rolecall collections update *": "“Update” in Collections",
  "rolecall install": "“Restore” in Collections",
  "rolecall model install": "“Download again” in Settings",
  "rolecall projects relink OLD NEW": "“Locate” in the project menu",
  "rolecall projects relink": "“Locate” in the project menu",
  "rolecall runs cancel *": "“Cancel”",
  "rolecall sessions cancel *": "“Cancel”",
  "rolecall settings set runtimePath *": "“Runtime program” in Settings",
  "rolecall settings set trusted true": "“Trust this project” in Settings",
  "rolecall settings unset usage": "“Count calls of agents” in Settings",
  "rolecall uninstall": "“Uninstall” in Collections",
  "rolecall upgrade --replace": "“Replace my version”",
  "--runtime pi": "the runtime “Pi”",
  "--workspace local": "the workspace “The checkout”",
};

const QUOTED_COMMAND = /(\b(?:run|pass) )?`((?:rolecall |--)[^`]+)`/g;

/** A command that no control stands for is left as it is, since only a terminal offers it. */
export function withControlsForCommands(text: string) {
  return text.replace(QUOTED_COMMAND, (quoted, verb: string | undefined, command: string) => {
    const control = CONTROLS[command] ?? CONTROLS[command.replace(/\S+$/, "*")];
    if (!control) return quoted;
    return verb ? `use ${control}` : control;
  });
}
