# The standard library, coroutines, Ktor, Javalin, http4k and Exposed.
extends: java
calls:
  input: >
    call|ApplicationCall|RoutingCall.receive|receiveNullable|receiveText|receiveParameters|receiveMultipart|receiveStream|receiveChannel
    call|ApplicationCall|RoutingCall.request.header|path|queryString|userAgent|document|getCookies
    ApplicationRequest|RoutingRequest.header|path|queryString|userAgent|document|getCookies
    ctx|Context.queryParams|formParams|queryParamMap|formParamMap|pathParamMap|header|cookie|body|bodyAsClass|bodyAsBytes|bodyInputStream
    UploadedFile|uploadedFile|uploadedFiles.**.filename
    ServerRequest.queryParamOrNull|awaitBody|awaitBodyOrNull|awaitFormData|paramOrNull
    req|request|Request.query|queries|form|bodyString
  stop: exitProcess
  compile: ^Regex
  match-whole: matchEntire
  search: containsMatchIn
  path: ^Path path.Path resolveSibling
  join: joinToString
  append: appendLine
  get: getOrNull getOrFail getAll getOrElse firstOrNull lastOrNull single singleOrNull elementAt
  wrap: checkNotNull
  same: >
    trimIndent trimMargin orEmpty toMutableList toSet toTypedArray asSequence asIterable distinct sorted reversed
    filterNotNull getOrThrow await
  iterate: onEach map mapNotNull flatMap associateWith
  all: all
  any: any
  unescape: decodeURLPart decodeURLQueryComponent decodeBase64String decodeBase64Bytes
  part: substringAfter substringBefore substringAfterLast substringBeforeLast take takeLast drop dropLast
  pass: >
    lowercase uppercase removePrefix removeSuffix removeSurrounding trimStart trimEnd ifEmpty ifBlank plus lines
    absolute absolutePathString encodeToByteArray decodeToString byteInputStream toHttpUrl toHttpUrlOrNull ^Url
  convert: >
    toInt toIntOrNull toLong toLongOrNull toDouble toDoubleOrNull toFloat toFloatOrNull toShort toBoolean toBooleanStrict
    toBooleanStrictOrNull toBigDecimal toBigInteger toUInt toULong Uuid.parse enumValueOf
  # Exposed binds the operands of its conditions.
  clean: eq neq like notLike inList notInList
names:
  collection-members: >
    isNotEmpty toList toSet any all none sum plus minus await collect
  input-members: >
    call|ApplicationCall|RoutingCall.parameters|pathParameters|queryParameters
    call|ApplicationCall|RoutingCall.request.queryParameters|rawQueryParameters|headers|uri
    ApplicationRequest|RoutingRequest.queryParameters|rawQueryParameters|headers|uri
    req|request|Request.uri.path originalFileName
  handlers: RoutingHandler
  requests: call ApplicationCall RoutingCall RoutingContext
  wrapper-types: Flow Deferred MutableList MutableSet
  harmless: Int UInt ULong Unit ordinal
  # The `map` of one optional or asynchronous value is no loop.
  batches: Optional Result Either Mono Flux findById findOne ofNullable runCatching chunked windowed
validators: ^@(\w+:)?(Digits|Min|Max|Positive\w*|UUID)\b
pattern-validators: ^@(\w+:)?Pattern\(
segments-lack-slashes: true
has-implicit-receiver: true
