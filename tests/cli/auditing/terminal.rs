//! Output in a pseudoterminal.

use std::fs::File;
use std::io::Read;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use super::INJECTION;
use crate::support::Project;

/// Runs `tribunal` in a terminal that is `columns` wide, and returns stdout and stderr without colors.
fn run_in_terminal(project: &Project, columns: u16, arguments: &[&str]) -> String {
    let controller = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&controller, rustix::io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&controller).and_then(|()| pty::unlockpt(&controller)).unwrap();
    termios::tcsetwinsize(&controller, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let device_path = pty::ptsname(&controller, Vec::new()).unwrap().into_string().unwrap();
    let open_stream = || File::options().write(true).open(&device_path).unwrap();
    let mut child = project.build_command(arguments).stdout(open_stream()).stderr(open_stream()).spawn().unwrap();
    let mut output = Vec::new();
    // On Linux, reading a closed pseudoterminal fails with EIO instead of returning end of file.
    let _ = File::from(controller).read_to_end(&mut output);
    child.wait().unwrap();
    anstream::adapter::strip_str(&String::from_utf8(output).unwrap()).to_string()
}

#[test]
fn wraps_reports_to_terminal_width_without_losing_words() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("view.py", INJECTION)]);
    let commands = ["audit", "consensus --explain", "audit --dry-run", "audit --base x", "personas", "rules", "doctor"];
    for command in commands {
        let arguments: Vec<&str> = command.split(' ').collect();
        let piped_output = project.run_tribunal(&arguments).stdout;
        for columns in [50, 80] {
            let output = run_in_terminal(&project, columns, &arguments).to_lowercase();
            let max_line_width = output.lines().map(|line| line.chars().count()).max().unwrap();
            assert!(max_line_width <= columns.into(), "{command} in {columns} columns:\n{output}");
            let words =
                piped_output.lines().skip(1).filter(|line| !line.contains(" --> ")).flat_map(str::split_whitespace);
            for word in words.filter(|word| word.contains(char::is_alphabetic)) {
                assert!(output.contains(&word.to_lowercase()), "{command} lost {word}:\n{output}");
            }
        }
    }
}

#[test]
fn does_not_wrap_machine_readable_output() {
    let project = Project::with_files(&[]);
    let source_arguments = ["rules", "show", "sql-injection", "--source"];
    for arguments in [&["personas", "--format", "json"][..], &source_arguments] {
        assert_eq!(run_in_terminal(&project, 40, arguments).replace('\r', ""), project.run_tribunal(arguments).stdout);
    }
}
