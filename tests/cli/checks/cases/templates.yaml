- name: Flask passes input to a raw tag
  expected: block
  rule: cross-site-scripting
  location: app.py:8
  unchanged:
    templates/shop/search.html: |
      <h1>{{ title }}</h1>
      <p>{{ term|trim|safe }}</p>
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
- name: a new raw tag gets the input of an old view
  expected: block
  rule: cross-site-scripting
  location: templates/shop/search.html:2
  unchanged:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
  base:
    templates/shop/search.html: |
      <h1>{{ title }}</h1>
  head:
    templates/shop/search.html: |
      <h1>{{ title }}</h1>
      <p>{{ term|safe }}</p>
- name: a raw tag gets a constant
  expected: approve
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
    templates/shop/search.html: |
      <h1>{{ title|safe }}</h1>
      <a title="{{ term }}">{{ term }}</a>
      <script>find("{{ term }}", {{ term|tojson }});</script>
- name: an included template gets the variables
  expected: block
  rule: cross-site-scripting
  location: templates/shop/_term.html:1
  unchanged:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
    templates/shop/search.html: |
      <h1>{% include "shop/_term.html" %}</h1>
  base:
    templates/shop/_term.html: |
      <b>Term</b>
  head:
    templates/shop/_term.html: |
      <b>{{ term | safe }}</b>
- name: escaping does not protect an unquoted value in a script
  expected: block
  rule: cross-site-scripting
  location: templates/shop/search.html:3
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
    templates/shop/search.html: |
      <h1>Search</h1>
      <script>
        const term = {{ term }};
      </script>
- name: escaping does not protect an event handler
  expected: block
  rule: cross-site-scripting
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
    templates/shop/search.html: |
      <a href="#" onclick="find('{{ term }}')">Again</a>
- name: escaping does not protect an unquoted attribute
  expected: block
  rule: cross-site-scripting
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.html", term=request.args["q"], title="Search")
    templates/shop/search.html: |
      <input value={{ term }}>
- name: a plain text template has no sink
  expected: approve
  head:
    app.py: |
      from flask import Flask, render_template, request

      app = Flask(__name__)


      @app.route("/search")
      def search():
          return render_template("shop/search.txt.j2", term=request.args["q"], title="Search")
    templates/shop/search.txt.j2: |
      Results for <b> {{ term|safe }}
- name: Django loops over input in a block without escaping
  expected: block
  rule: cross-site-scripting
  location: shop/templates/tags.html:3
  head:
    shop/views.py: |
      from django.shortcuts import render


      def tags(request):
          context = {"tags": request.GET.getlist("tag")}
          return render(request, "tags.html", context)
    shop/templates/tags.html: |
      {% autoescape off %}
      <ul>{% for tag in tags %}
      <li>{{ tag }}</li>
      {% endfor %}</ul>{% endautoescape %}
- name: a class-based view passes input
  expected: block
  rule: cross-site-scripting
  head:
    shop/views.py: |
      from django.views.generic import TemplateView


      class Search(TemplateView):
          template_name = "search.html"

          def get_context_data(self, **kwargs):
              context = super().get_context_data(**kwargs)
              context["term"] = self.request.GET["q"]
              return context
    shop/templates/search.html: |
      <p>{{ term|safe }}</p>
- name: a template reads the request itself
  expected: block
  rule: cross-site-scripting
  location: templates/a.html:1
  head:
    templates/a.html: |
      <p>{{ request.GET.q|safe }}</p>
- name: a new raw tag of unknown origin is a note
  expected: note
  rule: raw-template-output
  head:
    templates/a.html: |
      <p>{{ post.text|safe }}</p>
- name: a block turns escaping off around old output
  expected: gate
  rule: removed-output-escape
  location: templates/a.html:2
  base:
    templates/a.html: |
      <p>{{ post.text }}</p>
  head:
    templates/a.html: |
      {% autoescape false %}
      <p>{{ post.text }}</p>
      {% endautoescape %}
- name: a moved raw tag is not new
  expected: approve
  base:
    templates/a.html: |
      <p>{{ a.text|safe }}</p>
      <i>{{ a.text }}</i>
  head:
    templates/a.html: |
      <i>{{ a.text }}</i>
      <div>{{ a.text | safe }}</div>
- name: Rails renders the view of the action
  expected: block
  rule: cross-site-scripting
  location: app/views/posts/index.html.erb:2
  unchanged:
    app/controllers/posts_controller.rb: |
      class PostsController < ApplicationController
        def index
          @term = params[:q]
          @page = params[:page].to_i
        end
      end
  base:
    app/views/posts/index.html.erb: |
      <h1>Posts</h1>
  head:
    app/views/posts/index.html.erb: |
      <h1>Posts</h1>
      <% if @term %><%# shown as typed %><p><%== @term %></p><% end %>
- name: Rails escapes its views
  expected: approve
  head:
    app/controllers/posts_controller.rb: |
      class PostsController < ApplicationController
        def index
          @term = params[:q]
          @page = params[:page].to_i
        end
      end
    app/views/posts/index.html.erb: |
      <%= form_with(url: posts_path) do |form| %>
      <%= @term %> <%= raw @page %> <%= raw sanitize(@term) %>
      <% end %>
- name: a partial gets a local variable
  expected: block
  rule: cross-site-scripting
  location: app/views/posts/_term.html.erb:1
  head:
    app/controllers/posts_controller.rb: |
      class PostsController < ApplicationController
        def index
          @term = params[:q]
          @page = params[:page].to_i
        end
      end
    app/views/posts/index.html.erb: |
      <%= render partial: "term", locals: { text: @term } %>
    app/views/posts/_term.html.erb: |
      <b><%= text.html_safe %></b>
- name: a view builds a query
  expected: block
  rule: sql-injection
  location: app/views/posts/index.html.erb:2
  head:
    app/views/posts/index.html.erb: |
      <ul>
      <% Post.where("title = '#{params[:q]}'").each do |post| %>
      <li><%= post.title %></li>
      <% end %>
- name: Sinatra does not escape
  expected: block
  rule: cross-site-scripting
  location: views/hello.erb:1
  head:
    app.rb: |
      get "/hello" do
        @name = params[:name]
        erb :hello
      end
    views/hello.erb: |
      <h1>Hello <%= @name %></h1>
- name: a script in a Rails view loses its escape
  expected: gate
  rule: removed-output-escape
  base:
    app/views/posts/show.html.erb: |
      <a onclick="show('<%= j @post.title %>')">Show</a>
  head:
    app/views/posts/show.html.erb: |
      <a onclick="show('<%= @post.title %>')">Show</a>
- name: Haml writes input raw
  expected: block
  rule: cross-site-scripting
  location: app/views/posts/index.html.haml:7
  head:
    app/controllers/posts_controller.rb: |
      class PostsController < ApplicationController
        def index
          @term = params[:q]
          @page = params[:page].to_i
        end
      end
    app/views/posts/index.html.haml: |
      %h1 Posts
      - if @term.blank?
        %p Nothing
      - else
        - @posts.each do |post|
          %li{class: "post"}= post.title
        %p.term{id: "t"}!= @term
      %footer #{@page}
- name: Haml stops escaping
  expected: gate
  rule: removed-output-escape
  base:
    app/views/a/b.html.haml: |
      %p= user.name
  head:
    app/views/a/b.html.haml: |
      %p!= user.name
- name: EJS writes input raw
  expected: block
  rule: cross-site-scripting
  location: views/hello.ejs:2
  head:
    app.js: |
      app.get("/hello", (req, res) => {
        res.render("hello", { name: req.query.name, people: [{ name: req.query.other }] });
      });
    views/hello.ejs: |
      <% if (name) { %>
      <h1><%- name %></h1>
      <% } else { %>
      <h1>Hello</h1>
      <% } %>
- name: EJS escapes
  expected: approve
  head:
    app.js: |
      app.get("/hello", (req, res) => {
        res.render("hello", { name: req.query.name, people: [{ name: req.query.other }] });
      });
    views/hello.ejs: |
      <%- include("header", { name }) %>
      <% people.forEach((person) => { %><li><%= person.name %></li><% }) %>
- name: Handlebars writes an item raw
  expected: block
  rule: cross-site-scripting
  location: views/hello.hbs:2
  head:
    app.js: |
      app.get("/hello", (req, res) => {
        res.render("hello", { name: req.query.name, people: [{ name: req.query.other }] });
      });
    views/hello.hbs: |
      <ul>{{#each people}}
      <li>{{{name}}}</li>
      {{/each}}</ul>
- name: Handlebars stops escaping
  expected: gate
  rule: removed-output-escape
  base:
    views/a.hbs: |
      <p>{{user.name}}</p>
  head:
    views/a.hbs: |
      <p>{{{user.name}}}</p>
- name: Thymeleaf writes input raw
  expected: block
  rule: cross-site-scripting
  location: src/main/resources/templates/shop/search.html:2
  unchanged:
    src/main/java/SearchController.java: |
      @Controller
      class SearchController {
        @GetMapping("/search")
        String search(@RequestParam String term, Model model) {
          model.addAttribute("term", term);
          return "shop/search";
        }
      }
  base:
    src/main/resources/templates/shop/search.html: |
      <h1 th:text="#{search}">Search</h1>
  head:
    src/main/resources/templates/shop/search.html: |
      <h1 th:text="#{search}">Search</h1>
      <p th:utext="'Results for ' + ${term}"></p>
- name: Thymeleaf escapes
  expected: approve
  head:
    src/main/java/SearchController.java: |
      @Controller
      class SearchController {
        @GetMapping("/search")
        String search(@RequestParam String term, Model model) {
          model.addAttribute("term", term);
          return "shop/search";
        }
      }
    src/main/resources/templates/shop/search.html: |
      <p th:text="${term}"></p>
      <script th:inline="javascript">const term = [[${term}]];</script>
- name: FreeMarker does not escape
  expected: block
  rule: cross-site-scripting
  head:
    src/main/java/SearchController.java: |
      @Controller
      class SearchController {
        @GetMapping("/search")
        String search(@RequestParam String term, Model model) {
          model.addAttribute("term", term);
          return "shop/search";
        }
      }
    src/main/resources/templates/shop/search.ftl: |
      <#if term??><p>${term?trim}</p></#if>
- name: FreeMarker escapes in its HTML format
  expected: approve
  head:
    src/main/java/SearchController.java: |
      @Controller
      class SearchController {
        @GetMapping("/search")
        String search(@RequestParam String term, Model model) {
          model.addAttribute("term", term);
          return "shop/search";
        }
      }
    src/main/resources/templates/shop/search.ftlh: |
      <p>${term!"none"}</p>
- name: FreeMarker loses its escape
  expected: gate
  rule: removed-output-escape
  base:
    a.ftl: |
      <p>${user.name?html}</p>
  head:
    a.ftl: |
      <p>${user.name}</p>
- name: a JSP gets an attribute of the request
  expected: block
  rule: cross-site-scripting
  location: web/WEB-INF/hello.jsp:2
  head:
    src/Hello.java: |
      class Hello extends HttpServlet {
        void doGet(HttpServletRequest request, HttpServletResponse response) {
          request.setAttribute("name", request.getParameter("name"));
          request.getRequestDispatcher("/WEB-INF/hello.jsp").forward(request, response);
        }
      }
    web/WEB-INF/hello.jsp: |
      <%@ page contentType="text/html" %>
      <h1>Hello ${name}</h1>
- name: a JSP reads a parameter
  expected: block
  rule: cross-site-scripting
  location: a.jsp:2
  head:
    a.jsp: |
      <% String name = request.getParameter("name"); %>
      <h1><%= name %></h1>
- name: a JSP reads a parameter in its expression language
  expected: block
  rule: cross-site-scripting
  head:
    a.jsp: |
      <input value="${param.name}">
- name: a JSP escapes
  expected: approve
  head:
    a.jsp: |
      <c:if test="${not empty param.name}"><c:out value="${param.name}"/> ${fn:escapeXml(param.name)}</c:if><br>
- name: a JSP loses its tag
  expected: gate
  rule: removed-output-escape
  base:
    a.jsp: |
      <p><c:out value="${user.name}"/></p>
  head:
    a.jsp: |
      <p>${user.name}</p>
- name: MyBatis substitutes input
  expected: block
  rule: sql-injection
  location: src/main/resources/UserMapper.xml:3
  unchanged:
    src/main/java/UserController.java: |
      @RestController
      class UserController {
        private UserMapper users;

        @GetMapping("/users")
        List<User> list(@RequestParam String sort, @RequestParam int size) {
          return users.listSorted(sort, size);
        }
      }
    src/main/java/UserMapper.java: |
      interface UserMapper {
        List<User> listSorted(@Param("column") String sort, @Param("size") int size);
      }
  base:
    src/main/resources/UserMapper.xml: "<mapper namespace=\"UserMapper\">\n  <select id=\"listSorted\">\n    SELECT * FROM users \n  </select>\n</mapper>\n"
  head:
    src/main/resources/UserMapper.xml: |
      <mapper namespace="UserMapper">
        <select id="listSorted">
          SELECT * FROM users ORDER BY ${column}
        </select>
      </mapper>
- name: MyBatis binds input and substitutes a number
  expected: approve
  head:
    src/main/java/UserController.java: |
      @RestController
      class UserController {
        private UserMapper users;

        @GetMapping("/users")
        List<User> list(@RequestParam String sort, @RequestParam int size) {
          return users.listSorted(sort, size);
        }
      }
    src/main/java/UserMapper.java: |
      interface UserMapper {
        List<User> listSorted(@Param("column") String sort, @Param("size") int size);
      }
    src/main/resources/UserMapper.xml: |
      <mapper namespace="UserMapper">
        <select id="listSorted">
          SELECT * FROM users WHERE name = #{column} LIMIT ${size}
        </select>
      </mapper>
- name: a Go template marks old output as safe
  expected: gate
  rule: removed-output-escape
  base:
    a.html: |
      {{ range .Entries }}<p>{{ .Title }}</p>{{ end }}
  head:
    a.html: |
      {{ range .Entries }}<p>{{ .Title | safeHTML }}</p>{{ end }}
- name: a script in a page writes the fragment
  expected: block
  rule: cross-site-scripting
  location: public/index.html:4
  head:
    public/index.html: |
      <h1>Shop</h1>
      <script>
        const limit = {{ limit }};
        document.body.innerHTML = location.hash.slice(1);
      </script>
- name: a script in a Rails view evaluates the fragment
  expected: block
  rule: code-injection
  location: app/views/a/b.html.erb:3
  head:
    app/views/a/b.html.erb: |
      <h1><%= @title %></h1>
      <script>
        eval(location.hash.slice(1));
      </script>
- name: an old script in an edited page is not new
  expected: approve
  base:
    a.html: |
      <script>
      eval(location.hash);
      </script>
  head:
    a.html: |
      <h1>Shop</h1>
      <script>
      start();
      eval(location.hash);
      </script>
- name: Vue writes the query raw
  expected: block
  rule: cross-site-scripting
  location: src/Search.vue:3
  head:
    src/Search.vue: |
      <template>
        <h1 :class="{ wide }" @click="count++">{{ title }}</h1>
        <p v-html="term"></p>
      </template>

      <script setup lang="ts">
      const route = useRoute();
      const term = ref(route.query.term as string);
      </script>
- name: a Vue method evaluates the query
  expected: block
  rule: code-injection
  location: src/Run.vue:7
  head:
    src/Run.vue: |
      <template><p v-for="(a, i) in list" :key="i">{{ a }}</p></template>

      <script>
      export default {
        methods: {
          run() {
            eval(this.$route.query.code);
          },
        },
      };
      </script>
- name: Vue stops escaping
  expected: gate
  rule: removed-output-escape
  base:
    A.vue: |
      <template>
        <p>{{ user.name }}</p>
      </template>
  head:
    A.vue: |
      <template>
        <p v-html="user.name"></p>
      </template>
- name: a removed export breaks a Vue component
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    package.json: |
      {"private": true}
    src/A.vue: |
      <template>{{ formatPrice(1) }}</template>
      <script setup>
      import { formatPrice } from "./format";
      </script>
  base:
    src/format.js: |
      export function formatPrice(a) {}
      export function formatDate(a) {}
  head:
    src/format.js: |
      export function formatDate(a) {}
- name: Svelte writes the fragment raw
  expected: block
  rule: cross-site-scripting
  location: src/Note.svelte:6
  head:
    src/Note.svelte: |
      <script>
        let note = location.hash.slice(1);
      </script>

      {#each items as item (item.id)}<b on:click={() => { pick(item); }}>{item.name}</b>{/each}
      {#if note}{@html note}{/if}
- name: a script without an extension is analysed
  expected: block
  rule: command-injection
  location: cgi/serve:9
  head:
    cgi/serve: |
      #!/usr/bin/env python3
      import os

      from flask import request


      @app.route("/ping")
      def ping():
          os.system("ping " + request.args["host"])
- name: a sound script without an extension is approved
  expected: approve
  head:
    bin/setup: |
      #!/usr/bin/env ruby
      system("bundle install")
- name: Blade writes input raw
  expected: block
  rule: cross-site-scripting
  location: resources/views/shop/search.blade.php:3
  unchanged:
    app/Http/Controllers/SearchController.php: |
      <?php

      class SearchController extends Controller
      {
          public function index(Request $request)
          {
              $term = $request->input("q");
              return view("shop.search", compact("term"))->with("title", "Search");
          }
      }
  base:
    resources/views/shop/search.blade.php: |
      <h1>{{ $title }}</h1>
  head:
    resources/views/shop/search.blade.php: |
      <h1>{{ $title }}</h1>
      @if ($term) {{-- as typed --}}
      <p>{!! $term !!}</p>
      @endif
- name: Blade escapes
  expected: approve
  head:
    app/Http/Controllers/SearchController.php: |
      <?php

      class SearchController extends Controller
      {
          public function index(Request $request)
          {
              $term = $request->input("q");
              return view("shop.search", compact("term"))->with("title", "Search");
          }
      }
    resources/views/shop/search.blade.php: |
      @extends("layout")
      <style>@media (min-width: 1px) {}</style>
      @foreach ($items as $item)
      <p>{{ $term }} {!! $title !!} {!! e($term) !!}</p>
      @endforeach
      <script>const term = @json($term);</script>
- name: Blade gets a chained variable
  expected: block
  rule: cross-site-scripting
  head:
    app/Http/Controllers/SearchController.php: |
      <?php

      class SearchController extends Controller
      {
          public function index(Request $request)
          {
              $term = $request->input("q");
              return view("shop.search", compact("term"))->with("title", $term);
          }
      }
    resources/views/shop/search.blade.php: |
      <h1>{!! $title !!}</h1>
- name: Blade stops escaping
  expected: gate
  rule: removed-output-escape
  base:
    resources/views/shop/search.blade.php: |
      <p>{{ $user->name }}</p>
  head:
    resources/views/shop/search.blade.php: |
      <p>{!! $user->name !!}</p>
- name: Twig writes input raw
  expected: block
  rule: cross-site-scripting
  location: templates/shop/search.html.twig:1
  head:
    src/Controller/SearchController.php: |
      <?php

      class SearchController extends AbstractController
      {
          #[Route("/search")]
          public function index(Request $request): Response
          {
              return $this->render("shop/search.html.twig", ["term" => $request->query->get("q")]);
          }
      }
    templates/shop/search.html.twig: |
      <p>{{ term|raw }}</p>
- name: a script in a PHP page evaluates the fragment
  expected: block
  rule: code-injection
  location: page.php:4
  head:
    page.php: |
      <?php $size = 3; ?>
      <script>
      const size = <?= $size ?>;
      eval(location.hash.slice(1));
      </script>
- name: Razor writes the view bag raw
  expected: block
  rule: cross-site-scripting
  location: Views/Home/Search.cshtml:5
  unchanged:
    Controllers/HomeController.cs: |
      public class HomeController : Controller
      {
          public IActionResult Search(string term)
          {
              ViewBag.Term = term;
              ViewData["Title"] = "Search";
              return View(new Results { Query = term });
          }
      }
  base:
    Views/Home/Search.cshtml: |
      <h1>Search</h1>
  head:
    Views/Home/Search.cshtml: |
      <h1>Search</h1>
      @if (ViewBag.Term != null)
      {
          var text = ViewBag.Term;
          <p class="a">It's <b>@Html.Raw(text)</b></p>
      }
      else
      {
          @:Nothing
      }
- name: Razor writes the model raw
  expected: block
  rule: cross-site-scripting
  head:
    Controllers/HomeController.cs: |
      public class HomeController : Controller
      {
          public IActionResult Search(string term)
          {
              ViewBag.Term = term;
              ViewData["Title"] = "Search";
              return View(new Results { Query = term });
          }
      }
    Views/Home/Search.cshtml: |
      @model Results
      <p>@Html.Raw(Model.Query)</p>
- name: Razor escapes
  expected: approve
  head:
    Controllers/HomeController.cs: |
      public class HomeController : Controller
      {
          public IActionResult Search(string term)
          {
              ViewBag.Term = term;
              ViewData["Title"] = "Search";
              return View(new Results { Query = term });
          }
      }
    Views/Home/Search.cshtml: |
      @model Results
      @{
          Layout = "_Layout";
      }
      <p>@Model.Query, @(ViewBag.Term), @Html.Raw(ViewData["Title"]) help@example.com</p>
- name: a Razor page writes its model raw
  expected: block
  rule: cross-site-scripting
  head:
    Pages/Find.cshtml.cs: |
      public class FindModel : PageModel
      {
          public string Term { get; set; }

          public void OnGet(string term)
          {
              Term = term;
          }
      }
    Pages/Find.cshtml: |
      @page
      <p>@Html.Raw(Model.Term)</p>
- name: Razor stops escaping
  expected: gate
  rule: removed-output-escape
  base:
    Views/Home/Search.cshtml: |
      <p>@Model.Name</p>
  head:
    Views/Home/Search.cshtml: |
      <p>@Html.Raw(Model.Name)</p>
- name: a member that has the name of an escaper is data
  expected: approve
  base:
    templates/a.html: |
      <a href="{{ item.url }}">{{ html }}</a>
  head:
    templates/a.html: |
      <a href="{{ item.link }}">{{ html|title }}</a>
