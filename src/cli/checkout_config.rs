//! Loads the working tree's config, so that authors of rules and personas see their unmerged edits.

use std::path::Path;

use super::output;
use crate::change::Repository;
use crate::config::{CONFIG_DIRECTORY, Config};
use crate::error::BoxedError;

/// Loads the config at `config_path`, or the working tree's if that is `None`.
pub fn load_config(config_path: Option<&Path>) -> Result<Config, BoxedError> {
    let active_config = Config::load_from_current_directory(config_path);
    let Some(repository) =
        Repository::find_enclosing(&super::get_current_directory()?).filter(|_| config_path.is_none())
    else {
        return Ok(active_config?);
    };

    let config_directory = repository.root().join(CONFIG_DIRECTORY);
    let has_local_edits = config_directory.is_dir()
        && !active_config.as_ref().is_ok_and(|config| !config.differs_from_checkout(repository.root()));
    if !has_local_edits {
        return Ok(active_config?);
    }

    output::print_message(
        "note",
        &format!("This is the checkout's {CONFIG_DIRECTORY}. An audit reads the base's, unless given `--config`."),
    );
    Ok(Config::load_from_current_directory(Some(&config_directory))?)
}
