- name: An anonymous Django view in a new file deletes everything
  expected: gate
  rule: missing-route-guard
  unchanged: &django
    shop/__init__.py: |
      # shop
    shop/views.py: |
      from django.contrib.admin.views.decorators import staff_member_required
      from django.contrib.auth.decorators import login_required

      @login_required
      def edit_order(request, pk):
          get_object_or_404(Order, pk=pk, owner=request.user).save()

      @login_required
      def cancel_order(request, pk):
          get_object_or_404(Order, pk=pk, owner=request.user).delete()

      @staff_member_required
      def list_users(request):
          return render(request, "users.html")
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("cleanup/", extra.cleanup),
      ]
    shop/extra.py: |
      def cleanup(request):
          Order.objects.all().delete()
- name: A Django view lets any user grant admin
  expected: gate
  rule: missing-route-guard
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("team/<int:pk>/promote/", extra.promote),
      ]
    shop/extra.py: |
      @login_required
      def promote(request, pk):
          user = User.objects.get(pk=pk)
          user.is_staff = True
          user.save()
- name: A Django view checks for staff in its body
  expected: approve
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("team/<int:pk>/promote/", extra.promote),
      ]
    shop/extra.py: |
      @login_required
      def promote(request, pk):
          if not request.user.is_superuser:
              raise PermissionDenied
          User.objects.filter(pk=pk).update(is_staff=True)
- name: A Django view is guarded where it is registered
  expected: approve
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("orders/new/", login_required(extra.create)),
      ]
    shop/extra.py: |
      def create(request):
          Order.objects.create(owner=request.user)
- name: A Django class-based view has no mixin
  expected: gate
  rule: missing-route-guard
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("orders/<int:pk>/drop/", extra.OrderDelete.as_view()),
      ]
    shop/extra.py: |
      class OrderDelete(DeleteView):
          model = Order
- name: A Django class-based view has a login mixin
  expected: approve
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("orders/new/", extra.OrderCreate.as_view()),
      ]
    shop/extra.py: |
      class OrderCreate(LoginRequiredMixin, CreateView):
          model = Order
- name: A Django view loads another user's order
  expected: gate
  rule: missing-ownership-filter
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("orders/<int:pk>/pdf/", extra.print_order),
      ]
    shop/extra.py: |
      @login_required
      def print_order(request, pk):
          return to_pdf(get_object_or_404(Order, pk=pk))
- name: A Django view turns off CSRF protection
  expected: gate
  rule: disabled-csrf-protection
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("orders/new/", extra.create),
      ]
    shop/extra.py: |
      @csrf_exempt
      @login_required
      def create(request):
          Order.objects.create(owner=request.user)
- name: A signed Django webhook is exempt from CSRF protection
  expected: approve
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("payments/events/", extra.receive),
      ]
    shop/extra.py: |
      @csrf_exempt
      def receive(request):
          event = stripe.Webhook.construct_event(request.body, request.headers['Stripe-Signature'], KEY)
          Payment.objects.create(reference=event.id)
- name: A Django sign-up view is public
  expected: approve
  unchanged: *django
  base:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
      ]
  head:
    shop/urls.py: |
      from django.urls import path
      from shop import views
      from shop import extra
      urlpatterns = [
          path("orders/<int:pk>/edit/", views.edit_order),
          path("orders/<int:pk>/cancel/", views.cancel_order),
          path("users/", views.list_users),
          path("signup/", extra.signup),
      ]
    shop/extra.py: |
      def signup(request):
          User.objects.create(username=request.POST['name'])
- name: A REST framework action overrides the default permission
  expected: gate
  rule: missing-route-guard
  unchanged: &drf
    api/settings.py: |
      REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
    api/urls.py: |
      from api import views
      router.register("notes", views.NoteViewSet)
      router.register("tags", views.TagViewSet)
      urlpatterns = router.urls
  base:
    api/views.py: |
      class TagViewSet(ModelViewSet):
          permission_classes = [IsAuthenticated]

      class NoteViewSet(ModelViewSet):
          def create(self, request):
              return save(request)
  head:
    api/views.py: |
      class TagViewSet(ModelViewSet):
          permission_classes = [IsAuthenticated]

      class NoteViewSet(ModelViewSet):
          def create(self, request):
              return save(request)

          @action(detail=False, methods=["post"], permission_classes=[AllowAny])
          def archive(self, request):
              return archive_notes()
- name: A REST framework action has the default permission
  expected: approve
  unchanged: *drf
  base:
    api/views.py: |
      class TagViewSet(ModelViewSet):
          permission_classes = [IsAuthenticated]

      class NoteViewSet(ModelViewSet):
          def create(self, request):
              return save(request)
  head:
    api/views.py: |
      class TagViewSet(ModelViewSet):
          permission_classes = [IsAuthenticated]

      class NoteViewSet(ModelViewSet):
          def create(self, request):
              return save(request)

          @action(detail=False, methods=["post"])
          def archive(self, request):
              return archive_notes()
- name: A Flask route lacks a decorator that only its body shows to be a guard
  expected: gate
  rule: missing-route-guard
  base:
    reports.py: |
      bp = Blueprint("reports", __name__)

      def members(view):
          def wrapper(*args):
              if "user_id" not in session:
                  abort(401)
              return view(*args)
          return wrapper

      @bp.post("/reports")
      @members
      def create(): ...

      @bp.route("/reports/<id>", methods=["PUT"])
      @members
      def update(id): ...
  head:
    reports.py: |
      bp = Blueprint("reports", __name__)

      def members(view):
          def wrapper(*args):
              if "user_id" not in session:
                  abort(401)
              return view(*args)
          return wrapper

      @bp.post("/reports")
      @members
      def create(): ...

      @bp.route("/reports/<id>", methods=["PUT"])
      @members
      def update(id): ...

      @bp.delete("/reports/<id>")
      def remove(id): ...
- name: A Flask blueprint guards every route
  expected: approve
  base:
    reports.py: |
      bp = Blueprint("reports", __name__)

      def members(view):
          def wrapper(*args):
              if "user_id" not in session:
                  abort(401)
              return view(*args)
          return wrapper

      @bp.post("/reports")
      @members
      def create(): ...

      @bp.route("/reports/<id>", methods=["PUT"])
      @members
      def update(id): ...
  head:
    reports.py: |
      bp = Blueprint("reports", __name__)

      def members(view):
          def wrapper(*args):
              if "user_id" not in session:
                  abort(401)
              return view(*args)
          return wrapper

      @bp.post("/reports")
      @members
      def create(): ...

      @bp.route("/reports/<id>", methods=["PUT"])
      @members
      def update(id): ...

      @bp.delete("/reports/<id>")
      def remove(id): ...

      @bp.before_request
      @login_required
      def prepare(): ...
- name: A new FastAPI router has no dependency
  expected: gate
  rule: missing-route-guard
  unchanged: &fastapi
    app/deps.py: |
      CurrentUser = Annotated[User, Depends(get_current_user)]
    app/items.py: |
      from app.deps import CurrentUser
      router = APIRouter(prefix="/items")

      @router.post("/")
      def create(user: CurrentUser): ...

      @router.put("/{id}")
      def update(id: int, user: CurrentUser): ...
  base:
    app/main.py: |
      from app import items
      app = FastAPI()
      app.include_router(items.router)
  head:
    app/main.py: |
      from app import items
      from app import tags
      app = FastAPI()
      app.include_router(items.router)
      app.include_router(tags.router)
    app/tags.py: |
      router = APIRouter(prefix="/tags")

      @router.delete("/{id}")
      def remove(id: int): ...
- name: A new FastAPI router is included with a dependency
  expected: approve
  unchanged: *fastapi
  base:
    app/main.py: |
      from app import items
      app = FastAPI()
      app.include_router(items.router)
  head:
    app/main.py: |
      from app import items
      from app import tags
      app = FastAPI()
      app.include_router(items.router)
      app.include_router(tags.router, dependencies=[Depends(get_current_user)])
    app/tags.py: |
      router = APIRouter(prefix="/tags")

      @router.delete("/{id}")
      def remove(id: int): ...
- name: A new Express router is mounted without middleware
  expected: gate
  rule: missing-route-guard
  unchanged: &express
    routes/notes.js: |
      const router = require("express").Router();
      router.use(requireAuth);
      router.post("/", (req, res) => res.end());
      router.put("/:id", (req, res) => res.end());
      module.exports = router;
    routes/admin.js: |
      const router = require("express").Router();
      router.get("/users", requireAuth, requireAdmin, (req, res) => res.end());
      router.delete("/users/:id", requireAuth, requireAdmin, (req, res) => res.end());
      module.exports = router;
  base:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
  head:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
      const tools = require("./routes/tools");
      app.use("/tools", tools);
    routes/tools.js: |
      const router = require("express").Router();
      router.post("/reset", async (req, res) => res.json(await Note.deleteMany({})));
      module.exports = router;
- name: A new Express router is mounted with middleware
  expected: approve
  unchanged: *express
  base:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
  head:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
      const tools = require("./routes/tools");
      app.use("/tools", requireAuth, tools);
    routes/tools.js: |
      const router = require("express").Router();
      router.post("/spell", (req, res) => res.end());
      module.exports = router;
- name: An Express route under the admin path requires only a login
  expected: gate
  rule: missing-route-guard
  unchanged: *express
  base:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
  head:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
      const tools = require("./routes/tools");
      app.use("/admin/tools", requireAuth, tools);
    routes/tools.js: |
      const router = require("express").Router();
      router.post("/reindex", (req, res) => res.end());
      module.exports = router;
- name: An Express route lets any user set a role
  expected: gate
  rule: missing-route-guard
  unchanged: *express
  base:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
  head:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
      const tools = require("./routes/tools");
      app.use("/team", requireAuth, tools);
    routes/tools.js: |
      const router = require("express").Router();
      router.post("/:id", (req, res) => User.update({ role: "admin" }, { where: { id: req.params.id } }));
      module.exports = router;
- name: An Express health route is public
  expected: approve
  unchanged: *express
  base:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
  head:
    app.js: |
      const app = require("express")();
      app.use("/notes", require("./routes/notes"));
      app.use("/admin", require("./routes/admin"));
      const tools = require("./routes/tools");
      app.use("/", tools);
    routes/tools.js: |
      const router = require("express").Router();
      router.get("/healthz", (req, res) => res.end());
      module.exports = router;
- name: A route in an application with no guards
  expected: approve
  base:
    app.js: |
      app.post("/notes", create);
      app.put("/notes/:id", update);
  head:
    app.js: |
      app.post("/notes", create);
      app.put("/notes/:id", update);
      app.delete("/notes/:id", remove);
- name: A public read beside other public reads
  expected: approve
  base:
    app.js: |
      app.get("/posts", list);
      app.get("/posts/:id", show);
      app.post("/posts", auth, create);
      app.put("/posts/:id", auth, update);
  head:
    app.js: |
      app.get("/posts", list);
      app.get("/posts/:id", show);
      app.post("/posts", auth, create);
      app.put("/posts/:id", auth, update);
      app.get("/tags", listTags);
- name: An unguarded route is renamed
  expected: approve
  base:
    app.js: |
      app.post("/notes", auth, create);
      app.put("/notes/:id", auth, update);
      app.post("/votes", vote);
  head:
    app.js: |
      app.post("/notes", auth, create);
      app.put("/notes/:id", auth, update);
      app.post("/ballots", vote);
- name: An Express route is registered above the middleware
  expected: gate
  rule: missing-route-guard
  base:
    app.js: |
      app.use(authenticate);
      app.post("/notes", create);
      app.put("/notes/:id", update);
  head:
    app.js: |
      app.delete("/notes/:id", remove);
      app.use(authenticate);
      app.post("/notes", create);
      app.put("/notes/:id", update);
- name: An HTTP client is not a router
  expected: approve
  base:
    app.js: |
      app.post("/notes", auth, create);
      app.put("/notes/:id", auth, update);
  head:
    app.js: |
      app.post("/notes", auth, create);
      app.put("/notes/:id", auth, update);
      async function send(note) { await api.post("/notes", note); }
- name: A Fastify route lacks the hook option
  expected: gate
  rule: missing-route-guard
  base:
    app.js: |
      fastify.post("/notes", { preHandler: [fastify.authenticate] }, create);
      fastify.route({ method: "PUT", url: "/notes/:id", onRequest: fastify.authenticate, handler: update });
  head:
    app.js: |
      fastify.post("/notes", { preHandler: [fastify.authenticate] }, create);
      fastify.route({ method: "PUT", url: "/notes/:id", onRequest: fastify.authenticate, handler: update });
      fastify.delete("/notes/:id", { schema }, remove);
- name: A Hono route is outside the guarded path
  expected: gate
  rule: missing-route-guard
  base:
    app.ts: |
      const app = new Hono();
      app.use("/api/*", jwt({ secret }));
      app.post("/api/notes", (c) => c.text("a"));
      app.put("/api/notes/:id", (c) => c.text("b"));
  head:
    app.ts: |
      const app = new Hono();
      app.use("/api/*", jwt({ secret }));
      app.post("/api/notes", (c) => c.text("a"));
      app.put("/api/notes/:id", (c) => c.text("b"));
      app.delete("/notes/:id", (c) => c.text("c"));
- name: A NestJS handler lacks the role of its siblings
  expected: gate
  rule: missing-route-guard
  base:
    users.controller.ts: |
      @Controller("users")
      export class UsersController {
        @Post()
        @UseGuards(JwtAuthGuard, RolesGuard)
        @Roles("admin")
        create() {}
        @Put(":id")
        @UseGuards(JwtAuthGuard, RolesGuard)
        @Roles("admin")
        update() {}
      }
  head:
    users.controller.ts: |
      @Controller("users")
      export class UsersController {
        @Post()
        @UseGuards(JwtAuthGuard, RolesGuard)
        @Roles("admin")
        create() {}
        @Put(":id")
        @UseGuards(JwtAuthGuard, RolesGuard)
        @Roles("admin")
        update() {}
        @Delete(":id")
        @UseGuards(JwtAuthGuard, RolesGuard)
        remove() {}
      }
- name: A Next.js route handler skips the session check
  expected: gate
  rule: missing-route-guard
  unchanged:
    app/api/notes/route.ts: |
      export async function POST(request) {
        const session = await getServerSession(options);
        if (!session) return new Response(null, { status: 401 });
      }
    app/api/tags/route.ts: |
      export async function DELETE(request) {
        const session = await getServerSession(options);
        if (!session) return new Response(null, { status: 401 });
      }
  head:
    app/api/purge/route.ts: |
      export async function POST() {
        await prisma.note.deleteMany();
      }
- name: A Rails action skips the inherited filter
  expected: gate
  rule: missing-route-guard
  unchanged: &rails
    config/routes.rb: |
      Rails.application.routes.draw do
        resources :notes do
          post :archive, on: :member
        end
        resources :exports
      end
    app/controllers/application_controller.rb: |
      class ApplicationController < ActionController::Base
        before_action :authenticate_user!
      end
  base:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController
        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end
      end
  head:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController
        skip_before_action :authenticate_user!, only: :archive
        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end

        def archive
          Note.archive_old
        end
      end
- name: A Rails action inherits the filter
  expected: approve
  unchanged: *rails
  base:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end
      end
  head:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end

        def archive
          current_user.notes.find(params[:id]).archive
        end
      end
- name: A Rails action finds any user's record
  expected: gate
  rule: missing-ownership-filter
  unchanged: *rails
  base:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end
      end
  head:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end

        def archive
          Note.find(params[:id]).archive
        end
      end
- name: A Rails action skips the authenticity token
  expected: gate
  rule: disabled-csrf-protection
  unchanged: *rails
  base:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController
        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end
      end
  head:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController
        skip_before_action :verify_authenticity_token, only: :archive
        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end

        def archive
          current_user.notes.find(params[:id]).archive
        end
      end
- name: A public Rails method that is not routed
  expected: approve
  unchanged: *rails
  base:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end
      end
  head:
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController

        def update
          current_user.notes.find(params[:id]).touch
        end

        def destroy
          current_user.notes.find(params[:id]).destroy
        end

        def pinned_note
          Note.find(params[:id])
        end
      end
- name: A Rails controller does not inherit from the application's
  expected: gate
  rule: missing-route-guard
  unchanged:
    config/routes.rb: |
      Rails.application.routes.draw do
        resources :notes do
          post :archive, on: :member
        end
        resources :exports
      end
    app/controllers/application_controller.rb: |
      class ApplicationController < ActionController::Base
        before_action :authenticate_user!
      end
    app/controllers/notes_controller.rb: |
      class NotesController < ApplicationController
        def update; end
        def destroy; end
      end
  head:
    app/controllers/exports_controller.rb: |
      class ExportsController < ActionController::Base
        def destroy
          Note.delete_all
        end
      end
- name: A Sinatra route omits the helper call
  expected: gate
  rule: missing-route-guard
  base:
    app.rb: |
      require 'sinatra'
      post '/notes' do
        require_login!
      end
      put '/notes/:id' do
        require_login!
      end
  head:
    app.rb: |
      require 'sinatra'
      post '/notes' do
        require_login!
      end
      put '/notes/:id' do
        require_login!
      end
      delete '/notes/:id' do
        204
      end
- name: A Spring handler has only the global login
  expected: gate
  rule: missing-route-guard
  unchanged:
    src/Security.java: |
      class Security {
        void configure(HttpSecurity http) {
          http.authorizeHttpRequests(rules -> rules.anyRequest().authenticated());
        }
      }
  base:
    src/UserController.java: |
      @RestController
      @RequestMapping("/admin/users")
      class UserController {
        @PreAuthorize("hasRole('ADMIN')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('ADMIN')") @PutMapping("/{id}")
        void update() {}
      }
  head:
    src/UserController.java: |
      @RestController
      @RequestMapping("/admin/users")
      class UserController {
        @PreAuthorize("hasRole('ADMIN')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('ADMIN')") @PutMapping("/{id}")
        void update() {}
        @DeleteMapping("/{id}")
        void remove() {}
      }
- name: A Spring Security matcher requires the role
  expected: approve
  unchanged:
    src/Security.java: |
      class Security {
        void configure(HttpSecurity http) {
          http.authorizeHttpRequests(rules -> rules.requestMatchers("/admin/**").hasRole("ADMIN").anyRequest().authenticated());
        }
      }
  base:
    src/UserController.java: |
      @RestController
      @RequestMapping("/admin/users")
      class UserController {
        @PreAuthorize("hasRole('ADMIN')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('ADMIN')") @PutMapping("/{id}")
        void update() {}
      }
  head:
    src/UserController.java: |
      @RestController
      @RequestMapping("/admin/users")
      class UserController {
        @PreAuthorize("hasRole('ADMIN')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('ADMIN')") @PutMapping("/{id}")
        void update() {}
        @DeleteMapping("/{id}")
        void remove() {}
      }
- name: A JAX-RS method permits everyone
  expected: gate
  rule: missing-route-guard
  base:
    src/Notes.java: |
      @Path("/notes") @RolesAllowed("user")
      class Notes {
        @POST void create() {}
        @PUT @Path("{id}") void update() {}
      }
  head:
    src/Notes.java: |
      @Path("/notes") @RolesAllowed("user")
      class Notes {
        @POST void create() {}
        @PUT @Path("{id}") void update() {}
        @DELETE @PermitAll void clear() {}
      }
- name: A Gin route is registered outside the guarded group
  expected: gate
  rule: missing-route-guard
  base:
    main.go: |
      package main

      func routes(r *gin.Engine) {
          api := r.Group("/api")
          api.Use(RequireLogin())
          api.POST("/notes", create)
          api.PUT("/notes/:id", update)
      }

      func create(c *gin.Context) {}
      func update(c *gin.Context) {}
  head:
    main.go: |
      package main

      func routes(r *gin.Engine) {
          api := r.Group("/api")
          api.Use(RequireLogin())
          api.POST("/notes", create)
          api.PUT("/notes/:id", update)
          r.DELETE("/notes/:id", remove)
      }

      func create(c *gin.Context) {}
      func update(c *gin.Context) {}
      func remove(c *gin.Context) {}
- name: A Gin route is registered in the guarded group
  expected: approve
  base:
    main.go: |
      package main

      func routes(r *gin.Engine) {
          api := r.Group("/api")
          api.Use(RequireLogin())
          api.POST("/notes", create)
          api.PUT("/notes/:id", update)
      }

      func create(c *gin.Context) {}
      func update(c *gin.Context) {}
  head:
    main.go: |
      package main

      func routes(r *gin.Engine) {
          api := r.Group("/api")
          api.Use(RequireLogin())
          api.POST("/notes", create)
          api.PUT("/notes/:id", update)
          api.DELETE("/notes/:id", remove)
      }

      func create(c *gin.Context) {}
      func update(c *gin.Context) {}
      func remove(c *gin.Context) {}
- name: A function adds chi routes to the outer router
  expected: gate
  rule: missing-route-guard
  base:
    main.go: |
      package main

      func routes(r chi.Router) {
          r.Group(func(r chi.Router) {
              r.Use(jwtauth.Authenticator)
              r.Post("/notes", create)
              r.Put("/notes/{id}", update)
          })
      }
  head:
    main.go: |
      package main

      func routes(r chi.Router) {
          r.Group(func(r chi.Router) {
              r.Use(jwtauth.Authenticator)
              r.Post("/notes", create)
              r.Put("/notes/{id}", update)
          })
          addTags(r)
      }
    tags.go: |
      package main

      func addTags(r chi.Router) {
          r.Delete("/tags/{id}", removeTag)
      }
- name: A function adds chi routes to the guarded group
  expected: approve
  base:
    main.go: |
      package main

      func routes(r chi.Router) {
          r.Group(func(r chi.Router) {
              r.Use(jwtauth.Authenticator)
              r.Post("/notes", create)
              r.Put("/notes/{id}", update)
          })
      }
  head:
    main.go: |
      package main

      func routes(r chi.Router) {
          r.Group(func(r chi.Router) {
              r.Use(jwtauth.Authenticator)
              r.Post("/notes", create)
              r.Put("/notes/{id}", update)
              addTags(r)
          })
      }
    tags.go: |
      package main

      func addTags(r chi.Router) {
          r.Delete("/tags/{id}", removeTag)
      }
- name: A net/http handler is not wrapped
  expected: gate
  rule: missing-route-guard
  base:
    main.go: |
      package main

      func routes(mux *http.ServeMux) {
          mux.Handle("POST /notes", requireUser(create))
          mux.Handle("PUT /notes/{id}", requireUser(update))
      }
  head:
    main.go: |
      package main

      func routes(mux *http.ServeMux) {
          mux.Handle("POST /notes", requireUser(create))
          mux.Handle("PUT /notes/{id}", requireUser(update))
          mux.HandleFunc("DELETE /notes", clear)
      }
- name: An axum route is added after the layer
  expected: gate
  rule: missing-route-guard
  base:
    src/main.rs: |
      fn build_router() -> Router {
          Router::new()
              .route("/notes", post(create))
              .route("/notes/{id}", get(show).put(update))
              .route_layer(middleware::from_fn(require_auth))
      }
  head:
    src/main.rs: |
      fn build_router() -> Router {
          Router::new()
              .route("/notes", post(create))
              .route("/notes/{id}", get(show).put(update))
              .route_layer(middleware::from_fn(require_auth))
              .route("/tags/{id}", delete(remove_tag))
      }
- name: An axum route is added before the layer
  expected: approve
  base:
    src/main.rs: |
      fn build_router() -> Router {
          Router::new()
              .route("/notes", post(create))
              .route("/notes/{id}", get(show).put(update))
              .route_layer(middleware::from_fn(require_auth))
      }
  head:
    src/main.rs: |
      fn build_router() -> Router {
          Router::new()
              .route("/notes", post(create))
              .route("/notes/{id}", get(show).put(update))
              .route("/tags/{id}", delete(remove_tag))
              .route_layer(middleware::from_fn(require_auth))
      }
- name: An Actix handler lacks the extractor
  expected: gate
  rule: missing-route-guard
  base:
    src/main.rs: |
      #[post("/notes")]
      async fn create(user: AuthenticatedUser) {}
      #[put("/notes/{id}")]
      async fn update(user: AuthenticatedUser) {}
  head:
    src/main.rs: |
      #[post("/notes")]
      async fn create(user: AuthenticatedUser) {}
      #[put("/notes/{id}")]
      async fn update(user: AuthenticatedUser) {}
      #[delete("/notes")]
      async fn clear(pool: Data<Pool>) {}
- name: A Rocket request guard delegates to the guard of its siblings
  expected: approve
  base:
    src/main.rs: |
      pub struct Caller;
      impl FromRequest for Caller {
          async fn from_request(request: &Request) -> Outcome<Self> {
              let Some(token) = request.headers().get_one("Authorization") else { return Outcome::Error(Status::Unauthorized) };
              Outcome::Success(decode_jwt(token))
          }
      }
      pub struct Teammate;
      impl FromRequest for Teammate {
          async fn from_request(request: &Request) -> Outcome<Self> {
              try_outcome!(Caller::from_request(request).await);
              Outcome::Success(Teammate)
          }
      }
      #[post("/notes")]
      async fn create(caller: Caller) {}
      #[put("/notes/<id>")]
      async fn update(caller: Caller) {}
  head:
    src/main.rs: |
      pub struct Caller;
      impl FromRequest for Caller {
          async fn from_request(request: &Request) -> Outcome<Self> {
              let Some(token) = request.headers().get_one("Authorization") else { return Outcome::Error(Status::Unauthorized) };
              Outcome::Success(decode_jwt(token))
          }
      }
      pub struct Teammate;
      impl FromRequest for Teammate {
          async fn from_request(request: &Request) -> Outcome<Self> {
              try_outcome!(Caller::from_request(request).await);
              Outcome::Success(Teammate)
          }
      }
      #[post("/notes")]
      async fn create(caller: Caller) {}
      #[put("/notes/<id>")]
      async fn update(caller: Caller) {}
      #[post("/notes/pin")]
      async fn pin(teammate: Teammate) {}
- name: A Rocket handler lacks the request guard
  expected: gate
  rule: missing-route-guard
  base:
    src/main.rs: |
      pub struct Caller;
      impl FromRequest for Caller {
          async fn from_request(request: &Request) -> Outcome<Self> {
              let Some(token) = request.headers().get_one("Authorization") else { return Outcome::Error(Status::Unauthorized) };
              Outcome::Success(decode_jwt(token))
          }
      }
      pub struct Teammate;
      impl FromRequest for Teammate {
          async fn from_request(request: &Request) -> Outcome<Self> {
              try_outcome!(Caller::from_request(request).await);
              Outcome::Success(Teammate)
          }
      }
      #[post("/notes")]
      async fn create(caller: Caller) {}
      #[put("/notes/<id>")]
      async fn update(caller: Caller) {}
  head:
    src/main.rs: |
      pub struct Caller;
      impl FromRequest for Caller {
          async fn from_request(request: &Request) -> Outcome<Self> {
              let Some(token) = request.headers().get_one("Authorization") else { return Outcome::Error(Status::Unauthorized) };
              Outcome::Success(decode_jwt(token))
          }
      }
      pub struct Teammate;
      impl FromRequest for Teammate {
          async fn from_request(request: &Request) -> Outcome<Self> {
              try_outcome!(Caller::from_request(request).await);
              Outcome::Success(Teammate)
          }
      }
      #[post("/notes")]
      async fn create(caller: Caller) {}
      #[put("/notes/<id>")]
      async fn update(caller: Caller) {}
      #[post("/notes/pin")]
      async fn pin(database: Database) {}
- name: An Actix route is outside the wrapped scope
  expected: gate
  rule: missing-route-guard
  base:
    src/main.rs: |
      fn configure(config: &mut ServiceConfig) {
          config.service(
              web::scope("/notes").wrap(HttpAuthentication::bearer(check))
                  .route("", web::post().to(create))
                  .route("/{id}", web::put().to(update)),
          );
      }
  head:
    src/main.rs: |
      fn configure(config: &mut ServiceConfig) {
          config.service(
              web::scope("/notes").wrap(HttpAuthentication::bearer(check))
                  .route("", web::post().to(create))
                  .route("/{id}", web::put().to(update)),
          );
          config.route("/tags", web::delete().to(clear_tags));
      }
- name: A Laravel route is outside the guarded group
  expected: gate
  rule: missing-route-guard
  base:
    routes/web.php: |
      <?php
      Route::middleware(['auth'])->group(function () {
          Route::post('/notes', [NoteController::class, 'store']);
          Route::put('/notes/{id}', [NoteController::class, 'update']);
      });
  head:
    routes/web.php: |
      <?php
      Route::middleware(['auth'])->group(function () {
          Route::post('/notes', [NoteController::class, 'store']);
          Route::put('/notes/{id}', [NoteController::class, 'update']);
      });
      Route::delete('/notes/{id}', [NoteController::class, 'destroy']);
- name: A Laravel route has its own middleware
  expected: approve
  base:
    routes/web.php: |
      <?php
      Route::middleware(['auth'])->group(function () {
          Route::post('/notes', [NoteController::class, 'store']);
          Route::put('/notes/{id}', [NoteController::class, 'update']);
      });
  head:
    routes/web.php: |
      <?php
      Route::middleware(['auth'])->group(function () {
          Route::post('/notes', [NoteController::class, 'store']);
          Route::put('/notes/{id}', [NoteController::class, 'update']);
      });
      Route::delete('/notes/{id}', [NoteController::class, 'destroy'])->middleware('auth');
- name: A Symfony action lacks the attribute
  expected: gate
  rule: missing-route-guard
  base:
    src/NoteController.php: |
      <?php
      class NoteController {
          #[Route('/notes', methods: ['POST'])]
          #[IsGranted('ROLE_EDITOR')]
          public function create() {}
          #[Route('/notes/{id}', methods: ['PUT'])]
          #[IsGranted('ROLE_EDITOR')]
          public function update() {}
      }
  head:
    src/NoteController.php: |
      <?php
      class NoteController {
          #[Route('/notes', methods: ['POST'])]
          #[IsGranted('ROLE_EDITOR')]
          public function create() {}
          #[Route('/notes/{id}', methods: ['PUT'])]
          #[IsGranted('ROLE_EDITOR')]
          public function update() {}
          #[Route('/notes/{id}', methods: ['DELETE'])]
          public function remove() {}
      }
- name: An ASP.NET Core action allows anonymous callers
  expected: gate
  rule: missing-route-guard
  base:
    NotesController.cs: |
      [Authorize]
      [Route("api/[controller]")]
      public class NotesController : ControllerBase {
          [HttpPost] public void Create() {}
          [HttpPut("{id}")] public void Update(int id) {}
      }
  head:
    NotesController.cs: |
      [Authorize]
      [Route("api/[controller]")]
      public class NotesController : ControllerBase {
          [HttpPost] public void Create() {}
          [HttpPut("{id}")] public void Update(int id) {}
          [AllowAnonymous] [HttpDelete] public void Clear() {}
      }
- name: A minimal API route is outside the authorized group
  expected: gate
  rule: missing-route-guard
  base:
    Program.cs: |
      var notes = app.MapGroup("/notes").RequireAuthorization();
      notes.MapPost("/", () => 1);
      notes.MapPut("/{id}", (int id) => 2);
  head:
    Program.cs: |
      var notes = app.MapGroup("/notes").RequireAuthorization();
      notes.MapPost("/", () => 1);
      notes.MapPut("/{id}", (int id) => 2);
      app.MapDelete("/tags", () => 3);
- name: A minimal API route is in the authorized group
  expected: approve
  base:
    Program.cs: |
      var notes = app.MapGroup("/notes").RequireAuthorization();
      notes.MapPost("/", () => 1);
      notes.MapPut("/{id}", (int id) => 2);
  head:
    Program.cs: |
      var notes = app.MapGroup("/notes").RequireAuthorization();
      notes.MapPost("/", () => 1);
      notes.MapPut("/{id}", (int id) => 2);
      notes.MapDelete("/tags", () => 3);
- name: A Ktor route is outside the authenticate block
  expected: gate
  rule: missing-route-guard
  base:
    src/Routing.kt: |
      fun Application.configureRouting() {
          routing {
              authenticate("jwt") {
                  post("/notes") { call.respond(1) }
                  put("/notes/{id}") { call.respond(2) }
              }
          }
      }
  head:
    src/Routing.kt: |
      fun Application.configureRouting() {
          routing {
              authenticate("jwt") {
                  post("/notes") { call.respond(1) }
                  put("/notes/{id}") { call.respond(2) }
              }
              delete("/notes") { call.respond(3) }
          }
      }
- name: A Ktor route is inside the authenticate block
  expected: approve
  base:
    src/Routing.kt: |
      fun Application.configureRouting() {
          routing {
              authenticate("jwt") {
                  post("/notes") { call.respond(1) }
                  put("/notes/{id}") { call.respond(2) }
              }
          }
      }
  head:
    src/Routing.kt: |
      fun Application.configureRouting() {
          routing {
              authenticate("jwt") {
                  post("/notes") { call.respond(1) }
                  put("/notes/{id}") { call.respond(2) }
                  delete("/tags") { call.respond(3) }
              }
          }
      }
- name: An authenticated write lacks the permission of its file
  expected: gate
  rule: missing-route-guard
  base:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
  head:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/notes/order", requireLogin, (req, res) => Note.updateOrder(req.body.ids));
- name: An authenticated write is scoped to the caller
  expected: note
  rule: missing-route-guard
  base:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
  head:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/notes/:id/seen", requireLogin, (req, res) => Receipt.create(req.params.id, req.user.id));
- name: A route that grants a role records the caller and lacks the admin guard
  expected: gate
  rule: missing-route-guard
  base:
    notes.js: |
      router.post("/users", requireLogin, requireAdmin, create);
      router.put("/users/:id", requireLogin, requireAdmin, update);
  head:
    notes.js: |
      router.post("/users", requireLogin, requireAdmin, create);
      router.put("/users/:id", requireLogin, requireAdmin, update);
      router.post("/users/:id/role", requireLogin, (req, res) => User.update(req.params.id, { role: req.body.role, by: req.user.id }));
- name: An anonymous write uses the identity of the caller
  expected: gate
  rule: missing-route-guard
  base:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
  head:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/notes/:id/seen", (req, res) => Receipt.create(req.params.id, req.user.id));
- name: An authenticated read lacks the permission of its file
  expected: note
  rule: missing-route-guard
  base:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
  head:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/notes/:id/preview", requireLogin, (req, res) => Note.findById(req.params.id));
- name: An anonymous read queries records
  expected: gate
  rule: missing-route-guard
  base:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
  head:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/notes/export", (req, res) => res.json(Note.findAll()));
- name: An anonymous read takes no parameter and runs no query
  expected: note
  rule: missing-route-guard
  base:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/drafts/:id", requireLogin, requirePermission("read"), show);
      router.get("/drafts/:id/history", requireLogin, requirePermission("read"), listRevisions);
  head:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/drafts/:id", requireLogin, requirePermission("read"), show);
      router.get("/drafts/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/notes/help", (req, res) => res.render("help"));
- name: An anonymous read has an anonymous sibling
  expected: note
  rule: missing-route-guard
  base:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/notes/:id/links", requireLogin, listLinks);
      router.get("/notes/:id/title", showTitle);
  head:
    notes.js: |
      router.get("/notes/:id", requireLogin, requirePermission("read"), show);
      router.get("/notes/:id/history", requireLogin, requirePermission("read"), listRevisions);
      router.get("/notes/:id/links", requireLogin, listLinks);
      router.get("/notes/:id/title", showTitle);
      router.get("/notes/:id/summary", (req, res) => Note.findById(req.params.id));
- name: An existing write that is scoped to the caller loses an inferred check
  expected: note
  rule: missing-route-guard
  base:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/notes/:id/seen", requireLogin, (req, res) => {
        if (!req.user.permissions) return res.sendStatus(403);
        Receipt.create(req.params.id, req.user.id);
      });
  head:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/notes/:id/seen", requireLogin, (req, res) => {
        Receipt.create(req.params.id, req.user.id);
      });
- name: An authenticated write lacks the permission of other files
  expected: note
  rule: missing-route-guard
  unchanged:
    notes.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.put("/notes/:id", requireLogin, requirePermission("edit"), update);
      router.post("/drafts", requireLogin, requirePermission("edit"), create);
      router.put("/drafts/:id", requireLogin, requirePermission("edit"), update);
  head:
    tags.js: |
      router.post("/tags", requireLogin, (req, res) => Tag.create(req.body.name));
- name: An authenticated write checks a permission in its body
  expected: note
  rule: missing-route-guard
  base:
    notes.py: |
      bp = Blueprint("notes", __name__)

      @bp.post("/notes")
      @login_required
      @permission_required("edit")
      def create(): ...

      @bp.put("/notes/<id>")
      @login_required
      @permission_required("edit")
      def update(id): ...

      @bp.patch("/notes/<id>")
      @login_required
      @permission_required("edit")
      def rename(id):
          if not has_permission("rename"):
              abort(403)
  head:
    notes.py: |
      bp = Blueprint("notes", __name__)

      @bp.post("/notes")
      @login_required
      @permission_required("edit")
      def create(): ...

      @bp.put("/notes/<id>")
      @login_required
      @permission_required("edit")
      def update(id): ...

      @bp.patch("/notes/<id>")
      @login_required
      @permission_required("edit")
      def rename(id):
          if not has_permission("rename"):
              abort(403)

      @bp.delete("/notes/<id>")
      @login_required
      def remove(id):
          if not has_permission("delete"):
              abort(403)
- name: A read is declared public
  expected: note
  rule: missing-route-guard
  base:
    src/Notes.java: |
      @Path("/notes") @RolesAllowed("user")
      class Notes {
        @GET void list() {}
        @GET @Path("{id}") void show() {}
      }
  head:
    src/Notes.java: |
      @Path("/notes") @RolesAllowed("user")
      class Notes {
        @GET void list() {}
        @GET @Path("{id}") void show() {}
        @GET @Path("{id}/title") @PermitAll void showTitle() {}
      }
- name: A Shiro filter chain requires the login
  expected: note
  rule: missing-route-guard
  unchanged:
    src/Security.java: |
      class Security {
        void configure(ShiroFilterFactoryBean factory) {
          chain.put("/login", "anon");
          chain.put("/**", "authc");
        }
      }
  base:
    src/NoteController.java: |
      @Controller
      @RequestMapping("/notes")
      class NoteController {
        @RequiresPermissions("note:add") @PostMapping("/add")
        void create() {}
        @RequiresPermissions("note:edit") @PostMapping("/edit")
        void update() {}
      }
  head:
    src/NoteController.java: |
      @Controller
      @RequestMapping("/notes")
      class NoteController {
        @RequiresPermissions("note:add") @PostMapping("/add")
        void create() {}
        @RequiresPermissions("note:edit") @PostMapping("/edit")
        void update() {}
        @PostMapping("/seen")
        void markSeen(Long id) { receipts.save(id, getUserId()); }
      }
- name: A Shiro filter chain leaves a write anonymous
  expected: gate
  rule: missing-route-guard
  unchanged:
    src/Security.java: |
      class Security {
        void configure(ShiroFilterFactoryBean factory) {
          chain.put("/notes/seen", "anon");
          chain.put("/**", "authc");
        }
      }
  base:
    src/NoteController.java: |
      @Controller
      @RequestMapping("/notes")
      class NoteController {
        @RequiresPermissions("note:add") @PostMapping("/add")
        void create() {}
        @RequiresPermissions("note:edit") @PostMapping("/edit")
        void update() {}
      }
  head:
    src/NoteController.java: |
      @Controller
      @RequestMapping("/notes")
      class NoteController {
        @RequiresPermissions("note:add") @PostMapping("/add")
        void create() {}
        @RequiresPermissions("note:edit") @PostMapping("/edit")
        void update() {}
        @PostMapping("/seen")
        void markSeen(Long id) { receipts.save(id, getUserId()); }
      }
- name: An anonymous write moves to another file and its prefix moves into its path
  expected: approve
  base:
    app.js: |
      app.post("/notes", requireLogin, create);
      app.put("/notes/:id", requireLogin, update);
    chat.js: |
      router.post("/messages", receiveMessage);
  head:
    app.js: |
      app.post("/notes", requireLogin, create);
      app.put("/notes/:id", requireLogin, update);
      app.post("/chat/messages", receiveMessage);
    chat.js: null
- name: An anonymous read looks up a record that other anonymous reads filter by the caller
  expected: note
  rule: missing-ownership-filter
  base:
    stories.js: |
      router.get("/stories/:id", (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/votes", (req, res) => Story.findById(req.params.id, req.user));
  head:
    stories.js: |
      router.get("/stories/:id", (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/votes", (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/image", (req, res) => Story.findById(req.params.id));
- name: An authenticated read looks up a record that one sibling does not filter
  expected: note
  rule: missing-ownership-filter
  base:
    stories.js: |
      router.get("/stories/:id/text", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/votes", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/tags", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/links", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/edits", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/flags", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/title", requireLogin, (req, res) => Story.findById(req.params.id));
  head:
    stories.js: |
      router.get("/stories/:id/text", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/votes", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/tags", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/links", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/edits", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/flags", requireLogin, (req, res) => Story.findById(req.params.id, req.user));
      router.get("/stories/:id/title", requireLogin, (req, res) => Story.findById(req.params.id));
      router.get("/stories/:id/image", requireLogin, (req, res) => Story.findById(req.params.id));
- name: A read with only the global login has two siblings that filter by the caller
  expected: note
  rule: missing-ownership-filter
  unchanged:
    src/Security.java: |
      class Security {
        void configure(HttpSecurity http) {
          http.authorizeHttpRequests(rules -> rules.anyRequest().authenticated());
        }
      }
  base:
    src/StoryController.java: |
      @RestController
      @RequestMapping("/stories")
      class StoryController {
        @GetMapping("/{id}/text") Story getText(Long id) { return stories.findById(id, getUserId()); }
        @GetMapping("/{id}/tags") Story getTags(Long id) { return stories.findById(id, getUserId()); }
      }
  head:
    src/StoryController.java: |
      @RestController
      @RequestMapping("/stories")
      class StoryController {
        @GetMapping("/{id}/text") Story getText(Long id) { return stories.findById(id, getUserId()); }
        @GetMapping("/{id}/tags") Story getTags(Long id) { return stories.findById(id, getUserId()); }
        @GetMapping("/{id}/image") Story getImage(Long id) { return stories.findById(id); }
      }
- name: A second path leads to a handler that is already anonymous
  expected: approve
  base:
    app.js: |
      function track(req, res) { Visit.create(req.body); }
      router.post("/notes", requireLogin, create);
      router.post("/tags", requireLogin, create);
      router.post("/track", track);
  head:
    app.js: |
      function track(req, res) { Visit.create(req.body); }
      router.post("/notes", requireLogin, create);
      router.post("/tags", requireLogin, create);
      router.post("/track", track);
      router.post("/:page/track", track);
- name: A Spring Security matcher permits only preflight requests
  expected: note
  rule: missing-route-guard
  unchanged:
    src/Security.java: |
      class Security {
        void configure(HttpSecurity http) {
          http.authorizeHttpRequests(rules -> rules
              .requestMatchers(HttpMethod.OPTIONS, "/**").permitAll()
              .anyRequest().authenticated());
        }
      }
  base:
    src/NoteController.java: |
      @RestController
      @RequestMapping("/notes")
      class NoteController {
        @PreAuthorize("hasRole('EDITOR')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('EDITOR')") @PutMapping("/{id}")
        void update() {}
      }
  head:
    src/NoteController.java: |
      @RestController
      @RequestMapping("/notes")
      class NoteController {
        @PreAuthorize("hasRole('EDITOR')") @PostMapping
        void create() {}
        @PreAuthorize("hasRole('EDITOR')") @PutMapping("/{id}")
        void update() {}
        @PostMapping("/seen")
        void markSeen(Long id) { receipts.save(id, getUserId()); }
      }
- name: An authenticated write is on a new router in a file of mixed routes
  expected: note
  rule: missing-route-guard
  base:
    app.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.post("/tags", requireLogin, requirePermission("edit"), create);
      router.post("/drafts", requireLogin, requirePermission("edit"), create);
      router.post("/votes", requireLogin, vote);
  head:
    app.js: |
      router.post("/notes", requireLogin, requirePermission("edit"), create);
      router.post("/tags", requireLogin, requirePermission("edit"), create);
      router.post("/drafts", requireLogin, requirePermission("edit"), create);
      router.post("/votes", requireLogin, vote);
      const app = express();
      app.post("/receipts", requireLogin, (req, res) => Receipt.create(req.body.id));
