# The migration calls of Rails, Django, Alembic, Laravel, Entity Framework, Knex, Sequelize, Kysely and TypeORM.
# `src/engines/checks/api/migrations/frameworks.rs` explains each key.
rollbacks: down Down down* reverse* backward* rollback* revert state_operations
acknowledgements: safety_assured
table-keywords: table table_name model_name source_table
column-keywords: name column_name old_name
forms:
  - {calls: Schema.create createTable* createtable* CreateModel create_join_table, effect: create-table}
  - {calls: Schema.table Schema.connection.table schema.table alterTable change_table batch_alter_table, effect: select-table}
  - {calls: Schema.drop|dropIfExists droptable* DeleteModel drop_join_table, effect: drop-table}
  - {calls: Schema.rename renametable* RenameModel, effect: rename-table}

  # Inside a call that names the table.
  - {calls: "t|table|batch*|builder.remove|remove_references|dropcolumn*|dropConstrainedForeignId|dropMorphs|dropSoftDeletes|dropTimestamps alterTable.**.dropColumn", scoped: true, effect: drop-column}
  - {calls: "t|table|batch*|builder.rename|renameColumn alterTable.**.renameColumn", scoped: true, effect: rename-column}
  - {calls: batch*.alter_column, scoped: true, effect: rename-column, with: new_column_name}
  - {calls: batch*.alter_column, scoped: true, effect: change-type, with: '\btype_\s*='}
  - {calls: batch*.add_column, scoped: true, effect: add-column, required: &alembic-required 'nullable\s*=\s*False', filled: &alembic-filled 'server_default|Computed|Identity'}
  - {calls: t.change, scoped: true, effect: change-type}
  - {calls: "t|table|builder.index|unique|primary|fullText batch*.create_index|create_unique_constraint", scoped: true, effect: index, without: &online 'concurrently|\.online\(|->online\(|using_index|lock: :none|algorithm: :in(stant|place)'}
  - {calls: "t|table|builder.foreign|foreign_key|check_constraint batch*.create_foreign_key", scoped: true, effect: constraint, without: &unchecked 'validate: false|not_?valid'}
  - {calls: &column-types "t|table|builder.string|char|text|*text|*integer|bigint|decimal|float|double|boolean|date|datetime*|time|timestamp|timestampTz|json|jsonb|uuid|ulid|binary|enum|enu|column|specificType|references|belongs_to|foreignId|foreignUuid", scoped: true, effect: restate-column, with: '(\.|->)(alter|change)\('}
  - {calls: *column-types, scoped: true, effect: add-column, with: '^\$', required: '^', filled: 'nullable\(|default\(|useCurrent|(virtual|stored)As', indexed: '->(unique|index|constrained)\('}
  - {calls: *column-types, scoped: true, effect: add-column, required: &required 'null: false|notNullable|notNull\(|allowNull: false', filled: &filled 'default(To|Value)?[:(]\s*([^n\s]|n[^iu])', indexed: 'index: (true|\{[^}]*unique: true\s*\})|\.(unique|index|references)\('}
  - {calls: alterTable.**.addColumn, scoped: true, effect: add-column, required: *required, filled: *filled}

  - {calls: removecolumn* dropcolumn* RemoveField remove_timestamps remove_reference remove_belongs_to, effect: drop-column}
  - {calls: renamecolumn* RenameField, effect: rename-column}
  - {calls: alter_column, effect: rename-column, with: new_column_name}
  - {calls: alter_column, effect: change-type, with: '\btype_\s*='}
  - {calls: alter_column, effect: not-null, with: '\bnullable\s*=\s*False', without: 'existing_nullable'}
  - {calls: change_column, effect: change-type, required: 'null: false'}
  - {calls: AlterField AlterColumn changeColumn, effect: restate-column}
  - {calls: change_column_null, effect: not-null, with: ',\s*false\b'}
  - {calls: AddField, effect: add-column, required: '^', filled: '\bnull=True|default=|blank=True|ManyToMany|auto_now|AutoField|Generated|NullBoolean|(?-i:Tagg)', indexed: 'db_index=True|unique=True|ForeignKey|OneToOne'}
  - {calls: AddColumn, effect: add-column, required: 'nullable: false', filled: 'default|computed|rowVersion|Identity'}
  - {calls: op.add_column, effect: add-column, required: *alembic-required, filled: *alembic-filled, indexed: '(unique|index)=True|ForeignKey'}
  - {calls: addColumn, effect: add-column, with: TableColumn, required: '^', filled: 'isNullable: true|default:|isGenerated'}
  - {calls: add_column addColumn, effect: add-column, required: *required, filled: *filled}
  - {calls: add_timestamps, effect: add-column, required: '^', filled: 'null: true|default:'}
  - {calls: add_reference add_belongs_to, effect: add-column, with: 'index: false|concurrently|lock: :none|algorithm: :in(stant|place)', required: *required, filled: *filled, indexed: 'foreign_key: (true|\{\s*to_table[^}]*[^e\s]\s*\})'}
  - {calls: add_reference add_belongs_to, effect: add-column, required: *required, filled: *filled, indexed: '^'}
  - {calls: op.create_index|create_unique_constraint|create_primary_key, table: 1, effect: index, without: *online}
  - {calls: op.create_foreign_key|create_check_constraint, table: 1, effect: constraint, without: *unchecked}
  - {calls: add_index addIndex AddIndex CreateIndex createIndex add_unique_constraint add_exclusion_constraint AddUniqueConstraint AlterUniqueTogether, effect: index, without: *online}
  - {calls: add_foreign_key add_check_constraint AddConstraint addConstraint AddForeignKey createForeignKey AddCheckConstraint, effect: constraint, without: *unchecked}
  - {calls: add_foreign_key add_check_constraint AddConstraintNotValid, effect: unvalidated-constraint}
  - {calls: validate_foreign_key validate_check_constraint validate_constraint ValidateConstraint, effect: validation}
