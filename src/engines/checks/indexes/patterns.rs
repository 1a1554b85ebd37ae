//! Regular expressions for schema statements and queries, in SQL and in the migration frameworks.
//!
//! In a template, `@` is the captured name, `~` is any other name, and a space is any whitespace.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

const TABLE_TEMPLATES: &[&str] = &[
    r"\b(?:create|alter) (?:\w+ )?table (?:if (?:not )?exists )?(?:only )?@",
    r"\bindex [^;(]*?\bon (?:only )?@",
    r"\b(?:(?:create|alter|change|batch_alter)_?table|schema\.table|add_?(?:column|index|reference|belongs_to))[(\s]+@\s*[,)d]",
    r"\b(?:create_index|create_foreign_key|create_unique_constraint)\(\s*[^,]+,\s*@",
    r"\b(?:model_name=|CreateModel\(\s*name=)@",
];
const FOREIGN_KEY_TEMPLATES: &[&str] = &[
    r"\bforeign key\s*\(\s*@",
    r"(?:\badd (?:column )?(?:if not exists )?|[(,]\s*)@ (?:[\w ]|\([\d, ]*\))+ references\b",
    r"\b(?:ForeignKeyConstraint|\.foreign)\(\s*\[?\s*@",
    r"\bcreate_foreign_key\([^\[]*\[\s*@",
    r"\bColumn\(\s*@,(?:[^()]|\([^()]*\))*?\bForeignKey\(",
    r"\.\w+\(@\)(?:\s*\.\w+\([^()]*\))*?\s*\.references\(",
    r"@\s*[:,]\s*\{[^{}]*\breferences:",
    r"(?:\badd_(?:reference|belongs_to)[(\s]+~,\s*|\bt\.(?:references|belongs_to)[(\s]+)@[^\n]*\bindex: false",
    r"@,\s*(?:field=)?models\.ForeignKey\((?:[^()]|\([^()]*\))*?db_index=False",
];
const COLUMN_TEMPLATES: &[&str] = &[
    r"\badd (?:column )?(?:if not exists )?@ (?:var|char|text|citext|int|bigint|uuid|timestamp|date)",
    r"\badd_?column[(\s]+~,\s*(?:\w+\.Column\(\s*)?@,[^\n]*?(?:string|text|int|uuid|date)",
    r"\bt(?:able)?\.(?:string|text|integer|bigint|biginteger|uuid|datetime|timestamp)[(\s]+@",
    r"\bAddField\(\s*model_name=~,\s*name=@,\s*field=models\.(?:Char|Text|Email|\w*Integer|UUID|Date\w*)Field",
];
const INDEX_TEMPLATES: &[&str] = &[
    r"\bindex [^;(]*?\bon [^;(]*\(\s*(?:lower\()?@",
    r"\b(?:primary key|unique|index ~|unique key ~)\s*\(\s*\[?@",
    r"(?:\badd (?:column )?|[(,]\s*)@ (?:[\w ]|\([\w, ]*\))*\b(?:primary key|unique)\b",
    r"\badd_?index[(\s]+~,\s*(?:%[iw])?\[?\s*@",
    r"\b(?:create_index|create_unique_constraint)\([^\[]*\[\s*@",
    r"(?:\.(?:index|unique|primary)|UniqueConstraint|PrimaryKeyConstraint)[(\s]+(?:%[iw])?\[?\s*@",
    r"\bIndex\(\s*fields=\[\s*@",
    r"\bunique_together=[{(\[\s]+@",
    r"\.\w+\(@[^()]*\)(?:\s*\.\w+\([^()]*\))*?\s*\.(?:index|unique|primary)\(",
    r"\bColumn\(\s*@,(?:[^()]|\([^()]*\))*?\b(?:index|unique|primary_key)=True",
    r"@,\s*(?:field=)?models\.\w+\((?:[^()]|\([^()]*\))*?(?:db_index|unique)=True",
    r"\bt\.\w+[(\s]+@[^\n]*\bindex: (?:true|\{)",
    r"@\s*[:,]\s*\{[^{}]*\b(?:unique|primaryKey): true",
];
/// These capture the column in the first condition of a query.
const FILTER_TEMPLATES: &[&str] = &[
    r"\bwhere @\s*(?:[=<>]|in\b|between\b)",
    r"\b(?:filter|filter_by|objects\.get|where|find_by!?)\(\s*(?:\{\s*)?@\s*[=:,<>]",
    r"\bwhere:\s*\{\s*@",
    r"\bfind(?:All|First|One)?_?By_?@\(",
];

pub static TABLES: LazyLock<NameMatcher> = LazyLock::new(|| NameMatcher::new(TABLE_TEMPLATES));
pub static FOREIGN_KEYS: LazyLock<NameMatcher> = LazyLock::new(|| NameMatcher::new(FOREIGN_KEY_TEMPLATES));
pub static COLUMNS: LazyLock<NameMatcher> = LazyLock::new(|| NameMatcher::new(COLUMN_TEMPLATES));
pub static INDEXES: LazyLock<NameMatcher> = LazyLock::new(|| NameMatcher::new(INDEX_TEMPLATES));
pub static FILTERS: LazyLock<NameMatcher> = LazyLock::new(|| NameMatcher::new(FILTER_TEMPLATES));

/// Regular expressions that each capture one table or column name.
pub struct NameMatcher {
    regexes: Vec<Regex>,
}

impl NameMatcher {
    fn new(templates: &[&str]) -> Self {
        Self { regexes: templates.iter().copied().map(compile_template).collect() }
    }

    /// Returns the byte offset and text of each name captured in `source`, sorted by offset.
    pub fn find_names<'s>(&self, source: &'s str) -> Vec<(usize, &'s str)> {
        let all_captures = self.regexes.iter().flat_map(|regex| regex.captures_iter(source.as_bytes()));
        let groups = all_captures.filter_map(|captures| captures.get(1));
        let names: BTreeSet<_> = groups.filter_map(|group| Some((group.start(), source.get(group.range())?))).collect();
        names.into_iter().collect()
    }
}

fn compile_template(template: &str) -> Regex {
    let allow_quotes_and_schema = |name: &str| format!(r#"(?:["`]?\w+["`]?\.)?[:"'`]?\b{name}\b["'`]?"#);
    let pattern = template
        .replace(' ', r"\s+")
        .replace(r"\s+]", r"\s]")
        .replace(r"By_?@", r"By_?(\w+)")
        .replace('@', &allow_quotes_and_schema(r"(\w+)"))
        .replace('~', &allow_quotes_and_schema(r"\w+"));
    RegexBuilder::new(&pattern).unicode(false).case_insensitive(true).build().expect("the templates are valid")
}
