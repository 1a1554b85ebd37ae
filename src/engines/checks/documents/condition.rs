//! The conditions of a `document` pattern.

use serde::Deserialize;
use serde_json::Value as Definition;

use super::selector::Selector;
use crate::analysis::document::Node;
use crate::analysis::taint::TextPattern;

#[derive(Deserialize)]
#[serde(try_from = "Definition")]
pub enum Condition {
    /// Holds where a path selects no node.
    Absent,
    /// The scalar equals one of these words, ignoring case. It avoids compiling a regular expression.
    Words(Vec<String>),
    Regex(TextPattern),
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    /// At least one node at the path satisfies the condition.
    At(Selector, Box<Condition>),
    Ports(PortCondition),
}

/// Holds if a range of ports includes one of `includes`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PortCondition {
    /// The path of the first port, or of ranges such as `20-30`. If `None`, the range is every port.
    from: Option<String>,
    /// The path of the last port.
    to: Option<String>,
    includes: Vec<u16>,
}

/// What made a condition hold.
#[derive(Default)]
pub struct Evidence<'n> {
    /// The matched scalars, in the order of the conditions.
    pub nodes: Vec<&'n Node>,
    pub ports: Vec<u16>,
}

impl TryFrom<Definition> for Condition {
    type Error = String;

    fn try_from(definition: Definition) -> Result<Self, String> {
        Ok(match definition {
            Definition::Null => Self::Absent,
            Definition::Array(items) => Self::Any(items.into_iter().map(Self::try_from).collect::<Result<_, _>>()?),
            Definition::Object(entries) => Self::All(entries.into_iter().map(parse_entry).collect::<Result<_, _>>()?),
            Definition::String(text) if text.contains(|c: char| !c.is_ascii_alphanumeric() && !"_-|/:".contains(c)) => {
                Self::Regex(format!("^(?:{})$", text.trim()).into())
            }
            Definition::String(words) => Self::Words(words.split('|').map(str::to_owned).collect()),
            // YAML 1.1, which Kubernetes and Compose read, has more spellings of a boolean.
            Definition::Bool(value) => {
                return Definition::from(if value { "true|yes|on" } else { "false|no|off" }).try_into();
            }
            scalar => Self::Words(vec![scalar.to_string()]),
        })
    }
}

fn parse_entry((key, definition): (String, Definition)) -> Result<Condition, String> {
    match (key.as_str(), definition) {
        ("$not", definition) => Ok(Condition::Not(Box::new(definition.try_into()?))),
        ("$any", definition) => definition.try_into(),
        ("$all", Definition::Array(items)) => {
            items.into_iter().map(Condition::try_from).collect::<Result<_, _>>().map(Condition::All)
        }
        ("$ports", definition) => {
            serde_json::from_value(definition).map(Condition::Ports).map_err(|error| format!("`$ports`: {error}"))
        }
        (operator, _) if operator.starts_with('$') => {
            Err(format!("`{operator}` is not `$not`, `$any`, `$ports`, or `$all` with a list"))
        }
        (path, definition) => Ok(Condition::At(Selector::parse(path), Box::new(definition.try_into()?))),
    }
}

impl Condition {
    /// Compiles the regular expressions that are otherwise compiled on first use.
    pub fn validate_expressions(&self) -> Result<(), String> {
        match self {
            Self::Regex(pattern) => pattern.validate(),
            Self::Any(conditions) | Self::All(conditions) => conditions.iter().try_for_each(Self::validate_expressions),
            Self::Not(condition) | Self::At(_, condition) => condition.validate_expressions(),
            Self::Absent | Self::Words(_) | Self::Ports(_) => Ok(()),
        }
    }

    pub fn find_evidence<'n>(&self, node: &'n Node) -> Option<Evidence<'n>> {
        let mut evidence = Evidence::default();
        self.evaluate(Some(node), &mut evidence).then_some(evidence)
    }

    /// Tests `node`, which is `None` if it is absent. Extends `evidence` only if the result is true.
    fn evaluate<'n>(&self, node: Option<&'n Node>, evidence: &mut Evidence<'n>) -> bool {
        let (node_count, port_count) = (evidence.nodes.len(), evidence.ports.len());
        let text = node.and_then(Node::as_text);
        let holds = match self {
            Self::Absent => node.is_none(),
            Self::Words(words) => text.is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text))),
            Self::Regex(pattern) => text.is_some_and(|text| pattern.matches(text)),
            Self::Any(conditions) => conditions.iter().any(|condition| condition.evaluate(node, evidence)),
            Self::All(conditions) => {
                (node.is_some() || !conditions.is_empty())
                    && conditions.iter().all(|condition| condition.evaluate(node, evidence))
            }
            Self::Not(condition) => !condition.evaluate(node, &mut Evidence::default()),
            Self::At(selector, condition) => match &node.map_or_default(|node| selector.select_nodes(node))[..] {
                [] => condition.evaluate(None, evidence),
                children => children.iter().any(|child| condition.evaluate(Some(child), evidence)),
            },
            Self::Ports(condition) => node.is_some_and(|node| condition.evaluate(node, evidence)),
        };

        if !holds {
            evidence.nodes.truncate(node_count);
            evidence.ports.truncate(port_count);
        } else if matches!(self, Self::Words(_) | Self::Regex(_)) {
            evidence.nodes.extend(node);
        }
        holds
    }
}

impl PortCondition {
    fn evaluate<'n>(&self, node: &'n Node, evidence: &mut Evidence<'n>) -> bool {
        let Some(from) = &self.from else {
            evidence.ports.extend(&self.includes);
            return true;
        };
        let last_nodes = self.to.as_deref().map_or_default(|to| Selector::parse(to).select_nodes(node));
        let port_count = evidence.ports.len();
        for (index, first_node) in Selector::parse(from).select_nodes(node).into_iter().enumerate() {
            let last_node = last_nodes.get(index).copied();
            let last_port = last_node.and_then(|node| node.as_text()?.parse().ok());
            let ranges = first_node.as_text().unwrap_or_default().split(',').filter_map(parse_range);
            for (first, last) in ranges {
                let range = first..=last_port.unwrap_or(last);
                if self.includes.iter().any(|port| range.contains(port)) {
                    evidence.ports.extend(self.includes.iter().filter(|port| range.contains(port)));
                    evidence.nodes.extend([first_node].into_iter().chain(last_node));
                }
            }
        }
        evidence.ports.len() > port_count
    }
}

/// Parses `22`, `20-30` or `*` into the first and last port.
fn parse_range(text: &str) -> Option<(u16, u16)> {
    if text == "*" {
        return Some((0, u16::MAX));
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    first.trim().parse().ok().zip(last.trim().parse().ok())
}
