//! What a migration does, in one form for SQL and for every framework.

/// A statement or call that changes the schema.
#[derive(Debug, Clone)]
pub struct MigrationStep {
    pub line: u32,
    /// The source text, with whitespace normalized.
    pub statement: String,
    /// See [`normalize_name`]. Empty if it is not a literal.
    pub table: String,
    /// Empty if the step has none, or it is not a literal.
    pub column: String,
    pub action: Action,
    /// True if the author has marked the step as checked, so that its locks are not reported.
    pub is_acknowledged: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    CreateTable,
    DropTable,
    Truncate,
    RenameTable {
        new_name: String,
    },
    AddColumn {
        data_type: Option<ColumnType>,
        /// True if the column rejects `NULL` and has no default.
        lacks_value: bool,
    },
    DropColumn,
    RenameColumn,
    ChangeType {
        old_type: Option<ColumnType>,
        new_type: ColumnType,
        /// False if the framework restates the type whichever property changes.
        is_explicit: bool,
    },
    /// Adds a constraint that holds for new rows only.
    AddUnvalidatedConstraint,
    /// Checks the old rows. This blocks no write, unless its transaction holds a lock from an earlier step.
    ValidateConstraint,
    SetNotNull,
    /// Ends the transaction, or says that the migration has none.
    Commit,
    /// Computes a value for each row, with a description of that.
    Rewrite(&'static str),
    /// Blocks writes while it reads the whole table, with a description of that.
    Lock(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub struct ColumnType {
    family: String,
    /// The length, or the precision and the scale. Empty for no limit.
    sizes: Vec<u32>,
}

pub const BUILDS_INDEX: Action = Action::Lock("builds an index");
pub const VALIDATES_CONSTRAINT: Action = Action::Lock("validates a constraint");

/// Each family, with the names that SQL dialects and frameworks give it.
const TYPE_FAMILIES: &[(&str, &str)] = &[
    (
        "text",
        "text varchar nvarchar character string unicode unicodetext citext longtext mediumtext slug email url file image",
    ),
    ("integer", "int int4 integer serial increments auto positiveinteger unsignedinteger"),
    ("bigint", "bigint int8 biginteger bigserial bigincrements bigauto positivebiginteger unsignedbiginteger"),
    ("smallint", "smallint int2 smallinteger smallserial smallauto positivesmallinteger"),
    ("decimal", "decimal numeric"),
    ("float", "float float8 double"),
    ("boolean", "bool boolean nullboolean"),
    ("timestamp", "timestamp timestamptz datetime datetime2"),
];
const OTHER_FAMILIES: &str =
    "inet cidr char date time interval uuid json jsonb bytea binary blob real money bit varbit";

impl ColumnType {
    /// Parses a type such as `varchar(20)`, `sa.String(20)` or `BigIntegerField`.
    pub fn parse(code: &str) -> Option<Self> {
        let (name, arguments) = code.split_once('(').unwrap_or((code, ""));
        let name = name.rsplit('.').next()?.trim_matches([' ', ':', '"', '\'']).split(' ').next()?.to_lowercase();
        let name = match name.strip_suffix("field") {
            Some("char") => "varchar",
            other => other.unwrap_or(&name),
        };
        let is_listed = |names: &str| names.split(' ').any(|listed| listed == name);
        let family = TYPE_FAMILIES.iter().find(|(_, names)| is_listed(names)).map(|(family, _)| *family);
        let numbers = arguments.split(')').next()?.split(|character: char| !character.is_ascii_digit());
        let sizes = numbers.filter_map(|number| number.parse().ok()).collect();
        Some(Self { family: family.or(is_listed(OTHER_FAMILIES).then_some(name))?.into(), sizes })
    }

    pub fn with_sizes(self, sizes: Vec<u32>) -> Self {
        Self { sizes: if sizes.is_empty() { self.sizes } else { sizes }, ..self }
    }

    /// Returns true if some other type widens to this one without a rewrite.
    pub fn may_be_widening(&self) -> bool {
        ["text", "decimal", "varbit", "inet"].contains(&self.family.as_str()) || self.has_fractional_seconds()
    }

    fn has_fractional_seconds(&self) -> bool {
        ["timestamp", "time", "interval"].contains(&self.family.as_str())
    }

    /// Returns true if each stored value of this type is valid, as it is, for `new_type`.
    pub fn widens_to(&self, new_type: &Self) -> bool {
        const MAX_FRACTIONAL_DIGITS: u32 = 6;

        let has_wider_size = match (&self.sizes[..], &new_type.sizes[..]) {
            (_, []) => true,
            ([], [new, ..]) => self.has_fractional_seconds() && *new >= MAX_FRACTIONAL_DIGITS,
            ([old, old_scale @ ..], [new, new_scale @ ..]) => new >= old && old_scale == new_scale,
        };
        let is_same_family = self.family == new_type.family || self.family == "cidr" && new_type.family == "inet";
        is_same_family && (has_wider_size || !new_type.may_be_widening() && self.family != "char")
    }
}

/// Returns `name` in lowercase, without its schema and quotes.
pub fn normalize_name(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().trim_matches(['"', '`', '[', ']']).to_lowercase()
}

/// Returns true if a default that is this lowercase `code` differs for each row.
pub fn is_volatile(code: &str) -> bool {
    ["random", "uuid_generate", "uuidv", "clock_timestamp", "nextval", "timeofday"]
        .iter()
        .any(|name| code.contains(name))
}
