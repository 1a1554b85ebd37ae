# How web frameworks declare routes and guards, by language. `src/analysis/routes/model.rs` documents each key.

# Django, Django REST framework, Django Ninja, Flask, Flask-RESTful and FastAPI.
python:
  keywords: route api_route router app bp blueprint api urlpatterns add_url_rule add_resource include_router
  marker: '@\w+\.(route|get|post|put|patch|delete)\(|urlpatterns|add_url_rule|add_resource|include_router|register_blueprint|router\.register'
  route-annotations: route api_route *.get|post|put|patch|delete
  filter-annotations: before_request before_app_request
  registrations: add_url_rule add_api_route add_resource *router.register
  route-values: ^path ^re_path ^url urls.path|re_path
  groups: APIRouter FastAPI Router NinjaAPI Blueprint include include_router add_router register_blueprint mount path re_path
  guard-lists: Depends Security method_decorator permission_classes
  guard-fields: dependencies permission_classes decorators method_decorators auth
  dispatch-methods: dispatch initial setup test_func get_queryset get_object get_permissions has_permission __call__
  class-handlers: get post put patch delete list create retrieve update partial_update destroy action
  requests: request
  globals:
    - keywords: DEFAULT_PERMISSION_CLASSES
      pattern: DEFAULT_PERMISSION_CLASSES["']\s*:\s*[\[(](?<guard>[^\])]*)
      only: api_view *APIView *ViewSet
    - keywords: LoginRequiredMiddleware
      pattern: (?m)^\s*["'][\w.]*\.(?<guard>LoginRequiredMiddleware)

# Express, Koa, Fastify, Hono, NestJS, Next.js and SvelteKit.
javascript:
  keywords: router Router app server fastify express Hono routes route Controller
  marker: '(router|app|server|fastify|routes?|api)\s*\.(get|post|put|patch|delete|use|route|register)\b|@\w*Controller\(|new Hono|Router\('
  route-annotations: ^Get ^Post ^Put ^Patch ^Delete ^All
  path-annotations: ^Controller ^RestController ^JsonController
  registrations: "*.get|post|put|patch|delete|del|all *fastify*|app|server|instance.route"
  groups: use route register mount Router basePath
  middleware: use addHook
  guard-lists: UseGuards UseBefore compose
  guard-fields: preHandler onRequest preValidation beforeHandler
  dispatch-methods: canActivate
  requests: req request ctx c _req Request NextRequest NextApiRequest FastifyRequest Context
  route-file-stems: route +server
  route-directory: pages/api/
  globals:
    - keywords: APP_GUARD useGlobalGuards
      pattern: (?:APP_GUARD,\s*use\w+:\s*|useGlobalGuards\()(?<guard>[^})]*(?:Auth|Jwt|JWT|Session|Token)[^})]*)
      only: Get Post Put Patch Delete All
    - file-names: middleware.ts middleware.js proxy.ts
      pattern: (?s)\b(?<guard>withAuth|getToken|NextAuth|clerkMiddleware|authMiddleware)\b.*matcher:\s*(?<paths>\[[^\]]*|.[^\n]*)

# Rails and Sinatra.
ruby:
  keywords: Sinatra sinatra get post
  marker: (?m)^\s*(get|post|put|patch|delete)[ (]+['"]/.*(do|\{)
  route-values: ^get ^post ^put ^patch ^delete
  groups: namespace scope resources resource member collection draw
  middleware: before use
  filters: >
    before_action prepend_before_action append_before_action before_filter around_action
    load_and_authorize_resource authorize_resource http_basic_authenticate_with allow_unauthenticated_access
  skips: skip_before_action skip_before_filter skip_forgery_protection
  controller-suffix: _controller.rb
  routing-file: config/routes.rb

# Spring MVC, Spring Security, Shiro, JAX-RS, Micronaut, Javalin, Spark and, in Kotlin, Ktor.
java:
  keywords: RestController Controller RequestMapping Path Javalin spark routing Route
  marker: '@(\w+Mapping|GET|POST|PUT|DELETE|Controller)\b|\brouting\s*\{|\bRoute\.\w+\('
  route-annotations: >
    RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping GET POST PUT PATCH DELETE
    Get Post Put Patch Delete
  path-annotations: RequestMapping Path Controller
  registrations: get post put patch delete
  route-values: this@.get|post|put|patch|delete
  groups: path route routing
  middleware: before intercept
  globals:
    # A matcher for `HttpMethod.OPTIONS` covers only preflight requests, so the pattern excludes it.
    - keywords: authorizeHttpRequests authorizeRequests authorizeExchange
      pattern: (?:(?:request|ant|mvc|path)Matchers\(\s*(?<paths>(?:HttpMethod\.[^O]|[^H\s])[^)]*)\)|any(?:Request|Exchange)\(\))\s*\.(?<guard>\w+\([^)]*)
    - keywords: ShiroFilterFactoryBean ShiroFilterChainDefinition
      pattern: (?m)^\s*\w+\.(?:put|addPathDefinition)\((?<paths>"/[^"]*"),\s*"(?<guard>[^"]*)
    - keywords: ContainerRequestFilter
      pattern: (?s)class (?<guard>\w*(?:Auth|Jwt|Token)\w*) implements ContainerRequestFilter
      only: GET POST PUT PATCH DELETE
    - keywords: ContainerRequestFilter
      pattern: (?s)implements ContainerRequestFilter.*PermitAll\.class.*?(?<guard>[Aa]uthenticate)
      only: GET POST PUT PATCH DELETE

# net/http, Gin, Echo, chi, gorilla/mux and Fiber.
go:
  keywords: HandleFunc Handle Handler GET POST PUT PATCH DELETE Get Post Put Patch Delete Group Route Mount
  marker: \.(HandleFunc|Handle|Get|Post|Put|Patch|Delete|Group|Route|Mount)\("(/|"|\w+ /)|\.(Group|Subrouter|Use)\(
  registrations: "*.HandleFunc|Handle|Handler|HandlerFunc|Method|MethodFunc|Match|Any|All *.GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete"
  groups: Group Route Mount PathPrefix Path Subrouter Handle StripPrefix
  middleware: Use
  scoped-middleware: With
  dispatch-methods: ServeHTTP
  requests: http.Request|ResponseWriter|HandlerFunc|Handler gin|echo.Context|HandlerFunc fiber.Ctx|Handler handleFunc

# axum, Actix Web and Rocket.
rust:
  keywords: Router route get post put patch delete scope
  marker: '#\[(\w+::)?(get|post|put|patch|delete|route)\(|\.(route|nest|merge|service|configure|mount)\('
  route-annotations: ^get ^post ^put ^patch ^delete ^route actix_web|rocket.get|post|put|patch|delete
  method-routers: get post put patch delete any to
  groups: route nest nest_service merge scope resource service configure mount
  middleware: wrap wrap_fn
  layers: layer route_layer wrap wrap_fn
  guard-lists: from_fn from_fn_with_state from_extractor Extension ReqData
  dispatch-methods: from_request from_request_parts
  has-extractors: true

# Laravel and Symfony.
php:
  keywords: Route router
  marker: Route::|#\[Route|\$router->
  route-annotations: Route
  path-annotations: Route
  route-values: Route|router.**.get|post|put|patch|delete|any|match|resource|apiResource
  groups: group prefix
  scoped-middleware: middleware
  layers: middleware can
  filters: middleware authorizeResource
  skips: withoutMiddleware
  guard-fields: middleware
  dispatch-methods: handle middleware
  class-handlers: index show create store edit update destroy __invoke
  requests: request Request
  globals:
    - file-names: security.yaml security.yml
      pattern: (?m)^\s*-\s*\{\s*path:\s*(?<paths>[^,]+),\s*roles?:\s*(?<guard>[^}]+)

# ASP.NET Core controllers and minimal APIs.
csharp:
  keywords: HttpGet HttpPost HttpPut HttpPatch HttpDelete MapGet MapPost MapPut MapPatch MapDelete MapGroup
  marker: \bHttp(Get|Post|Put|Patch|Delete)\b|\.Map(Get|Post|Put|Patch|Delete|Group)\(
  route-annotations: HttpGet HttpPost HttpPut HttpPatch HttpDelete
  path-annotations: Route
  login-annotations: Authorize
  route-values: MapGet MapPost MapPut MapPatch MapDelete
  groups: MapGroup
  conventions: RequireAuthorization AllowAnonymous DisableAntiforgery
  guard-lists: ServiceFilter TypeFilter
  dispatch-methods: OnActionExecuting OnActionExecutionAsync OnAuthorization OnAuthorizationAsync
  globals:
    - keywords: FallbackPolicy SetFallbackPolicy AuthorizeFilter
      pattern: (?s)(?:FallbackPolicy|new AuthorizeFilter).{0,300}?(?<guard>RequireAuthenticatedUser)|(?:new AuthorizeFilter)
    - keywords: MapControllers
      pattern: MapControllers\(\)\s*\.(?<guard>RequireAuthorization)
