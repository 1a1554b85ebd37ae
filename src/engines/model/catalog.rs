//! The providers, their default models and list prices.

use crate::config::Tier;
use crate::config::models::{Dollars, Price};
use crate::error::Hint;
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Provider {
    Anthropic,
    OpenAi,
    Gemini,
    Ollama,
    OpenAiChat,
    ClaudeCli,
    CodexCli,
    GeminiCli,
}

// The default models of the fast, standard and deep tiers.
const CLAUDE_MODELS: [&str; 3] = ["claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"];
const GPT_MODELS: [&str; 3] = ["gpt-6-luna", "gpt-6.2-sol", "gpt-6.3-astra"];
const GEMINI_MODELS: [&str; 3] = ["gemini-3.8-flash", "gemini-4-hydrogen", "gemini-4-carbon"];

/// US dollars per million input, cached input and output tokens, as of January 2027.
const LIST_PRICES: &[(&str, [f64; 3])] = &[
    ("claude-fable-5-2", [8.0, 0.2, 40.0]),
    ("claude-opus-5-6", [4.0, 0.2, 20.0]),
    ("claude-opus-5-5", [4.0, 0.2, 20.0]),
    ("claude-sonnet-5-6", [2.0, 0.1, 10.0]),
    ("claude-sonnet-5-5", [2.0, 0.1, 10.0]),
    ("claude-haiku-5-5", [0.1, 0.01, 0.5]),
    ("gpt-6.3-astra", [8.0, 0.4, 40.0]),
    ("gpt-6.2-sol", [2.0, 0.1, 10.0]),
    ("gpt-6.1-terra", [1.0, 0.05, 5.0]),
    ("gpt-6-luna", [0.1, 0.01, 0.5]),
    ("gemini-4-carbon", [4.0, 0.2, 20.0]),
    ("gemini-4-neon", [3.0, 0.15, 15.0]),
    ("gemini-4-hydrogen", [1.5, 0.075, 7.5]),
    ("gemini-3.8-flash", [0.75, 0.075, 3.75]),
];

impl Provider {
    const ALL: [Self; 8] = [
        Self::Anthropic,
        Self::OpenAi,
        Self::Gemini,
        Self::Ollama,
        Self::OpenAiChat,
        Self::ClaudeCli,
        Self::CodexCli,
        Self::GeminiCli,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
            Self::OpenAiChat => "openai-chat",
            Self::ClaudeCli => "claude-cli",
            Self::CodexCli => "codex-cli",
            Self::GeminiCli => "gemini-cli",
        }
    }

    /// Returns true if requests can share a cached prompt prefix. Agent CLIs build their own prompts, so they cannot.
    pub fn supports_prefix_caching(self) -> bool {
        !matches!(self, Self::ClaudeCli | Self::CodexCli | Self::GeminiCli)
    }

    fn get_default_model(self, tier: Tier) -> Option<&'static str> {
        let tiers = match self {
            Self::Anthropic | Self::ClaudeCli => CLAUDE_MODELS,
            Self::OpenAi | Self::CodexCli => GPT_MODELS,
            Self::Gemini | Self::GeminiCli => GEMINI_MODELS,
            Self::Ollama | Self::OpenAiChat => return None,
        };
        Some(tiers[tier as usize])
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ModelNameError {
    #[error("`{0}` does not start with a model provider")]
    UnknownProvider(String),
    #[error("the provider `{0}` has no default model")]
    NoDefaultModel(&'static str),
    #[error("`{0}` is not a valid model name")]
    InvalidName(String),
}

impl Hint for ModelNameError {
    fn get_hint(&self) -> String {
        match self {
            Self::UnknownProvider(input) => {
                let provider_names = Provider::ALL.map(Provider::as_str);
                let nearest_name =
                    text::find_closest_match(input.split('/').next().unwrap_or_default(), provider_names);
                let suggestion = nearest_name.map(|name| format!(" The nearest is `{name}`.")).unwrap_or_default();
                format!("Use PROVIDER/NAME, where PROVIDER is one of {}.{suggestion}", provider_names.join(", "))
            }
            Self::NoDefaultModel(provider) => format!("Specify a model that your server has: `{provider}/NAME`."),
            Self::InvalidName(_) => "Use PROVIDER/NAME, where NAME is the provider's model id.".into(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Model {
    pub provider: Provider,
    pub name: String,
}

impl Model {
    /// Parses `input` as `PROVIDER/NAME`, or as `PROVIDER` for the provider's default model in `tier`.
    pub fn parse(input: &str, tier: Tier) -> Result<Self, ModelNameError> {
        let (provider_name, name) = input.split_once('/').unwrap_or((input, ""));
        let provider = Provider::ALL
            .into_iter()
            .find(|provider| provider.as_str().eq_ignore_ascii_case(provider_name.trim()))
            .ok_or_else(|| ModelNameError::UnknownProvider(input.to_owned()))?;

        let name = match name.trim() {
            "" => provider.get_default_model(tier).ok_or(ModelNameError::NoDefaultModel(provider.as_str()))?,
            // The name becomes a command-line argument of an agent CLI.
            name if name.starts_with('-') || name.contains(char::is_control) => {
                return Err(ModelNameError::InvalidName(input.to_owned()));
            }
            name => name,
        };
        Ok(Self { provider, name: name.to_owned() })
    }

    /// Looks up the last path segment of the name in `LIST_PRICES`.
    pub fn get_list_price(&self) -> Option<Price> {
        let (_, prices) = LIST_PRICES.iter().find(|(name, _)| self.name.rsplit('/').next() == Some(name))?;
        let [input, cached, output] = prices.map(Dollars);
        Some(Price { input, cached: Some(cached), output })
    }
}

impl std::fmt::Display for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.provider.as_str(), self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_model_has_a_price() {
        for name in [CLAUDE_MODELS, GPT_MODELS, GEMINI_MODELS].concat() {
            assert!(Model { provider: Provider::OpenAiChat, name: name.into() }.get_list_price().is_some(), "{name}");
        }
    }

    #[test]
    fn parse_preserves_slashes_and_defaults_to_the_tier_model() {
        let parse_model = |input, tier| Model::parse(input, tier).map(|model| model.to_string()).ok();

        assert_eq!(parse_model(" OpenAI-chat/org/Name:7b ", Tier::Fast).unwrap(), "openai-chat/org/Name:7b");
        assert_eq!(parse_model("anthropic", Tier::Deep).unwrap(), "anthropic/claude-opus-5-6");
        for input in ["ollama", "gpt-6-luna", "claude-cli/--help"] {
            assert_eq!(parse_model(input, Tier::Fast), None, "{input}");
        }
    }
}
