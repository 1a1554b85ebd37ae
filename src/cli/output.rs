//! Writes results to stdout, and progress and errors to stderr.

use std::io::{ErrorKind, Write};

use anstyle::AnsiColor;

use crate::error::{BoxedError, FileError};
use crate::record::Ruling;
pub use crate::report::layout::format_table;
use crate::report::{self, Format, actions, layout};
use crate::text;

/// The `--format` option of commands that print a ruling.
#[derive(Debug, clap::Args)]
pub struct RulingFormat {
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

impl RulingFormat {
    /// Prints `ruling`. In GitHub Actions it also writes the step's annotations, summary and outputs.
    pub fn print_ruling(&self, ruling: &Ruling) -> Result<(), FileError> {
        print_result(&self.format.render_ruling(ruling))?;
        if self.format == Format::Text && std::env::var_os("GITHUB_ACTIONS").is_some() {
            print_result(&actions::render_annotations(ruling))?;
        }
        actions::write_step_files(ruling)
    }
}

/// The output format of results other than a ruling.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

impl ListFormat {
    /// Prints `data` as JSON, or the result of `render_text`.
    pub fn print_data(
        self,
        data: &impl serde::Serialize,
        render_text: impl FnOnce() -> String,
    ) -> Result<(), FileError> {
        match self {
            Self::Text => print_wrapped_text(&render_text()),
            Self::Json => print_result(&report::to_pretty_json(data)),
        }
    }
}

/// Prints the human-readable `result`, wrapped to the terminal width.
pub fn print_wrapped_text(result: &str) -> Result<(), FileError> {
    print_result(&layout::wrap_text(result, layout::get_stdout_width()))
}

/// Prints `result` without wrapping. Colors are stripped when disabled, and a broken pipe is not an error.
pub fn print_result(result: &str) -> Result<(), FileError> {
    let mut stdout = anstream::stdout().lock();
    let terminator = if result.is_empty() || result.ends_with('\n') { "" } else { "\n" };
    match write!(stdout, "{result}{terminator}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        write_result => write_result.map_err(FileError::wrap_io("write to", "standard output")),
    }
}

/// Prints `label: message` to stderr, with `message` masked and escaped.
pub fn print_message(label: &str, message: &str) {
    let color = if label == "error" { AnsiColor::Red } else { AnsiColor::Cyan };
    let style = color.on_default().bold();
    let line = format!("{style}{label}:{style:#} {}", text::escape_terminal(&text::mask_secrets(message)));
    let _ = writeln!(anstream::stderr(), "{}", layout::wrap_text(&line, layout::get_stderr_width()));
}

/// Prints `failure` and its hint to stderr.
pub fn print_error(failure: &BoxedError) {
    print_message("error", &failure.to_string());
    print_message("help", &failure.get_hint());
}
