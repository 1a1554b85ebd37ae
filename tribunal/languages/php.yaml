# The standard library, Laravel, Symfony, PSR-7, WordPress, CodeIgniter, CakePHP and Yii.
calls:
  input: >
    request|Request|Input.input|query|post|cookie|header|all|json|only|except|string|str|collect|get|route|bearerToken
    request|Request.validate|validated|getContent|getPayload|toArray|getQueryString|getRequestUri|getPathInfo|fullUrl
    request|Request|ServerRequestInterface|ServerRequest.getQueryParams|getParsedBody|getCookieParams|getHeaderLine
    request|Request|getRequest.getParam|getParams|getQueryParam|getParsedBodyParam|getQuery|getPost|getGet|getVar|getData
    request|WP_REST_Request.get_param|get_params|get_json_params|get_query_params|get_body_params
    this.input.get|post|cookie|get_post|post_get
    getClientOriginalName getClientFilename ^getallheaders ^apache_request_headers
  route: Route|router|app|group.get|post|put|patch|delete|any|options
  decode: ^parse_str
  render: ^view View.make response.view this|twig|Environment|view.render|renderView|display
  expose: with
  stop: ^exit ^abort ^wp_die ^wp_send_json ^wp_send_json_error ^wp_send_json_success ^dd
  assert: ^abort_unless ^throw_unless
  search: ^preg_match
  replace: replace
  format: ^vsprintf
  join: ^implode
  append: ^array_push ^array_unshift
  get: getString
  contains: ^strpos ^stripos ^mb_strpos ^strstr ^stristr ^str_contains
  contains-any: ^strpbrk
  in: ^array_search
  equals: ^hash_equals
  starts-with: ^str_starts_with
  wrap: >
    ^strval ^trim ^ltrim ^rtrim ^strtolower ^mb_strtolower ^array_values ^array_unique ^array_reverse ^collect
    ^wp_unslash ^stripslashes ^stripslashes_deep ^nl2br ^__ ^_ ^gettext
  same: value toArray all
  iterate: each ^array_walk
  transform: ^array_map map
  filter: ^array_filter filter
  unescape: ^urldecode ^rawurldecode ^base64_decode ^hex2bin ^html_entity_decode ^htmlspecialchars_decode
  part: ^mb_substr ^dirname ^reset ^end ^current ^array_pop ^array_shift ^array_slice ^array_column
  pass: >
    ^strtoupper ^mb_strtoupper ^ucfirst ^ucwords ^lcfirst ^explode ^preg_split ^str_split ^array_merge ^array_replace
    ^json_decode ^json_encode ^parse_url ^realpath ^str_pad ^str_repeat ^strtr ^wordwrap ^utf8_encode ^utf8_decode ^iconv
    ^mb_convert_encoding ^gzuncompress ^gzinflate ^strip_tags ^htmlspecialchars ^htmlentities ^addslashes ^escapeshellcmd
    ^sanitize_text_field ^sanitize_textarea_field ^esc_html ^esc_attr ^esc_url ^esc_url_raw ^basename ^urlencode
    ^base_path ^storage_path ^public_path ^resource_path ^trailingslashit Str.lower|upper|of|trim DB.raw
    filter_var.FILTER_DEFAULT|FILTER_UNSAFE_RAW|FILTER_VALIDATE_URL|FILTER_SANITIZE_URL|FILTER_SANITIZE_STRING
  check: >
    ^is_numeric ^is_int ^is_float ^is_bool ^ctype_digit ^ctype_alnum ^ctype_alpha ^ctype_xdigit ^ip2long Str.isUuid|isUlid
    Uuid.isValid filter_var.FILTER_VALIDATE_INT|FILTER_VALIDATE_FLOAT|FILTER_VALIDATE_BOOL*|FILTER_VALIDATE_IP
    filter_var.FILTER_VALIDATE_MAC|FILTER_VALIDATE_REGEXP
  convert: >
    ^intval ^floatval ^doubleval ^boolval ^absint ^sanitize_key ^sanitize_title ^sanitize_sql_orderby Str.slug
    filter_var.FILTER_SANITIZE_NUMBER* getInt getBoolean getAlpha getAlnum getDigits getEnum
  clean: >
    ^strlen ^mb_strlen ^md5 ^sha1 ^crc32 ^hash_hmac ^password_hash ^bin2hex ^base64_encode ^date ^strtotime ^number_format
    ^round ^floor ^ceil ^abs ^min ^max ^is_array ^is_string ^is_file ^is_dir ^isset ^filesize ^filemtime
    ^file_get_contents ^fopen ^curl_exec ^shell_exec ^mysqli_query ^mysql_query ^pg_query ^pg_query_params
    prepare findOrFail firstOrFail has filled get_results get_row get_var get_col ^get_option ^get_post ^get_post_meta
names:
  queries: >
    all query where whereIn whereNull whereNotNull whereHas orderBy orderByDesc latest oldest limit take get first
    firstOrFail find findOrFail create firstOrCreate paginate cursor
  eager-loaders: with load loadMissing
  relation-methods: belongsTo hasOne hasMany belongsToMany hasManyThrough hasOneThrough morphTo morphOne morphMany
  eager-markers: with
  collection-members: >
    each toArray toJson pluck sum
  library-members: >
    all where fill fresh refresh getKey getId getName getValue getMessage getCode persist findAll findBy findOneBy
    handle boot rules authorize
  input-members: >
    ^_GET ^_POST ^_REQUEST ^_COOKIE ^_FILES ^HTTP_RAW_POST_DATA
    _SERVER.REQUEST_URI|QUERY_STRING|PHP_SELF|PATH_INFO|HTTP_REFERER|HTTP_USER_AGENT|HTTP_X_FORWARDED_FOR|HTTP_CLIENT_IP
    _SERVER.HTTP_X_REAL_IP|HTTP_COOKIE|HTTP_ACCEPT_LANGUAGE|PHP_AUTH_USER
    request|Request|getRequest|getCurrentRequest.query|request|cookies|headers
  input-parameters: RouteParameter MapQueryParameter MapQueryString MapRequestPayload
  injected-parameters: Autowire CurrentUser MapEntity
  handlers: Route
  handler-methods: "*controller.*"
  requests: Request ServerRequestInterface WP_REST_Request
  harmless: tmp_name DateTime DateTimeImmutable DateTimeInterface Carbon Ulid
  normalizers: realpath Path.canonicalize
  batches: array_chunk
  pauses: usleep
  ranges: range
validators: ^(Assert\\)?(Choice|Positive\w*|Range|Uuid|Ulid|Ip|Date\w*)\b
pattern-validators: ^(Assert\\)?Regex\(
segments-lack-slashes: true
