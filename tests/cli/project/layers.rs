use std::path::{Path, PathBuf};

pub fn list_source_files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| list_source_files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

/// Returns the modules that follow `prefix` in the paths of `source`, including those in braces.
fn parse_imports(source: &str, prefix: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let parse_identifier = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|character| character.is_alphanumeric() || *character == '_')
            .collect::<String>()
    };
    let parse_module_names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(parse_identifier).collect(),
        None => vec![parse_identifier(rest)],
    };
    code.split(prefix).skip(1).flat_map(parse_module_names).collect()
}

/// Returns the groups of `pub mod` declarations in `file`, which blank lines separate.
fn parse_layers(file: &Path) -> Vec<Vec<String>> {
    let source = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let parse_declaration = |line: &str| Some(line.strip_prefix("pub mod ")?.strip_suffix(';')?.to_owned());
    source.split("\n\n").map(|group| group.lines().filter_map(parse_declaration).collect()).collect()
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let parents =
        [("lib.rs", "crate::"), ("engines/mod.rs", "crate::engines::"), ("workflows/mod.rs", "crate::workflows::")];
    for (parent_file, prefix) in parents {
        let parent_file = src.join(parent_file);
        let layers = parse_layers(&parent_file);
        let find_layer_index = |module: &String| layers.iter().position(|layer| layer.contains(module));

        let mut import_count = 0;
        let mut violations = Vec::new();
        for module in layers.iter().flatten() {
            for file in list_source_files(&parent_file.with_file_name(module)) {
                for import in parse_imports(&std::fs::read_to_string(&file).unwrap(), prefix) {
                    // The crate root re-exports `analysis::syntax`.
                    let import = if import == "syntax" { "analysis".to_owned() } else { import };
                    import_count += 1;
                    if import != *module && find_layer_index(&import) >= find_layer_index(module) {
                        violations.push(format!("{} imports {import}", file.display()));
                    }
                }
            }
        }

        assert!(import_count > 0, "no import starts with {prefix}");
        assert_eq!(violations, Vec::<String>::new());
    }
}
