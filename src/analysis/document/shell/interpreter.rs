//! Lists the commands of a script in source order, with constants expanded and untrusted data traced.

use rustc_hash::FxHashMap;

use super::data::{Data, create_source, join_words};
use super::parser::parse_script;
use super::programs::{CodeSource, Invocation, count_wrapper_words};
use super::syntax::{Command, CommandKind, Part, Pipeline, Redirect, Word, is_name_character};
use crate::analysis::document::node::format_placeholder;
use crate::analysis::document::{Document, Format, Location, Node, SyntaxError};
use crate::paths::get_file_name;

/// The nesting of `sh -c` and `eval` strings that are read as scripts.
const MAX_SCRIPT_DEPTH: usize = 3;
const MAX_VARIABLE_BYTES: usize = 1000;
/// Past this total, a variable expands to a placeholder, so that memory stays proportional to the script.
const MAX_EXPANDED_BYTES: usize = 1 << 20;
/// The variables through which a web server passes a request to a CGI script.
const REQUEST_VARIABLES: &[&str] =
    &["QUERY_STRING", "REQUEST_URI", "PATH_INFO", "HTTP_COOKIE", "HTTP_USER_AGENT", "HTTP_REFERER"];
const DECLARATIONS: &[&str] = &["export", "local", "readonly", "declare", "typeset"];

/// One simple command or assignment.
struct Record {
    entries: Vec<(&'static str, Node)>,
    location: Location,
    /// The sources of the code that it runs. One that passed through a file has the index of the record that wrote it.
    executed_sources: Vec<(Node, Option<usize>)>,
}

pub struct Interpreter {
    /// The location of the first line of the current script.
    origin: Location,
    records: Vec<Record>,
    variables: FxHashMap<String, Data>,
    /// The names in `variables`, in order of assignment.
    assigned_names: Vec<String>,
    /// The sources of each written file, and the index of the record that wrote it, by file name.
    files: FxHashMap<String, (Vec<Node>, usize)>,
    /// The output of each function, by name.
    function_outputs: FxHashMap<String, Data>,
    /// The index of the last record that checks a checksum or signature.
    verification_index: Option<usize>,
    /// The first lines of the enclosing branches.
    conditions: Vec<String>,
    script_depth: usize,
    /// The total length of the values that variables have expanded to.
    expanded_bytes: usize,
}

impl Interpreter {
    pub fn new(origin: &Location) -> Self {
        Self {
            origin: origin.clone(),
            records: Vec::new(),
            variables: FxHashMap::default(),
            assigned_names: Vec::new(),
            files: FxHashMap::default(),
            function_outputs: FxHashMap::default(),
            verification_index: None,
            conditions: Vec::new(),
            script_depth: 0,
            expanded_bytes: 0,
        }
    }

    /// Reads `text`, whose first line is at `origin`. Variables and files persist between calls.
    pub fn run_script(&mut self, text: &str, origin: &Location) -> Option<SyntaxError> {
        let (pipelines, error) = parse_script(text);
        // The standard input of a CGI script is the request body.
        let is_cgi = text.contains("CONTENT_LENGTH") && text.contains("REQUEST_METHOD");
        let sources = Vec::from_iter(is_cgi.then(|| create_source("request", "the request body", origin)));

        let outer_origin = std::mem::replace(&mut self.origin, origin.clone());
        self.run_list(&pipelines, &Data { sources, ..Data::default() });
        self.origin = outer_origin;
        error
    }

    pub fn into_document(self) -> Document {
        let convert_record = |Record { mut entries, location, executed_sources }| {
            let is_unverified =
                |(_, index): &(Node, Option<usize>)| index.is_none() || *index > self.verification_index;
            let sources = executed_sources.into_iter().filter(is_unverified).map(|(source, _)| source);
            entries.push(("executes", Node::from_items(sources, location.clone())));
            Node::from_entries(entries, location)
        };
        let root = Node::from_items(self.records.into_iter().map(convert_record), self.origin);
        Document::new(Format::Shell, String::new(), root)
    }

    /// Returns the standard output of `pipelines`, whose standard input is `input`.
    fn run_list(&mut self, pipelines: &[Pipeline], input: &Data) -> Data {
        let mut output = Data::default();
        let mut follows_test = false;
        for pipeline in pipelines {
            let assignment_count = self.assigned_names.len();
            output
                .append(pipeline.commands.iter().fold(input.clone(), |data, command| self.run_command(command, data)));
            if pipeline.is_conditional && follows_test {
                self.forget_assignments(assignment_count);
            }
            follows_test = pipeline.is_conditional && follows_test || pipeline.commands.iter().any(is_test);
        }
        output
    }

    /// Makes the text of the variables unknown that were assigned after the first `assignment_count` assignments.
    fn forget_assignments(&mut self, assignment_count: usize) {
        for name in self.assigned_names.drain(assignment_count..) {
            self.variables.entry(name.clone()).and_modify(|value| value.text = format_placeholder(&name));
        }
    }

    fn run_command(&mut self, command: &Command, mut input: Data) -> Data {
        let location = self.origin.add_lines(command.line_index);
        let words: Vec<Data> = command.words.iter().map(|word| self.expand_word(word, &location)).collect();
        let mut targets = Vec::new();
        let mut heredoc = None;
        for redirect in &command.redirects {
            match redirect {
                Redirect::Output(word) => targets.push(self.expand_word(word, &location).text),
                Redirect::HereString(word) => input = self.expand_word(word, &location),
                Redirect::Input(word) => {
                    input = self.expand_word(word, &location);
                    input.sources.extend(self.find_file(&input.text).into_iter().flat_map(|(sources, _)| sources));
                }
                Redirect::Heredoc(slot) => {
                    let Some(content) = slot.get() else { continue };
                    input = self.expand_word(&content.body, &location);
                    heredoc = Some((input.text.clone(), self.origin.add_lines(content.line_index)));
                }
            }
        }

        let output = match command.kind {
            CommandKind::Simple => self.run_simple_command(words, input, &targets, heredoc, &location),
            _ => self.run_compound_command(command, words, &input, &location),
        };
        targets.iter().for_each(|path| self.write_file(path, &output));
        output
    }

    fn run_compound_command(&mut self, command: &Command, words: Vec<Data>, input: &Data, location: &Location) -> Data {
        if let (CommandKind::Loop, [variable, values @ ..]) = (&command.kind, &words[..]) {
            self.assign_variable(&variable.text, join_words(values).hide_text(&variable.text), location);
        }
        let condition_count = self.conditions.len();
        if let CommandKind::Branch(condition) = &command.kind {
            self.conditions.push(condition.clone());
        }

        let mut output = Data::default();
        for body in &command.bodies {
            let assignment_count = self.assigned_names.len();
            output.append(self.run_list(body, input));
            if matches!(command.kind, CommandKind::Branch(_) | CommandKind::Loop) {
                self.forget_assignments(assignment_count);
            }
        }
        self.conditions.truncate(condition_count);
        if let (CommandKind::Function, Some(name)) = (&command.kind, words.first()) {
            self.function_outputs.insert(name.text.clone(), std::mem::take(&mut output));
        }
        output
    }

    fn run_simple_command(
        &mut self,
        words: Vec<Data>,
        input: Data,
        targets: &[String],
        heredoc: Option<(String, Location)>,
        location: &Location,
    ) -> Data {
        let words = self.run_assignments(words, location);
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let program_index = count_wrapper_words(&texts);
        let Some(program) = words.get(program_index) else { return Data::default() };
        let arguments = &words[program_index + 1..];
        let invocation = Invocation { name: get_file_name(&program.text), arguments: &texts[program_index + 1..] };

        let all_words = join_words(&words);
        let to_node = |text: &str| Node::from_text(text, location.clone()).with_references(all_words.references.iter());
        let entries = vec![
            ("command", to_node(invocation.name)),
            ("arguments", to_node(&invocation.arguments.join(" "))),
            ("output", to_node(&targets.join(" "))),
            ("condition", Node::from_text(&self.conditions.join("\n"), location.clone())),
            ("url", Node::from_items(invocation.list_urls().iter().map(|url| to_node(url)), location.clone())),
        ];
        let executed_sources = self.list_executed_sources(&invocation, program, arguments, &input);
        if invocation.is_verification() {
            self.verification_index = Some(self.records.len());
        }
        self.records.push(Record { entries: entries.clone(), location: location.clone(), executed_sources });
        self.run_nested_script(&invocation, heredoc, location);

        let mut output = self.compute_output(&invocation, arguments, input, location);
        let is_verified = invocation.arguments.iter().any(|argument| argument.starts_with("--checksum"));
        let source_kind = (invocation.is_download() && !is_verified)
            .then_some("download")
            .or(invocation.is_decoder().then_some("decoder"));
        if let Some(kind) = source_kind {
            let entries = entries.into_iter().chain([("source", Node::from_text(kind, location.clone()))]);
            output.sources.insert(0, Node::from_entries(entries, location.clone()));
        }
        if let Some(path) = invocation.find_output_file() {
            self.write_file(&path, &output);
        }
        output
    }

    /// Performs the leading assignments of `words`, and returns the other words.
    fn run_assignments(&mut self, words: Vec<Data>, location: &Location) -> Vec<Data> {
        let is_declaration = words.first().is_some_and(|word| DECLARATIONS.contains(&word.text.as_str()));
        let mut other_words: Vec<Data> = Vec::new();
        for word in words {
            let assignment = word.text.split_once('=').filter(|(name, _)| {
                let name = name.trim_end_matches('+');
                (is_declaration || other_words.is_empty()) && !name.is_empty() && name.chars().all(is_name_character)
            });
            if let Some((name, text)) = assignment {
                let previous = name.strip_suffix('+').and_then(|name| self.variables.get(name));
                let mut value = previous.cloned().unwrap_or_default();
                value.append(Data { text: text.to_owned(), ..word.clone() });
                self.assign_variable(name.trim_end_matches('+'), value, location);
            } else if other_words.is_empty() {
                // A variable may hold a program and its options.
                other_words.extend(word.text.split_whitespace().map(|text| Data {
                    text: text.to_owned(),
                    sources: word.sources.clone(),
                    references: word.references.clone(),
                }));
            } else {
                other_words.push(word);
            }
        }
        other_words
    }

    fn assign_variable(&mut self, name: &str, mut value: Data, location: &Location) {
        if value.text.len() > MAX_VARIABLE_BYTES {
            value = value.hide_text(name);
        }
        let entries = [("variable", name), ("value", &value.text)]
            .map(|(key, text)| (key, Node::from_text(text, location.clone())));
        let condition = ("condition", Node::from_text(&self.conditions.join("\n"), location.clone()));
        let entries = entries.into_iter().chain([condition]).collect();
        self.records.push(Record { entries, location: location.clone(), executed_sources: Vec::new() });

        value.references.insert(0, location.clone());
        self.variables.insert(name.to_owned(), value);
        self.assigned_names.push(name.to_owned());
    }

    fn list_executed_sources(
        &self,
        invocation: &Invocation,
        program: &Data,
        arguments: &[Data],
        input: &Data,
    ) -> Vec<(Node, Option<usize>)> {
        let (code, file) = match invocation.find_code_source() {
            Some(CodeSource::Arguments(range)) => {
                let mut code = arguments.get(range).map_or_default(join_words);
                // A downloaded value inside a command, such as an address, is not a downloaded program.
                if !code.text.starts_with("${") || invocation.name == "ssh" {
                    code.sources.retain(|source| source.get_text("source") == Some("request"));
                }
                (Some(code), None)
            }
            Some(CodeSource::StandardInput) => (Some(input.clone()), None),
            Some(CodeSource::File(index)) => {
                let file = arguments.get(index);
                (file.filter(|file| file.text == format_placeholder("output")).cloned(), file)
            }
            None if program.text.contains('/') => (None, Some(program)),
            None => (Some(program.clone()), None),
        };
        let direct_sources = code.into_iter().flat_map(|code| code.sources).map(|source| (source, None));
        let file_sources = file.and_then(|file| self.find_file(&file.text)).into_iter();
        let file_sources =
            file_sources.flat_map(|(sources, index)| sources.into_iter().map(move |source| (source, Some(index))));
        direct_sources.chain(file_sources).collect()
    }

    /// Reads the string or heredoc that `invocation` runs as a script.
    fn run_nested_script(&mut self, invocation: &Invocation, heredoc: Option<(String, Location)>, location: &Location) {
        if !invocation.runs_shell_code() || self.script_depth >= MAX_SCRIPT_DEPTH {
            return;
        }
        let script = heredoc.or_else(|| match invocation.find_code_source()? {
            CodeSource::Arguments(range) => Some((invocation.arguments.get(range)?.join(" "), location.clone())),
            _ => None,
        });
        if let Some((text, origin)) = script {
            self.script_depth += 1;
            self.run_script(&text, &origin);
            self.script_depth -= 1;
        }
    }

    /// Returns the sources that a program copies from its input and arguments to its output.
    fn compute_output(
        &mut self,
        invocation: &Invocation,
        arguments: &[Data],
        input: Data,
        location: &Location,
    ) -> Data {
        if invocation.name == "read" {
            for name in invocation.arguments.iter().filter(|name| name.chars().all(is_name_character)) {
                self.assign_variable(name, input.clone().hide_text(name), location);
            }
        }
        if invocation.is_sanitizer() || invocation.is_download() || invocation.name == "read" {
            return Data::default();
        }
        if let Some(output) = self.function_outputs.get(invocation.name) {
            return output.clone();
        }
        let mut output = join_words(arguments);
        if invocation.is_filter() {
            output.append(input);
        } else if !["echo", "printf"].contains(&invocation.name) {
            output.sources.clear();
        }
        Data { sources: output.sources, ..Data::default() }
    }

    fn write_file(&mut self, path: &str, content: &Data) {
        if !content.sources.is_empty() && !["-", "1", "2", "/dev/null"].contains(&path) {
            self.files.insert(
                get_file_name(path).to_owned(),
                (content.sources.clone(), self.records.len().saturating_sub(1)),
            );
        }
    }

    fn find_file(&self, path: &str) -> Option<(Vec<Node>, usize)> {
        self.files.get(get_file_name(path)).cloned()
    }

    fn expand_word(&mut self, word: &Word, location: &Location) -> Data {
        let mut data = Data::default();
        for part in &word.parts {
            data.append(match part {
                Part::Text(text) => Data { text: text.clone(), ..Data::default() },
                Part::Variable { name, modifier } => self.expand_variable(name, modifier, location),
                Part::Substitution(pipelines) => self.run_list(pipelines, &Data::default()).hide_text("output"),
            });
        }
        data
    }

    fn expand_variable(&mut self, name: &str, modifier: &Word, location: &Location) -> Data {
        let modifier = self.expand_word(modifier, location);
        let is_request = REQUEST_VARIABLES.contains(&name) || name.starts_with("HTTP_X_");
        let request =
            || Data { sources: vec![create_source("request", name, location)], ..Data::default() }.hide_text(name);
        let value = self.variables.get(name).cloned().or_else(|| is_request.then(request));
        self.expanded_bytes += value.as_ref().map_or(0, |value| value.text.len());
        let value =
            value.map(|value| if self.expanded_bytes > MAX_EXPANDED_BYTES { value.hide_text(name) } else { value });

        let default = [":-", ":=", "-"].iter().find_map(|operator| modifier.text.strip_prefix(operator));
        match (value, default) {
            (None, Some(text)) if !text.is_empty() => Data { text: text.to_owned(), ..modifier },
            (Some(value), _) if default.is_some() || ["", "[@]", "[*]"].contains(&modifier.text.as_str()) => value,
            // `${name//[^a-z]/}` keeps only the listed characters, and `${name@Q}` quotes them.
            (Some(value), _) if !["//[^", "//[!", "@Q"].iter().any(|prefix| modifier.text.starts_with(prefix)) => {
                value.hide_text(name)
            }
            _ => Data::default().hide_text(name),
        }
    }
}

fn is_test(command: &Command) -> bool {
    command.kind == CommandKind::Group
        || command.words.first().is_some_and(|word| ["[", "test"].contains(&word.get_prefix()))
}
