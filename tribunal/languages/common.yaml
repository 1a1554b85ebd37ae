# What holds in every language. Each language's own file adds to it.
calls:
  format: format sprintf
  join: join
  append: append add push
  put: put set
  remove: remove pop
  get: get
  contains: contains includes has
  same: toString trim strip clone copy decode encode
  part: substring substr slice
  pass: >
    split concat lower upper toLowerCase toUpperCase keys values items entries reverse sort first last escape
    escapeHtml* htmlEscape* htmlSanitize* encodeForHTML* EscapeString base64|Base64|getEncoder|codecs.encode|decode
  clean: >
    len length size count hash hexdigest digest *exist* isfile isdir isArray *empty *blank hasText
    startswith* endswith* indexof* find findOne findAll findBy* findUnique findFirst findMany
    execute query fetchone fetchall
  validate: validate* isvalid* issafe* isallowed* assertvalid* assertsafe* ensurevalid* ensuresafe* checkvalid*
  starts-with: startsWith startswith start_with? starts_with HasPrefix
  render: ^render_template ^render_partial
names:
  member-fallbacks: __getattr__ method_missing __call __callStatic
  collection-members: >
    get set add pop push remove delete clear contains has size length count keys values entries first last find filter
    map reduce sort reverse join copy clone append insert update next toString isEmpty forEach indexOf
  library-members: >
    put items split replace merge create save load read write open close flush start stop run call apply send reset
    parse format encode decode execute query commit rollback name id value type path url text data status message error
    info debug warn log emit on off init render validate startsWith endsWith
  requests: req request
  text-types: str string String byte bytes Bytes CharSequence
  wrapper-types: Optional Annotated Option Promise List list Set set Array Sequence Iterable Collection Vec
  harmless: >
    int float bool long double short boolean number bigint Integer Long Double Boolean BigDecimal Decimal
    UUID Uuid uuid Date date datetime LocalDate Time Duration length size
    LocalDateTime Instant BigInteger UUID4 enum Literal literal
  numeric: "*id *ids limit offset page *size *count *number *num *status *date year month amount pk"
  batches: >
    *batch* *chunk* *pages page *partition* *retries *retry* *attempt* *backoff* *delays *migration* *statements
    each_slice in_groups_of times upto as_completed
  pauses: sleep Sleep delay setTimeout pause
