//! `rolecall agents enable` and `disable`.

use clap::Args;
use rolecall_formats::format::Loader;
use rolecall_library::agents::switches::{SwitchRequest, Switches};
use rolecall_library::features::status::wording::UNUSED_NEEDS_EVIDENCE;

use crate::context::{Context, Outcome};
use crate::output::switches::render;

const EXAMPLES: &str = "Examples:
  rolecall agents disable reviewer                In every tool that has it
  rolecall agents disable claude-code:reviewer    In that tool alone
  rolecall agents disable 'claude-code:*' --except reviewer
  rolecall agents enable is:disabled";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Names, references, TOOL:*, or filters such as access:shell
    #[arg(required_unless_present = "except", value_name = "NAME")]
    names: Vec<String>,
    /// Leave these as they are. With no NAME, switch every other agent
    #[arg(long, value_name = "SELECTOR", num_args = 1..)]
    except: Vec<String>,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context, enabled: bool) -> Outcome {
        let project = context.project()?;
        let asks_for_unused = self.names.iter().any(|name| name == "is:unused");
        let switched = Switches::new(&project).switch(&SwitchRequest {
            selectors: self.names,
            except: self.except,
            enabled,
            dry_run: self.dry_run,
        })?;
        context.verdict(switched.report.succeeded(), &switched, |page| {
            if switched.report.items.is_empty() {
                page.line("Nothing matches, so nothing was switched.");
                if asks_for_unused {
                    page.note(UNUSED_NEEDS_EVIDENCE);
                }
            }
            render(page, &project, &switched.report, &switched.still_loaded_by);
            let mut tools = switched.report.items.iter().map(|item| item.tool);
            if !enabled && tools.len() > 0 && tools.all(|tool| tool == Loader::Rolecall) {
                page.note("  This holds for what Rolecall runs. Your other tools are unchanged.");
            }
        })
    }
}
