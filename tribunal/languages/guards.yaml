# The conventional words of access control. `Term` in `src/analysis/routes/model.rs` documents each key.
#
# A pattern is tested against the lowercase words of a name or of code: `requireAPIKey` is `require api key`.
access-control: >-
  auth|login|logged|signed|admin|staff|super|moderator|perm|role|polic|owner|access|token|jwt|session|user|guard|public|allow|anonym|skip|exempt|csrf|forgery|secur|can\b|protect|member|claim|api key
admin: \b(admins?|administrators?|superuser|super user|superadmin|staff|moderator|mod only|sudo|sysadmin)\b
permission: >-
  \b(perms?|permi(t|tted|ssions?)?|roles?|authori[sz](e|ed|ation|er)|authority|acl|rbac|polic(y|ies)|scopes? required|requires? scopes?|access|can|granted|secured|owner(ship)?|abilit(y|ies)|privileges?|passes test|casbin|manager headers)\b
login: >-
  \b(auth|authc|authn|authed|authenticat\w+|login|logged|signed in|sign in|jwt|bearer|token|api key|apikey|protect(ed)?|(require|ensure|with|verify)[sd]? (\w+ )?(user|session|account)|(session|user) required|current (\w+ )?user|claims|principal|passport|sanctum|identity|^user$)\b
unrelated: >-
  \b(optional|maybe|cors|rate ?limit\w*|throttl\w+|limiter|guest|logged out|not logged|swagger|openapi|initialize|logger|logging|access log|cache|schema|dto|repository|service|audit|content security|captcha|passport session)\b|^(api (bearer|basic|cookie|o ?auth|security|tags|operation|response|ok|unauthorized|forbidden|query|param)|operation|log|tag|security requirement|extend schema|validate$|require (post|get|safe|http))\b
loader: ^(set|find|load|fetch|build|prepare|init|update|store|track|record|show|clear|get)\b( \w+)?$|^(set|find|load|update|show) .*[^e]$
exemption: >-
  \b(allow any|allow anonymous|permit all|anonymous access|public access|login not required|(skip|no|without|disable) (jwt )?auth\w*|auth\w* exempt|unauthenticated|unprotected|(public|optional) true|auth false|is authenticated anonymously)\b|^(is )?(public|anonymous)( route| endpoint| api)?$
skip: \b(skip|except|without middleware|permission classes)\b
csrf: \b(csrf|xsrf|forgery|antiforgery|authenticity)\b
csrf-exemption: \b(csrf exempt|exempt csrf|(skip|ignore|disable|no|without) (csrf|antiforgery|forgery))\b
assertion: >-
  ^(authori[sz]e|authenticate|auth$|protected$|deny access unless|gate (authorize|allows)|policy scope|get (server|auth) session|current user or|verify jwt)|^(require[sd]?|ensure|assert|check|verify|must|enforce|validate|only)\b.*\b(admin\w*|staff|superuser|moderator|perms?|permissions?|roles?|access|auth|authenticat\w+|authori[sz]\w+|login|logged|signed in|owner(ship)?|session|token|api key|jwt|member(ship)?|scopes?|user$)\b
permission-condition: >-
  \b(can|cannot|may|perms?|permissions?|permitted|roles?|authori[sz]ed|allowed to|has access|granted|is owner|owned by|owns|is member|(edit|view|delet|manage|visi)\w*ble|accessible|gate)\b
login-condition: >-
  \b(authenticated|logged|signed in|is anonymous|auth)\b|^(not )?((req|request|ctx|c|g|locals|state) )*(current user|session( user( id)?)?|user)( (is )?(none|nil|null))?$
unauthenticated: \b(401|unauthori[sz]ed|unauthenticated|not authenticated|authentication (error|failed|required|exception))\b
forbidden: \b(403|forbid(den)?|(permission|access) denied|deny access|not authorized|authori[sz]ation (error|exception)|security exception)\b
exit: \b(raise|throw|abort\w*|halt|redirect\w*|404|not found|http404|err|error|errorf|head|bail)\b|\breturn( false| nil| null)?$
identity: >-
  \b((request|req|ctx|c|g|locals|state|session|auth|headers|self|this) (auth )?(user|profile|account|project)|current (\w+ )?(user|account|member|tenant)|user current|(get|auth|request) user id|user id (r|c|ctx)|principal|claims|auth (id|user)|user (id|uuid|pk)|owner id|uid|session (get )?(uid|username)|policy scope|authentication get|get username)\b|[^^]\b(user|owner|auth|actor|me)$
signature: \b(hmac|signature|signed (url|request|id)|construct event|compare digest|secure compare|timing safe|constant time|verify webhook|webhooks? verify|hash equals)\b|^signed$
token: \b(token|jwt|bearer|api key|apikey|basic|oauth|doorkeeper|api|authorize)\b
query: ^(find|fetch|filter|where|select|query|list|search|all|get (all|\w+s))\b
lookup: ^(find|get|fetch|load|filter|where|first|select|query|delete|remove|destroy|update|lookup|read)\b|\bby (id|uuid|pk)\b
lookup-filler: >-
  ^(find|get|fetch|load|filter|where|first|select|query|delete|remove|destroy|update|lookup|read|one|unique|many|all|and|for|with|object|objects|404|self|this|store|storage|repo|repos|repository|service|prisma|session|model|models|params?|request|req|args|form|json|body|current|user|uuid|ctx|context|throw|fail|async|headers?|value|values|string|int|path|url|route|post|data|vars)$
id: \b(id|pk|uuid|slug|code)\b
write: >-
  ^(\w+ )?(create|update|delete|destroy|remove|save|insert|upsert|purge|truncate|drop|wipe|commit|grant|revoke|promote|exec|assign|set (is )?(admin|role))\b|\bmodel view set$|^form view$
delete-all: >-
  \b(objects all delete|query delete|delete many( where)?|(delete|destroy|remove|purge|wipe|clear) all( \w+)?|truncate( table)?( \w+)?|drop all|delete from \w+)$
privilege: ^((set|is|make|grant|add|assign|update) )*(admin|administrator|superuser|super user|staff|moderator|roles?)$
router: (^| )(router|routes|app|server|mux|api|group|grp|fastify|r|g|e|v\d)$
public-endpoint: >-
  \b(log ?(in|out|on)|sign ?(in|up|out)|regist(er|ration)|forgot\w*|(reset|recover|lost) passwords?|passwords? (reset|recovery|hint)|(verify|confirm|resend)( \w+)? (email|account|verification)|verification|activate account|unsubscribe|oauth\d?|oidc|saml|sso|openid|callback|webhook|inbound|health\w*|ping|heartbeat|livez|readyz|(refresh|renew) token|token refresh|authenticate|captcha|csp|contact|magic link|accept invit\w+|prelogin|setup|install|public)\b|^(auth|token|refresh|renew|sessions?( create| new| destroy)?|hooks?|verify|confirm)$
public-read: >-
  \b(status|version|alive|live(ness)?|ready|readiness|metrics|robots|sitemap|favicon|manifest|icons?|logo|docs?|swagger|openapi|about|terms|privacy|pricing|faq|rss|atom|badges?|assets?|static|css|js|well known|home|landing|error|not found|share[ds]?|embed|avatars?)\b|^$
public-prefix: ^(public|auth|oauth\d?|oidc|saml|sso|well known|static|assets|webhooks?|hooks|login|signup|sessions?|passwords?|registrations?)$
self-service: \b(me|my|mine|self|own|profile|current|account|preferences?)\b
destructive: \b(purge|wipe|truncate|drop|nuke|(delete|destroy|remove|clear|reset) (all|everything|database|db|data))\b
