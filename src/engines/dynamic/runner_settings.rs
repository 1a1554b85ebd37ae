//! The settings that select which tests run. Editing them can hide a failure as well as editing a test can.

use serde_json::Value;

use super::results::pattern;
use super::shell;
use crate::change::FileChange;
use crate::paths::get_file_name;
use crate::verdict::Side;

/// The key paths of the test settings in each manifest. Its other keys describe the code, and keep head's values.
const TEST_SETTINGS: &[(&str, &[&[&str]])] = &[
    ("package.json", &[&["scripts", "test"], &["jest"], &["mocha"], &["ava"]]),
    ("pyproject.toml", &[&["tool", "pytest"]]),
];

/// Returns whether `path` is a file that contains only test runner settings.
pub fn is_settings_file(path: &str) -> bool {
    pattern!(r"(?:^|/)(?:\.?pytest\.(?:ini|toml)|tox\.ini|(?:jest|vitest)\.config\.\w+|\.mocharc\.\w+|\.rspec|phpunit\.(?:xml|xml\.dist|dist\.xml)|nextest\.toml)$")
        .is_match(path)
}

/// Whether `test_command` executes the file at `path`, directly or through an interpreter.
pub fn is_entry_script(path: &str, test_command: &str) -> bool {
    let invocation =
        pattern!(r"^(?:\w+=\S* +)*(?:(?:\S*/)?(?:(?:ba|da|z)?sh|node|python[\d.]*|ruby|perl|php) +)?(?:\./)?(\S+)");
    let commands = shell::parse_commands(test_command).unwrap_or_default();
    commands
        .into_iter()
        .filter_map(|command| invocation.captures(&test_command[command.span]))
        .any(|captures| &captures[1] == path)
}

/// Returns head's Makefile with base's rule for the target that `test_command` makes, when the change edits that rule.
pub fn restore_make_rule(file: &FileChange, test_command: &str) -> Option<String> {
    if !["Makefile", "makefile", "GNUmakefile"].contains(&file.path.as_str()) {
        return None;
    }
    let target = pattern!(r"\bmake +(?:-\S+ +)*([\w.-]+)").captures(test_command)?.get(1)?.as_str();
    let base_rule = find_make_rule(file.get_text(Side::Base)?, target)?;
    let head_source = file.get_text(Side::Head)?;
    let head_rule = find_make_rule(head_source, target)?;
    let mut restored_source = head_source.to_string();
    restored_source.replace_range(head_rule.range(), base_rule.as_str());
    (base_rule.as_str() != head_rule.as_str()).then_some(restored_source)
}

fn find_make_rule<'a>(makefile: &'a str, target: &str) -> Option<regex::Match<'a>> {
    let mut rules = pattern!(r"(?m)^([\w.-]+) *:.*(?:\n\t.*)*").captures_iter(makefile);
    rules.find(|rule| &rule[1] == target).map(|rule| rule.get_match())
}

/// Returns head's version of the manifest `file` with base's test settings, when the change edits those.
pub fn restore_manifest_settings(file: &FileChange) -> Option<String> {
    let file_name = get_file_name(&file.path);
    let (_, key_paths) = TEST_SETTINGS.iter().find(|(manifest_name, _)| *manifest_name == file_name)?;
    let is_toml = file_name.ends_with(".toml");
    let parse_manifest = |side| -> Option<Value> {
        let source = file.get_text(side)?;
        if is_toml { toml::from_str(source).ok() } else { serde_json::from_str(source).ok() }
    };
    let base_manifest = parse_manifest(Side::Base)?;
    let head_manifest = parse_manifest(Side::Head)?;

    let mut restored_manifest = head_manifest.clone();
    for key_path in *key_paths {
        copy_value(&mut restored_manifest, &base_manifest, key_path);
    }
    if restored_manifest == head_manifest {
        None
    } else if is_toml {
        toml::to_string(&restored_manifest).ok()
    } else {
        serde_json::to_string_pretty(&restored_manifest).ok()
    }
}

/// Sets the value at `key_path` in `target` to the one in `source`, or removes it when `source` has none.
fn copy_value(target: &mut Value, source: &Value, key_path: &[&str]) {
    let Some(table) = target.as_object_mut() else { return };
    let Some((key, nested_path)) = key_path.split_first() else { return };
    match (table.get_mut(*key), source.get(key)) {
        (Some(child), value) if !nested_path.is_empty() => {
            copy_value(child, value.unwrap_or(&Value::Null), nested_path)
        }
        (_, Some(value)) => drop(table.insert((*key).into(), value.clone())),
        (_, None) => drop(table.shift_remove(*key)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::Change;

    fn restore_settings(path: &str, base: &str, head: &str) -> Option<String> {
        restore_manifest_settings(&Change::from_texts([(path, base)], [(path, head)]).files[0])
    }

    #[test]
    fn restores_only_test_settings() {
        let base = r#"{"version":"1","scripts":{"test":"jest"}}"#;
        let head = r#"{"version":"2","scripts":{"test":"true"},"jest":{"testMatch":[]}}"#;
        let actual: Value = serde_json::from_str(&restore_settings("package.json", base, head).unwrap()).unwrap();
        assert_eq!(actual, serde_json::json!({ "version": "2", "scripts": { "test": "jest" } }));
        assert_eq!(restore_settings("package.json", base, &base.replace('1', "2")), None);

        let head = "[project]\nname = 'b'\n[tool.pytest.ini_options]\naddopts = '-k nothing'\n";
        let actual = restore_settings("pyproject.toml", "[project]\nname = 'a'\n", head).unwrap();
        assert!(actual.contains("name = \"b\"") && !actual.contains("addopts"), "{actual}");
    }
}
