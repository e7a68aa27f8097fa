//! `rolecall completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::context::{Context, Outcome};

#[derive(Args)]
pub struct Arguments {
    /// The shell to complete for
    shell: Shell,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "rolecall", &mut script);
        let script = String::from_utf8_lossy(&script);
        context.answer(&script, |page| page.block(&script))
    }
}
