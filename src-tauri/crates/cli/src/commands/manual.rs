//! `rolecall manual`, which packagers run.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use rolecall_library::Error;

use super::Cli;
use crate::context::{Context, Outcome};

#[derive(Args)]
pub struct Arguments {
    /// The folder to write them into
    folder: PathBuf,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        clap_mangen::generate_to(Cli::command(), &self.folder)
            .map_err(|cause| Error::io("write into", &self.folder, &cause))?;
        context.answer(&(), |_| ())
    }
}
