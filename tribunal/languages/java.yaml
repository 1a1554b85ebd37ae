# The standard library, servlets, Spring, JAX-RS, Javalin, Spark, Vert.x, Commons and Guava.
calls:
  input: >
    request|req|*servletrequest|WebRequest|getRequest.getParameter|getParameterValues|getParameterMap|getParameterNames
    request|req|*servletrequest|WebRequest|getRequest.getHeader|getHeaders|getHeaderNames|getCookies|getQueryString
    request|req|*servletrequest|getRequest.getPathInfo|getRequestURI|getRequestURL|getServletPath|getInputStream|getReader
    request|req|*servletrequest.getPart|getParts getOriginalFilename getSubmittedFileName FileItem.getName
    ctx|Context|RoutingContext.queryParam|pathParam|formParam req|request|Request.queryParams|params|splat
    HttpServerRequest|RoutingContext.**.getParam|path ServerRequest.queryParam|pathVariable
    UriInfo.getQueryParameters|getPathParameters HttpExchange.getRequestURI|getRequestBody
    Socket.getInputStream
  read-into: read
  stop: System.exit
  assert: Assert|Validate.isTrue|state Preconditions.checkArgument|checkState
  compile: Pattern.compile
  matcher: matcher
  match-whole: matches
  match-start: lookingAt
  search: find
  replace-regex: replaceAll
  replace: replace
  replace-first: replaceFirst
  path: Paths.get Path.of ^File io.File resolve
  format: formatted
  new-list: >
    ArrayList LinkedList HashSet Vector ArrayDeque Arrays.asList List|Set|Stream|ImmutableList|ImmutableSet.of
    Collections.singletonList Arrays.stream
  new-map: HashMap LinkedHashMap TreeMap ConcurrentHashMap Hashtable Properties
  merge: putAll
  append: addAll addElement offer writeObject writeUTF StringWriter.write
  get: charAt getOrDefault nextElement next elementAt getFirst
  contains: containsKey indexOf
  contains-any: StringUtils.containsAny
  equals: equals equalsIgnoreCase
  wrap: >
    StringBuilder StringBuffer String.valueOf requireNonNull Integer|Long|Double|Float|Arrays|Objects.toString
    Optional.of|ofNullable Collections.unmodifiable* CompletableFuture.completedFuture Mono.just
  same: toArray stream toList collect iterator getValue orElseThrow toCharArray toByteArray build
  iterate: forEach stream.**.map|flatMap|mapTo*
  transform: map flatMap
  then: thenApply thenAccept ifPresent
  filter: filter
  all: allMatch
  any: anyMatch
  unescape: URLDecoder|UriUtils|getDecoder|getUrlDecoder.decode decodeBase64 unescapeHtml*
  pass: >
    String getBytes encodeBase64 encodeToString URL URI URI.create normalize StringTokenizer
    toPath toFile toURL toURI toAbsolutePath toRealPath getAbsolutePath getAbsoluteFile getCanonicalPath getCanonicalFile
    IOUtils.toString StringUtils.trim*|strip*|default*|remove*|cleanPath|lowerCase|substring* Strings.nullToEmpty
    ByteArrayInputStream StringReader InputStreamReader BufferedReader InputSource orElse Scanner
    StreamSource BufferedInputStream ObjectInputStream XMLDecoder copyOf JSON.parseObject readTree
  check: isNumeric isAlphanumeric isAlpha Character.isLetterOrDigit|isDigit|isLetter
  convert: parseInt parseLong parseDouble parseBoolean Integer|Long.valueOf UUID.fromString
  clean: hashCode executeQuery getSize openStream openConnection getClass
  decorate: ObjectOutputStream BufferedOutputStream DataOutputStream BufferedWriter OutputStreamWriter
  render: ModelAndView setViewName getRequestDispatcher getTemplate template.process ctx|Context.render
  expose: addAttribute addObject setAttribute addAllAttributes
names:
  queries: find* get* read* query* search* save*
  repositories: JpaRepository CrudRepository ListCrudRepository PagingAndSortingRepository Repository
  lookups: "*entitymanager|em|session.find|getReference"
  relations: OneToMany ManyToMany ElementCollection
  eager-relations: ManyToOne OneToOne
  lazy-markers: LAZY
  eager-markers: EAGER BatchSize SUBSELECT
  collection-members: >
    addAll removeAll stream iterator isPresent orElse
  library-members: >
    build builder accept test compareTo valueOf ordinal getName getId getValue getKey getMessage getType getCause
    findAll findById existsById deleteById deleteAll saveAll getById
  view-models: Model ModelMap ModelAndView *servletrequest request req model modelMap
  validation-triggers: Valid Validated
  enum-accessors: name ordinal
  input-parameters: >
    RequestParam PathVariable RequestBody RequestHeader RequestPart CookieValue ModelAttribute MatrixVariable
    QueryParam PathParam FormParam HeaderParam CookieParam BeanParam FormDataParam QueryValue
  injected-parameters: Value AuthenticationPrincipal Context
  bound-types: "*"
  handlers: GetMapping PostMapping PutMapping PatchMapping DeleteMapping RequestMapping GET POST PUT DELETE
  requests: "*servletrequest"
  wrapper-types: Mono Flux CompletableFuture ObjectProvider Provider
  harmless: Short Float Locale Pageable
  normalizers: normalize toRealPath getCanonicalPath getCanonicalFile
validators: ^@(Digits|Min|Max|Positive\w*|UUID)\b
pattern-validators: ^@Pattern\(
segments-lack-slashes: true
has-implicit-receiver: true
has-query-mappers: true
