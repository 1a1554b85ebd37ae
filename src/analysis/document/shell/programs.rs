//! What common programs do with their arguments.

use crate::paths::get_file_name;

const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "ksh", "zsh", "su"];
const INTERPRETERS: &[&str] = &["python", "perl", "ruby", "node", "php", "pwsh", "source", "."];
const FILTERS: &str = "cat sed awk grep cut tr head tail tee dd jq gunzip gzip zcat envsubst";
/// Programs that run the command in their arguments.
const WRAPPERS: &[&str] =
    &["sudo", "doas", "env", "exec", "command", "nohup", "nice", "timeout", "xargs", "busybox", "setsid", "retry"];

/// Where a program gets the code that it runs.
#[derive(PartialEq)]
pub enum CodeSource {
    /// The arguments in this range are code.
    Arguments(std::ops::Range<usize>),
    /// The argument at this index names a file of code.
    File(usize),
    StandardInput,
}

/// A command, with its variables expanded.
pub struct Invocation<'a> {
    /// The file name of the program.
    pub name: &'a str,
    pub arguments: &'a [&'a str],
}

/// Returns the number of leading `words` that belong to wrappers such as `sudo -u root`.
pub fn count_wrapper_words(words: &[&str]) -> usize {
    let is_wrapper = |word: &str| WRAPPERS.contains(&get_file_name(word)) || word.eq_ignore_ascii_case("${sudo}");
    if !words.first().is_some_and(|word| is_wrapper(word)) || words.starts_with(&["command", "-v"]) {
        return 0;
    }
    let is_program = |index: &usize| {
        let word = words[*index];
        let is_option = word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=');
        !is_wrapper(word) && !is_option && !["-u", "-g", "--user"].contains(&words[index - 1])
    };
    (1..words.len()).find(is_program).unwrap_or(0)
}

impl<'a> Invocation<'a> {
    /// True if the code that the program runs is a shell script.
    pub fn runs_shell_code(&self) -> bool {
        SHELLS.contains(&self.name) || ["eval", "ssh"].contains(&self.name)
    }

    pub fn find_code_source(&self) -> Option<CodeSource> {
        let is_shell = SHELLS.contains(&self.name);
        let has_argument = |expected: &[&str]| self.arguments.iter().any(|argument| expected.contains(argument));
        let last_index = self.arguments.len().checked_sub(1);
        match self.name {
            "eval" => return Some(CodeSource::Arguments(0..self.arguments.len())),
            "ssh" => return last_index.map(|index| CodeSource::Arguments(index..index + 1)),
            "dpkg" | "rpm" if has_argument(&["-i", "--install", "-U", "-ivh", "-Uvh"]) => {
                return last_index.map(CodeSource::File);
            }
            "chmod" if has_argument(&["+x", "a+x", "u+x", "755", "0755", "777"]) => {
                return last_index.map(CodeSource::File);
            }
            "install" => return last_index?.checked_sub(1).map(CodeSource::File),
            "java" => {
                return self.arguments.iter().position(|word| *word == "-jar").map(|index| CodeSource::File(index + 1));
            }
            "." => {}
            name if is_shell
                || INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')) => {}
            _ => return None,
        }

        let code_flags: &[char] = if is_shell { &['c'] } else { &['c', 'e', 'r', 'p'] };
        for (index, argument) in self.arguments.iter().enumerate() {
            let flags = argument.strip_prefix('-').filter(|flags| !flags.starts_with('-'));
            let is_option_value = index > 0
                && is_shell
                && self.arguments[index - 1].starts_with('-')
                && self.arguments[index - 1].ends_with('o');
            match flags {
                Some(flags) if flags.ends_with(code_flags) => return Some(CodeSource::Arguments(index + 1..index + 2)),
                // These run a module, or only check the syntax.
                Some("m" | "l") if !is_shell => return None,
                Some("n") => return None,
                _ if self.name == "su" => {}
                Some(flags) if flags.is_empty() || is_shell && flags.contains('s') => break,
                _ if *argument == "/dev/stdin" => break,
                _ if argument.starts_with('-') || is_option_value => {}
                _ => return Some(CodeSource::File(index)),
            }
        }
        Some(CodeSource::StandardInput)
    }

    pub fn is_download(&self) -> bool {
        ["curl", "wget", "ADD"].contains(&self.name)
    }

    /// Returns the URLs of a download. Both curl and wget use HTTP for a URL that has no scheme.
    pub fn list_urls(&self) -> Vec<String> {
        let is_option_value = |index: usize| {
            let options = ["-x", "--proxy", "-e", "--referer", "-H", "--header", "-d", "--data"];
            index > 0 && options.contains(&self.arguments[index - 1])
        };
        let operands = (0..self.arguments.len()).filter(|index| !is_option_value(*index));
        let operands = operands.map(|index| self.arguments[index]).filter(|operand| !operand.starts_with('-'));
        let output_file = self.find_output_option();
        let operands: Vec<&str> = operands.filter(|operand| Some(*operand) != output_file).collect();
        match operands[..] {
            [host] if host.starts_with(char::is_alphanumeric) && host.contains('.') && !host.contains([':', '$']) => {
                vec![format!("http://{host}")]
            }
            _ => operands.into_iter().filter(|operand| operand.contains("://")).map(str::to_owned).collect(),
        }
    }

    /// Returns the value of the option that names the output file of curl or wget.
    fn find_output_option(&self) -> Option<&'a str> {
        let (flag, option) = if self.name == "curl" { ('o', "--output") } else { ('O', "--output-document") };
        self.arguments.iter().enumerate().find_map(|(index, argument)| {
            let short_value = argument
                .strip_prefix('-')
                .filter(|flags| !flags.starts_with('-'))
                .and_then(|flags| flags.split_once(flag));
            let long_value = argument.strip_prefix(option).filter(|rest| !rest.starts_with('-'));
            let value = short_value.map(|(_, value)| value).or(long_value)?.trim_start_matches('=');
            if value.is_empty() { self.arguments.get(index + 1).copied() } else { Some(value) }
        })
    }

    /// Returns the name of the file that the program writes its download or its input to.
    pub fn find_output_file(&self) -> Option<String> {
        let get_remote_name = || Some(get_file_name(self.list_urls().first()?.split('?').next()?).to_owned());
        let is_remote_name_flag = |word: &&str| *word == "--remote-name" || word.starts_with('-') && word.contains('O');
        let path = match self.name {
            "curl" | "wget" => self.find_output_option(),
            "ADD" | "tee" => self.arguments.last().copied().filter(|path| !path.ends_with(['/', '.'])),
            _ => return None,
        };
        let uses_remote_name = self.name != "curl" || self.arguments.iter().any(is_remote_name_flag);
        path.map(str::to_owned).or_else(|| uses_remote_name.then(get_remote_name)?)
    }

    /// True if the program copies text from its input to its output.
    pub fn is_filter(&self) -> bool {
        FILTERS.split(' ').any(|filter| filter == self.name) || self.is_decoder()
    }

    /// True if the program turns unreadable text into its output.
    pub fn is_decoder(&self) -> bool {
        ["base64", "base32", "xxd", "openssl"].contains(&self.name)
            && self.arguments.iter().any(|argument| ["-d", "-D", "--decode", "-r"].contains(argument))
    }

    /// True if the program checks a checksum or signature.
    pub fn is_verification(&self) -> bool {
        let has_verify_argument =
            self.arguments.iter().any(|argument| argument.contains("verify") || *argument == "dgst");
        self.name.starts_with("sha") && self.name.ends_with("sum")
            || ["gpgv", "minisign", "b2sum"].contains(&self.name)
            || ["gpg", "gpg2", "cosign", "openssl", "gh"].contains(&self.name) && has_verify_argument
    }

    /// True if the output cannot contain shell syntax from the input.
    pub fn is_sanitizer(&self) -> bool {
        let has_argument = |is_expected: fn(&str) -> bool| self.arguments.iter().any(|argument| is_expected(argument));
        match self.name {
            "tr" => has_argument(|argument| ["-cd", "-dc", "-c"].contains(&argument)),
            "sed" => has_argument(|argument| argument.starts_with("s/[^") && argument.ends_with("/g")),
            "printf" => has_argument(|argument| argument.contains("%q")),
            "jq" => has_argument(|argument| argument.contains("@sh")),
            name => name == "wc" || name.ends_with("sum"),
        }
    }
}
