# The standard library, Flask, Django, FastAPI, aiohttp, Tornado, CherryPy, Bottle and Pyramid.
calls:
  input: >
    request.get_json|get_data|json|form|body|post|text
    self|handler.get_argument|get_arguments|get_query_argument|get_query_arguments|get_body_argument|get_cookie
  route: django.**.path|re_path|url add_url_rule add_api_route
  stop: ^abort flask|bottle.abort sys.exit
  compile: re|regex.compile
  match-whole: fullmatch
  match-start: match
  search: search
  replace-regex: sub
  replace: replace
  path: os.path.join posixpath.join joinpath ^Path pathlib.Path|PurePath|PurePosixPath
  new-list: ^list ^tuple ^set ^frozenset ^sorted deque shlex.split
  new-map: ^dict defaultdict OrderedDict ConfigParser
  merge: update
  append: extend StringIO.write
  put: setdefault
  get: getlist getall getone get_all
  wrap: ^str dedent sqlalchemy.text ^text copy.copy deepcopy StringIO cast
  same: lstrip rstrip getvalue to_dict dict model_dump
  all: ^all
  any: ^any
  unescape: unquote unquote_plus b64decode urlsafe_b64decode url2pathname fromhex html.unescape
  part: os.path.dirname
  pass: >
    ^repr ^bytes ^enumerate ^zip ^reversed ^next ^iter ^map ^filter rsplit splitlines partition title casefold
    removeprefix removesuffix urljoin urlparse urlsplit urlunparse parse_qs b64encode json.loads|dumps
    abspath normpath realpath expanduser resolve absolute os.path.split|splitext BytesIO urlsafe_b64encode
    force_str force_text smart_str json_decode
  check: isdigit isnumeric isdecimal isalnum isalpha isidentifier
  convert: ^int ^float ^bool UUID Decimal ip_address
  clean: ^round ^abs ^isinstance ^type strftime isoformat objects.**.* get_object_or_404 literal_eval
  spawn: submit add_task to_thread run_in_executor
  enqueue: delay
  truth: ^bool
  render: ^render shortcuts.render render_template render_to_string TemplateResponse get_template get_template.render *template.render self.render render_to_response
names:
  managers: objects query _default_manager
  queries: >
    all filter exclude get first last latest earliest create order_by distinct annotate reverse using iterator only defer
    select_for_update aget afirst alast acreate get_or_create update_or_create filter_by where join limit offset one
    one_or_none scalar scalars scalar_one scalar_one_or_none unique get_or_404 first_or_404
  lookups: >
    get_object_or_404 aget_object_or_404 get_list_or_404 ^list ^sorted ^reversed select
    *session|db.query|get|scalar|scalars|execute|exec|get_or_404
  eager-loaders: select_related prefetch_related options
  relations: ForeignKey OneToOneField ManyToManyField relationship Relationship
  eager-markers: joined selectin subquery immediate raise noload
  reversible-models: Model AbstractUser AbstractBaseUser
  collection-members: >
    extend index discard exists values_list aggregate bulk_create
  library-members: >
    setdefault strip lower upper seek cancel result wait connect json dict match search group exclude all refresh setUp
    tearDown clean full_clean clean_fields refresh_from_db validate_unique get_queryset get_object get_context_data
    get_form get_form_kwargs get_form_class get_initial get_success_url form_valid form_invalid dispatch post patch list
    retrieve destroy get_serializer get_serializer_class get_serializer_context get_permissions filter_queryset
    perform_create perform_update perform_destroy to_representation to_internal_value is_valid has_perm has_perms
    get_full_name get_short_name get_username set_password check_password is_authenticated model_dump model_validate
    to_dict handle
  context-methods: get_context_data
  form-types: Form ModelForm Serializer ModelSerializer
  input-members: >
    request|Request.args|form|values|cookies|headers|json|data|files|query_string|full_path|view_args|referrer|path
    request|Request|HttpRequest.GET|POST|COOKIES|FILES|body|query_params|path_params|match_info|path_info
    request.matchdict|query|params|arguments|forms
    request.json_body|uri|query_arguments|body_arguments
  input-parameters: Query Form Body Header Cookie UploadFile
  injected-parameters: Depends Security
  bound-types: BaseModel Schema SQLModel
  handlers: route *.get|post|put|patch|delete|websocket|api_route api_view
  input-handlers: >
    expose RequestHandler|WebSocketHandler.get|post|put|patch|delete|head|on_message
    View|APIView|MethodView|Resource.get|post|put|patch|delete socketio|sio.on
  handler-methods: "*handler|*view.get|post|put|patch|delete"
  requests: Request HttpRequest
  harmless: conint PositiveInt NonNegativeInt
  normalizers: abspath normpath realpath resolve
  ranges: range xrange count
validators: ^(\w+\.)?(Integer|Float|Decimal|Boolean|UUID|Slug|Date\w*|Time|\w*Choice|\w*Related|\w*IPAddress)Field\(
pattern-validators: \b(pattern|regex)\s*=|RegexField\(
segments-lack-slashes: true
