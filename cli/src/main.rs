//! The `omi-audio` command: arguments and printing.

mod arguments;
mod attach;
mod devices;
mod inspect;
mod listening;
mod map;
mod opening;
mod output;
mod play;
mod probe;
mod render;
mod text;
#[cfg(feature = "window")]
mod walk;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::io::{self, ErrorKind};
use std::process::ExitCode;

fn main() -> ExitCode {
    let done = match Arguments::parse().command {
        Command::Play(arguments) => play::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Probe(arguments) => probe::run(&arguments),
        #[cfg(feature = "window")]
        Command::Walk(arguments) => walk::run(&arguments),
        Command::Devices => devices::run(),
        Command::Map(arguments) => map::run(&arguments),
        Command::Attach(arguments) => match arguments.curves.conflict() {
            Some(conflict) => {
                Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit()
            }
            None => attach::run(&arguments),
        },
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of a pipe, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", text::plain(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
