//! `rolecall agents enable` and `disable`.

use clap::Args;
use rolecall_library::agents::switches::Switches;

use crate::context::{Context, Outcome};

#[derive(Args)]
pub struct Arguments {
    /// Names, or filters such as access:shell
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
}

impl Arguments {
    pub fn run(self, context: &Context, enabled: bool) -> Outcome {
        let switched = Switches::new(&context.project()?).set_enabled(&self.names, enabled)?;
        context.answer(&switched, |page| {
            match (switched.names.join(", "), enabled) {
                (names, _) if names.is_empty() => {
                    page.line("Nothing matches, so nothing was switched.")
                }
                (names, true) => page.line(format!("Enabled {names}")),
                (names, false) => page.line(format!("Disabled {names}")),
            }
        })
    }
}
