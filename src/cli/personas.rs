//! `tribunal personas`.

use std::fmt::Write;
use std::path::PathBuf;

use super::{CommandResult, checkout_config, output};
use crate::config::{ConfigOrigin, Persona};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct PersonasArguments {
    /// Show the details of this persona
    name: Option<String>,
    /// Use this policy file or directory instead of the working tree's
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: output::ListFormat,
}

impl PersonasArguments {
    pub fn run_command(self) -> CommandResult {
        let config = checkout_config::load_config(self.config.as_deref())?;
        if let Some(name) = &self.name {
            let persona = config.find_persona(name, "the command")?;
            self.format.print_data(persona, || text::escape_terminal(&render_persona(persona)))?;
        } else {
            let rows = config.personas.iter().map(|persona| build_table_row(persona));
            let headings = ["PERSONA", "ENGINES", "SOURCE", "DESCRIPTION"];
            self.format.print_data(&config.personas, || output::format_table(&headings, rows))?;
        }
        Ok(0)
    }
}

fn build_table_row(persona: &Persona) -> Vec<String> {
    vec![persona.name.clone(), format_engines(persona), get_origin_label(persona).into(), persona.description.clone()]
}

fn render_persona(persona: &Persona) -> String {
    let fields = [
        ("source", get_origin_label(persona).to_owned()),
        ("engines", format_engines(persona)),
        ("tier", format!("{:?}", persona.tier).to_lowercase()),
        ("categories", persona.categories.join(", ")),
        ("paths", persona.paths.patterns().join(", ")),
        ("exclude", persona.exclude.patterns().join(", ")),
        ("after", persona.after.join(", ")),
        ("models", persona.models.join(", ")),
        ("command", persona.command.join(" ")),
    ];

    let mut header = format!("{}: {}\n", persona.name, persona.description);
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = writeln!(header, "  {name}: {value}");
    }
    format!("{header}\n{}", persona.mandate)
}

fn format_engines(persona: &Persona) -> String {
    persona.engines.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect::<Vec<_>>().join(", ")
}

fn get_origin_label(persona: &Persona) -> &'static str {
    match persona.origin {
        ConfigOrigin::BuiltIn => "built in",
        ConfigOrigin::Repository => "repository",
        ConfigOrigin::User => "your own",
    }
}
