//! `tribunal completions` and `tribunal man`.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, CommandResult, output};
use crate::error::FileError;

pub fn print_completions(shell: Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tribunal", &mut script);
    output::print_result(&String::from_utf8_lossy(&script))?;
    Ok(0)
}

/// Prints one man page with a section for each subcommand.
pub fn print_man_page() -> CommandResult {
    let page = render_man_page().map_err(FileError::wrap_io("write", "the man page"))?;
    output::print_result(&String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH NOTES"))?;
    Ok(0)
}

fn render_man_page() -> std::io::Result<Vec<u8>> {
    let mut root_command = Cli::command().disable_help_subcommand(true);
    root_command.build();

    let manual = Man::new(root_command.clone());
    let mut page = Vec::new();
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_extra_section(&mut page)?;
    write_subcommand_sections(&root_command, &mut page)?;
    Ok(page)
}

/// Appends one section to `page` for each subcommand of `parent`, recursively.
fn write_subcommand_sections(parent: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    for command in parent.get_subcommands() {
        let manual = Man::new(command.clone());
        let mut section = Vec::new();
        manual.render_description_section(&mut section)?;
        manual.render_options_section(&mut section)?;

        let heading = format!(".SH \"{}\"", command.get_bin_name().unwrap_or_default().to_uppercase());
        let section =
            String::from_utf8_lossy(&section).replace(".SH DESCRIPTION", &heading).replace(".SH OPTIONS", ".PP");
        page.extend(section.bytes());
        write_subcommand_sections(command, page)?;
    }
    Ok(())
}
