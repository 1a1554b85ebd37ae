- name: A Django view reaches raw SQL through a package re-export
  expected: block
  rule: sql-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/store/__init__.py: |
      from .orders import find_orders as search_orders
    app/store/orders.py: |
      from django.db import connection
      def find_orders(city):
          with connection.cursor() as cursor:
              cursor.execute(f"SELECT id FROM orders WHERE city = '{city}'")
  head:
    app/views.py: |
      from app.store import search_orders
      def list_orders(request):
          search_orders(request.GET["city"])
- name: A helper binds the value as a query parameter
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django.db import connection
      def find_orders(clause, values):
          connection.cursor().execute("SELECT id FROM orders WHERE " + clause, values)
      def list_orders(request):
          find_orders("city = %s", [request.GET["city"]])
- name: A FastAPI dependency receives a string field of a DTO
  expected: block
  rule: sql-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/store.py: |
      from sqlalchemy import text
      class OrderStore:
          def find_orders(self, city):
              return self.session.execute(text(f"SELECT id FROM orders WHERE city = '{city}'"))
  head:
    app/api.py: |
      from typing import Annotated
      from fastapi import APIRouter, Depends
      from pydantic import BaseModel
      from app.store import OrderStore
      router = APIRouter()
      class Filter(BaseModel):
          city: str
      @router.post("/orders")
      def list_orders(body: Filter, store: Annotated[OrderStore, Depends()]):
          return store.find_orders(body.city)
- name: Pydantic integer and Literal fields cannot carry SQL
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/api.py: |
      from typing import Literal
      from fastapi import FastAPI
      from pydantic import BaseModel
      from django.db import connection
      app = FastAPI()
      class Page(BaseModel):
          size: int
          order: Literal["id", "city"]
      @app.post("/orders")
      def list_orders(page: Page):
          connection.cursor().execute(f"SELECT id FROM orders ORDER BY {page.order} LIMIT {page.size}")
- name: A FastAPI enum parameter cannot carry a command
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/api.py: |
      import enum, os
      from fastapi import FastAPI
      app = FastAPI()
      class Unit(str, enum.Enum):
          web = "web"
      @app.post("/restart")
      def restart_unit(unit: Unit):
          os.system(f"systemctl restart {unit.value}")
- name: A Flask int converter rules out a command
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from flask import Flask
      app = Flask(__name__)
      @app.post("/jobs/<int:job_id>")
      def cancel_job(job_id):
          os.system(f"scancel {job_id}")
- name: Flask converts an argument with type=int
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from flask import request
      def cancel_job():
          os.system(f"scancel {request.args.get('job', type=int)}")
- name: A Tornado handler inherits the method that reads the argument
  expected: gate
  rule: path-traversal
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/base.py: |
      import tornado.web
      class BaseHandler(tornado.web.RequestHandler):
          def get_filename(self):
              return self.get_argument("file")
  head:
    app/handlers.py: |
      from app.base import BaseHandler
      class LogHandler(BaseHandler):
          def get(self):
              open("/srv/logs/" + self.get_filename()).read()
- name: Tornado writes an argument into HTML
  expected: gate
  rule: cross-site-scripting
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/handlers.py: |
      from tornado.web import RequestHandler
      class GreetingHandler(RequestHandler):
          def get(self):
              self.write("<p>%s</p>" % self.get_argument("name"))
- name: An exposed CherryPy method passes keyword arguments to a shell
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/root.py: |
      import cherrypy, subprocess
      class Root:
          @cherrypy.expose
          def ping_host(self, **options):
              subprocess.run("ping " + options["host"], shell=True)
- name: An httpx client in a field fetches a DRF request's URL
  expected: gate
  rule: request-forgery
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/client.py: |
      import httpx
      class FeedClient:
          def __init__(self):
              self.client = httpx.Client()
          def fetch_feed(self, url):
              return self.client.get(url)
  head:
    app/views.py: |
      from rest_framework.views import APIView
      from app.client import FeedClient
      class FeedView(APIView):
          def post(self, request):
              FeedClient().fetch_feed(request.data["url"])
- name: A project validator allows only listed hosts
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import requests
      from urllib.parse import urlparse
      from flask import request
      HOSTS = {"feeds.example.com"}
      def check_host(url):
          if urlparse(url).hostname not in HOSTS:
              raise ValueError("url has an unlisted host")
      def fetch_feed():
          url = request.args["url"]
          check_host(url)
          requests.get(url, timeout=5, allow_redirects=False)
- name: A validator checks only the scheme
  expected: gate
  rule: request-forgery
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import requests
      from urllib.parse import urlparse
      from flask import request
      def is_safe_url(url):
          return urlparse(url).scheme in ("http", "https")
      def fetch_feed():
          url = request.args["url"]
          if is_safe_url(url):
              requests.get(url, timeout=5)
- name: Input reaches only the query string of a fixed host
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import requests
      from flask import request
      API = "https://api.example.com"
      def call_api(path):
          requests.get(f"{API}{path}", timeout=5)
      def search_books():
          call_api("/books?q=" + request.args["q"])
- name: A tar member's name is joined to the output directory
  expected: gate
  rule: path-traversal
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/archives.py: |
      import os, tarfile
      from flask import request
      def import_archive():
          with tarfile.open(fileobj=request.files["archive"]) as archive:
              for member in archive:
                  with open(os.path.join("/srv/import", member.name), "wb") as output:
                      output.write(archive.extractfile(member).read())
- name: A resolved path is checked against its root
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from pathlib import Path
      from flask import request, abort, send_file
      ROOT = Path("/srv/files")
      def download_file():
          path = (ROOT / request.args["name"]).resolve()
          if not path.is_relative_to(ROOT):
              abort(404)
          return send_file(path)
- name: A prefix check on an unnormalized path is no guard
  expected: gate
  rule: path-traversal
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from flask import request, abort, send_file
      def download_file():
          path = os.path.join("/srv/files", request.args["name"])
          if not path.startswith("/srv/files/"):
              abort(404)
          return send_file(path)
- name: commonpath confines a real path
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from flask import request, abort, send_file
      ROOT = "/srv/files"
      def download_file():
          path = os.path.realpath(os.path.join(ROOT, request.args["name"]))
          if os.path.commonpath([ROOT, path]) != ROOT:
              abort(404)
          return send_file(path)
- name: A validator in another file loses its end anchor
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/views.py: |
      import os
      from flask import request
      from app.checks import is_branch
      def show_log():
          branch = request.args["branch"]
          if is_branch(branch):
              os.system("git log " + branch)
  base:
    app/checks.py: |
      import re
      def is_branch(value):
          return re.fullmatch(r"\w+", value) is not None
  head:
    app/checks.py: |
      import re
      def is_branch(value):
          return re.match(r"\w+", value) is not None
- name: A compiled pattern validates the whole value
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os, re
      from flask import request
      BRANCH = re.compile(r"\w+")
      def is_branch(value):
          return bool(BRANCH.fullmatch(value))
      def show_log():
          branch = request.args["branch"]
          if is_branch(branch):
              os.system("git log " + branch)
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/tables.py: |
      from django.db import connection
      def clear_table(table):
          connection.cursor().execute(f"DELETE FROM {table}")
      def clear_caches():
          for table in ("pages", "tiles"):
              clear_table(table)
- name: A published library function passes its parameter to a shell
  expected: gate
  rule: command-injection
  unchanged:
    pyproject.toml: |
      [build-system]
      requires = ["hatchling"]
      [project]
      name = "thumbs"
      version = "1.0"
  head:
    thumbs/__init__.py: |
      import os
      def resize_image(filename):
          os.system(f"mogrify -resize 50% {filename}")
- name: A thread pool runs a helper with request input
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from concurrent.futures import ThreadPoolExecutor
      from flask import request
      pool = ThreadPoolExecutor()
      def convert_file(name):
          os.system("convert " + name)
      def start_conversion():
          pool.submit(convert_file, request.form["name"])
- name: A Celery task receives request input
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/tasks.py: |
      import os
      from celery import shared_task
      @shared_task
      def clone_repository(url):
          os.system("git clone " + url)
  head:
    app/views.py: |
      from app.tasks import clone_repository
      def start_import(request):
          clone_repository.delay(request.POST["url"])
- name: A FastAPI background task receives a query parameter
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/api.py: |
      import os
      from fastapi import FastAPI, BackgroundTasks
      app = FastAPI()
      def clone_repository(url):
          os.system("git clone " + url)
      @app.post("/import")
      def start_import(url: str, tasks: BackgroundTasks):
          tasks.add_task(clone_repository, url)
- name: Only the constant field of a dataclass reaches the shell
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import os
      from dataclasses import dataclass
      from flask import request
      @dataclass
      class Job:
          label: str
          command: str
      def start_job():
          os.system(Job(request.form["label"], "make all").command)
- name: A Django form's CharField reaches extra
  expected: block
  rule: sql-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django import forms
      from app.models import Book
      class SearchForm(forms.Form):
          title = forms.CharField()
      def search_books(request):
          form = SearchForm(request.GET)
          if form.is_valid():
              return Book.objects.extra(where=[f"title = '{form.cleaned_data['title']}'"])
- name: A Django form's IntegerField cannot carry SQL
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django import forms
      from app.models import Book
      class SearchForm(forms.Form):
          year = forms.IntegerField()
      def search_books(request):
          form = SearchForm(request.GET)
          if form.is_valid():
              return Book.objects.raw(f"SELECT * FROM book WHERE year = {form.cleaned_data['year']}")
- name: A DRF serializer's CharField reaches raw SQL
  expected: block
  rule: sql-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from rest_framework import serializers, viewsets
      from app.models import Book
      class SearchSerializer(serializers.Serializer):
          title = serializers.CharField()
      class BookViewSet(viewsets.ViewSet):
          def create(self, request):
              serializer = SearchSerializer(data=request.data)
              serializer.is_valid(raise_exception=True)
              return Book.objects.raw("SELECT * FROM book WHERE title = '%s'" % serializer.validated_data["title"])
- name: A class-based view redirects to the next parameter
  expected: gate
  rule: open-redirect
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django.views.generic import FormView
      from django.shortcuts import redirect
      class LoginView(FormView):
          def form_valid(self, form):
              return redirect(self.request.GET.get("next", "/"))
- name: Django's host check guards a redirect
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django.shortcuts import redirect
      from django.utils.http import url_has_allowed_host_and_scheme
      def finish_login(request):
          target = request.GET.get("next")
          if not url_has_allowed_host_and_scheme(target, allowed_hosts={request.get_host()}):
              target = "/"
          return redirect(target)
- name: A redirect to url_for stays on the site
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from flask import request, redirect, url_for
      def search_books():
          return redirect(url_for("results", query=request.args["query"]))
- name: A Flask route returns HTML built by a helper
  expected: gate
  rule: cross-site-scripting
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from flask import Flask
      app = Flask(__name__)
      def build_heading(title):
          return f"<h1>{title}</h1>"
      @app.get("/topics/<title>")
      def show_topic(title):
          return build_heading(title)
- name: format_html escapes its arguments
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django.http import HttpResponse
      from django.utils.html import format_html
      def show_topic(request):
          return HttpResponse(format_html("<h1>{}</h1>", request.GET["title"]))
- name: A JSON response is not HTML
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      import json
      from django.http import HttpResponse
      def echo_title(request):
          return HttpResponse(json.dumps({"title": request.GET["title"]}), content_type="application/json")
- name: A dictionary maps input to constant columns
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from app.models import Book
      COLUMNS = {"new": "created", "top": "score"}
      def list_books(request):
          return Book.objects.raw("SELECT * FROM book ORDER BY " + COLUMNS.get(request.GET["sort"], "id"))
- name: Placeholders are generated for each submitted value
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
  head:
    app/views.py: |
      from django.db import connection
      def delete_books(request):
          ids = request.POST.getlist("id")
          marks = ", ".join("%s" for _ in ids)
          connection.cursor().execute(f"DELETE FROM book WHERE id IN ({marks})", ids)
- name: A Django URL capture reaches raw SQL
  expected: block
  rule: sql-injection
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/urls.py: |
      from django.urls import path
      from app import views
      urlpatterns = [path("books/<str:title>/", views.show_book)]
  head:
    app/views.py: |
      from app.models import Book
      def show_book(request, title):
          return Book.objects.raw(f"SELECT * FROM book WHERE title = '{title}'")
- name: A Django int URL capture cannot carry SQL
  expected: approve
  unchanged:
    requirements.txt: |
      requests
    app/__init__.py: ''
    app/urls.py: |
      from django.urls import path
      from app import views
      urlpatterns = [path("books/<int:year>/", views.list_books)]
  head:
    app/views.py: |
      from app.models import Book
      def list_books(request, year):
          return Book.objects.raw(f"SELECT * FROM book WHERE year = {year}")
- name: A factory returns either of two classes, and the second has the sink
  expected: block
  rule: command-injection
  unchanged:
    requirements.txt: |
      flask
    exporters.py: |
      import os
      class Memory:
          def export(self, name):
              return name
      class Disk:
          def export(self, name):
              os.system("tar cf " + name)
      def create_exporter():
          if os.environ.get("DRY_RUN"):
              return Memory()
          return Disk()
  head:
    app.py: |
      from flask import request
      from exporters import create_exporter
      def export():
          create_exporter().export(request.args["name"])
- name: A row that a repository returns is not the input that updated another
  expected: approve
  unchanged:
    requirements.txt: |
      flask
  head:
    views.py: |
      import shutil
      from flask import request
      class RecipeView:
          def put(self):
              for data in request.json:
                  row = self.recipes.load_one(1)
                  self.recipes.update(row.slug, data)
                  shutil.rmtree("/data/" + row.slug)
