# Node, browsers, Express, Koa, Fastify, Hono, Next.js, NestJS and Socket.IO. TypeScript shares this file.
calls:
  input: >
    req|request.json|text|formData|get|header|param|query|queries|parseBody ^searchParams.get|getAll
    useSearchParams.get ^useParams ctx.get h3.getQuery|readBody|getRouterParam ^getQuery ^readBody ^getRouterParam
  input-callback: req|request|socket|ws|websocket|Socket|WebSocket.on|once Server|io|wss.on
  stop: process.exit ctx.throw
  assert: ^assert assert.ok ctx.assert invariant
  compile: ^RegExp
  search: test match exec search
  replace: replaceAll
  replace-first: replace
  path: path.join|resolve posix.join|resolve
  new-list: ^Array ^Set Array.of
  new-map: ^Map Object.create
  merge: Object.assign _|lodash.extend|assign|merge|defaults ^extend ^xtend
  append: unshift
  remove: shift
  get: at charAt getAll
  contains: indexOf hasOwnProperty Object.hasOwn
  wrap: >
    ^String promisify promisifyAll Object.freeze __importDefault __importStar _interopRequireDefault Promise.resolve|all
    structuredClone Array.from cache ^ref ^shallowRef ^reactive
  same: trimStart trimEnd catch finally
  invoke: call apply bind
  transform: map flatMap forEach reduce
  then: then
  filter: filter
  all: every
  any: some
  promise: ^Promise
  schema: z|zod|Joi|joi|yup.object
  parse: z|zod|Joi|joi|yup|*schema.**.parse|parseAsync|validateAsync|validateSync
  unescape: decodeURIComponent decodeURI ^unescape querystring|qs.unescape ^atob
  part: path.dirname
  pass: >
    JSON.parse|stringify Buffer.from|concat url.parse|resolve|format querystring.parse qs.parse ^URL ^URLSearchParams url.URL
    path.normalize|format|parse|relative fs.realpathSync slice.call getOwnPropertyNames ownKeys padStart padEnd flat
    Object.fromEntries
  check: isInteger isSafeInteger isUUID isNumeric isAlphanumeric isAlpha isInt isMongoId ObjectId.isValid net.isIP
  convert: ^Number ^parseInt ^parseFloat ^Boolean ^BigInt ^Date Number.*
  clean: toFixed toISOString getTime `` Math.*
  truth: ^Boolean
  safe-parse: safeParse safeParseAsync
  render: res|response|Response|ctx|reply.**.render|view renderFile nunjucks.render
names:
  queries: findOne findAll findByPk findById findOneBy findBy findOneOrFail findOneByOrFail find create scope unscoped
  repositories: Repository
  collection-members: >
    then catch finally some every includes slice splice concat shift unshift flatMap findIndex
  library-members: >
    trim match test exec toJSON focus blur click submit abort cancel destroy dispose subscribe unsubscribe dispatch
    connect disconnect end pipe once use post patch json resolve reject reload toggle show hide setState forceUpdate
    addEventListener removeEventListener addListener removeListener getItem setItem removeItem findOne findAll findByPk
    findById findMany
  view-models: res|response|Response
  input-parts: searchParams
  input-members: >
    req|request.query|body|params|headers|cookies|url|originalUrl|path|files|file|payload|nextUrl|fields
    Request|NextRequest|NextApiRequest|FastifyRequest|IncomingMessage.query|body|params|headers|cookies|url
    ctx.query|params|headers|querystring|path|url event.queryStringParameters|pathParameters location.hash|search|href
    document.URL|referrer router|$route.query handshake.query|auth|headers
    request.args|form|values|GET|POST|COOKIES|full_path|query_string useRoute|route.query|params|hash
  input-parameters: Query Body Param Headers MessageBody
  handlers: Get Post Put Patch Delete
  servers: http|https|http2.createServer|createSecureServer|Server express.**.get|post|put|patch|delete|all
  requests: Request NextRequest NextApiRequest FastifyRequest IncomingMessage
  wrapper-types: Readonly Partial ReadonlyArray
  harmless: nativeEnum
  normalizers: path|posix.join|resolve|normalize|relative realpath realpathSync
validators: ^@Is(Int|Number|NumberString|UUID|Enum|In|Boolean|Alpha|Alphanumeric|MongoId|Date|DateString)\b|\bParse(Int|UUID|Enum|Bool|Float)Pipe
pattern-validators: ^@Matches\(
input-directive: ^.use server.
