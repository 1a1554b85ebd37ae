use std::fmt::Write;

use clap::CommandFactory;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use tribunal::config::Policy;
use tribunal::record::Ruling;

use crate::support::{Project, assert_generated_file};

fn generate_schema<T: schemars::JsonSchema>(settings: SchemaSettings) -> Value {
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

#[test]
fn schemas_match_the_types() {
    let schemas = [
        ("review-output", tribunal::verdict::build_schema()),
        ("ruling", generate_schema::<Ruling>(SchemaSettings::draft07().for_serialize())),
        ("config", generate_schema::<Policy>(SchemaSettings::draft07())),
    ];
    for (name, schema) in schemas {
        assert_generated_file(&format!("schemas/{name}.schema.json"), &format!("{schema:#}\n"));
    }
}

#[test]
fn an_audit_writes_what_the_published_schemas_describe() {
    let project = Project::without_repository();
    let ruling =
        project.run_audit(&["--diff", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/orders.patch")]).parse_json();
    let verdict = serde_json::from_str(&project.read_file("tribunal-results/security.json")).unwrap();
    for (name, document) in [("ruling", ruling), ("review-output", verdict)] {
        let schema = std::fs::read(format!("{}/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
        jsonschema::draft7::validate(&serde_json::from_slice(&schema).unwrap(), &document).unwrap();
    }
}

fn escape_table_cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

fn describe_command(command: &clap::Command, parent: &str, page: &mut String) {
    let name = format!("{parent} {}", command.get_name());
    writeln!(page, "\n## `{name}`\n\n{}.", command.get_about().unwrap().to_string().trim_end_matches('.')).unwrap();
    let arguments: Vec<_> =
        command.get_arguments().filter(|argument| !argument.is_hide_set() && argument.get_id() != "help").collect();
    if !arguments.is_empty() {
        page.push_str("\n| Argument | Meaning |\n|---|---|\n");
    }
    for argument in arguments {
        let help = argument.get_help().unwrap_or_else(|| panic!("`{name}` has no help for {}", argument.get_id()));
        let mut description = format!("{}.", help.to_string().trim_end_matches('.'));
        if argument.get_action().takes_values() {
            let choices = argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            let defaults = argument.get_default_values().iter().map(|value| value.display().to_string()).collect();
            let variable = argument.get_env().map(|name| name.display().to_string()).into_iter().collect();
            for (heading, values) in
                [("One of", choices), ("Default", defaults), ("Variable", variable)] as [(_, Vec<_>); 3]
            {
                if !values.is_empty() {
                    write!(description, " {heading}: `{}`.", values.join("`, `")).unwrap();
                }
            }
        }
        writeln!(page, "| `{}` | {} |", escape_table_cell(&argument.to_string()), escape_table_cell(&description))
            .unwrap();
    }
    command
        .get_subcommands()
        .filter(|child| child.get_name() != "help")
        .for_each(|child| describe_command(child, &name, page));
}

#[test]
fn the_command_reference_matches_the_command_line() {
    let mut tribunal = tribunal::cli::Cli::command();
    tribunal.build();
    let mut page = format!(
        "# Commands\n\n<!-- Generated: TRIBUNAL_REGENERATE=1 cargo test -->\n\n{}. Results go to stdout; progress and errors go to stderr.\n",
        tribunal.get_after_help().unwrap()
    );
    tribunal
        .get_subcommands()
        .filter(|command| command.get_name() != "help")
        .for_each(|command| describe_command(command, "tribunal", &mut page));
    assert_generated_file("docs/cli.md", &page);
}

fn describe_table(name: &str, table: &Value, page: &mut String) {
    let get_description = |schema: &Value| {
        escape_table_cell(
            schema["description"].as_str().unwrap_or_else(|| panic!("a key of [{name}] is undescribed: {schema}")),
        )
    };
    writeln!(page, "\n## `[{name}]`\n\n{}\n\n| Key | Default | Meaning |\n|---|---|---|", get_description(table))
        .unwrap();
    let keys = &table["properties"].as_object().cloned().unwrap_or_default();
    let is_table = |schema: &Value| schema.get("properties").is_some();
    for (key, schema) in keys.iter().filter(|(_, schema)| !is_table(schema)) {
        let default = schema
            .get("default")
            .filter(|value| !value.is_null())
            .map(|value| format!("`{}`", escape_table_cell(&value.to_string())));
        writeln!(page, "| `{key}` | {} | {} |", default.unwrap_or_default(), get_description(schema)).unwrap();
    }
    keys.iter()
        .filter(|(_, schema)| is_table(schema))
        .for_each(|(key, child)| describe_table(&format!("{name}.{key}"), child, page));
}

#[test]
fn the_policy_reference_matches_the_types() {
    let schema =
        generate_schema::<Policy>(SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true));
    let mut page = "# Policy reference\n\n<!-- Generated: TRIBUNAL_REGENERATE=1 cargo test -->\n\nEvery key of `.tribunal/config.toml`. \
                    All are optional. [Policy and personas](policy.md) says where the file is read from.\n"
        .to_owned();
    schema["properties"].as_object().unwrap().iter().for_each(|(name, table)| describe_table(name, table, &mut page));
    assert_generated_file("docs/config.md", &page);
}
