summary: An authorization check is removed from a route or function.
persona: security
category: security
severity: CRITICAL
confidence: 0.8
cwe: CWE-862
may-be-intended: true
explanation: >
  The change removes a decorator, annotation, middleware, filter or call that checks the caller, and keeps the code that
  it protected. This needs human review, because the route may be intended to become public. It is not reported when the
  check is replaced, is moved to a class, router or helper, or is deleted with its route. In a rewritten function it is
  a note.
fix: Restore the check, or explain in the pull request why the code no longer needs it.
removed:
  message: "{place} no longer checks its caller with {name}."
  names: >
    *loginrequired *loginrequiredmixin *authrequired *adminrequired *staffmemberrequired *permissionrequired
    *permissionsrequired *permissionrequiredmixin *rolerequired *rolesrequired *jwtrequired *tokenrequired
    user_passes_test UserPassesTestMixin IsAuthenticated IsAdminUser check_object_permissions
    requireauth* requiresauth* requirelogin* requireadmin* requirerole* requirepermission* requiresroles*
    requirespermission* require_user requireUser ensureauth* ensureloggedin* ensureadmin* checkpermission* *authmiddleware
    PreAuthorize PostAuthorize Secured RolesAllowed authenticate_user authenticate_admin
    AuthorizeAsync RequireClaim AuthorizeFilter AuthorizeFolder AuthorizePage UseAuthorization
    load_and_authorize_resource authorize_resource verify_authorized
    IsGranted denyAccessUnlessGranted authorizeResource $this|Gate.authorize auth_redirect
  marks: >
    auth Auth authenticate* authorize* authorise* protect isadmin* isauth* isloggedin* adminonly* verifytoken* verifyjwt*
    checkauth* checkjwt* *authguard *rolesguard *adminguard Roles get_current_* current_active_user
    hasRole hasAnyRole hasAuthority BasicAuth auth:* can:*
  conditions: >
    IsInRole HasClaim isadmin* isstaff* issuperuser* isowner* isauthenticated* isauthorized* hasperm* hasrole* hasaccess* canview* canedit*
    canupdate* candelete* cancreate* canaccess* canmanage* canread* canwrite* can admin owner_id ownerId OwnerID
    isGranted cannot denies allows current_user_can user_can *loggedin
examples:
  fires:
    - base:
        views.py: |
          @app.post("/refund")
          @login_required
          def refund():
              return pay_back(request.form["order"])
      head:
        views.py: |
          @app.post("/refund")
          def refund():
              return pay_back(request.form["order"])
      lines: [2]
    - base:
        routes.js: |
          router.get("/users", auth, list);
          router.delete("/users/:id", auth, isAdmin, remove);
      head:
        routes.js: |
          router.get("/users", auth, list);
          router.delete("/users/:id", auth, remove);
      lines: [2]
    - base:
        Users.java: |
          class Users {
            @PreAuthorize("hasRole('ADMIN')")
            @DeleteMapping("/users/{id}")
            void remove(long id) { users.deleteById(id); }
          }
      head:
        Users.java: |
          class Users {
            @DeleteMapping("/users/{id}")
            void remove(long id) { users.deleteById(id); }
          }
    - base:
        users.go: |
          package users

          func remove(w http.ResponseWriter, r *http.Request) {
              if !current(r).IsAdmin {
                  http.Error(w, "no", http.StatusForbidden)
                  return
              }
              drop(r)
          }
      head:
        users.go: |
          package users

          func remove(w http.ResponseWriter, r *http.Request) {
              drop(r)
          }
    - base:
        users_controller.rb: |
          class UsersController
            before_action :authenticate_user!
            def index; end
          end
      head:
        users_controller.rb: |
          class UsersController
            def index; end
          end
    - base:
        users.rs: |
          async fn remove(user: User, id: u32) -> Result<()> {
              require_admin(&user)?;
              drop_user(id).await
          }
      head:
        users.rs: |
          async fn remove(user: User, id: u32) -> Result<()> {
              drop_user(id).await
          }
    - note: a guard on an unrelated class
      base: { a.py: "@login_required\ndef pay(request):\n    pass\n", b.py: "class Other(View):\n    pass\n" }
      head: { a.py: "def pay(request):\n    pass\n", b.py: "class Other(LoginRequiredMixin, View):\n    pass\n" }
    - note: a guard in a new file that protects only that file
      base: { admin.js: "router.delete('/users/:id', requireAdmin, remove);\n" }
      head:
        admin.js: "router.delete('/users/:id', remove);\n"
        billing.js: "router.use(requireAuth);\nrouter.get('/bills', list);\n"
  silent:
    - note: The check moves to the router.
      base:
        routes.js: |
          router.get("/users", requireAuth, list);
      head:
        routes.js: |
          router.use(requireAuth);
          router.get("/users", list);
    - note: One check is replaced, and one is deleted with its route.
      base:
        views.py: |
          from auth import login_required

          @login_required
          def refund():
              return pay_back()

          @login_required
          def export():
              return rows()
      head:
        views.py: |
          from auth import permission_required

          @permission_required("orders.refund")
          def refund():
              return pay_back()
    - note: The check moves into a helper.
      base:
        views.py: |
          def refund(request):
              if not request.user.is_staff:
                  return HttpResponseForbidden()
              return pay_back()
      head:
        views.py: |
          def refund(request):
              staff_only(request)
              return pay_back()
        access.py: |
          def staff_only(request):
              if not request.user.is_staff:
                  raise PermissionDenied
    - note: an alias for the same check
      base: { api.py: "@app.get('/me')\ndef me(user: User = Depends(get_current_user)):\n    return user\n" }
      head: { api.py: "@app.get('/me')\ndef me(user: CurrentUser):\n    return user\n" }
    - note: it moves to a parent class
      base:
        users.rb: "class Users < Admin\n  before_action :authenticate_user!\nend\n"
        admin.rb: "class Admin\nend\n"
      head:
        users.rb: "class Users < Admin\nend\n"
        admin.rb: "class Admin\n  before_action :authenticate_user!\nend\n"
