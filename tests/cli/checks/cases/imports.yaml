# Imports of files, names and packages that do not exist, and workspace members that are not published.

- name: python missing module
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: shop/cart.py:1
  unchanged: &python
    requirements.txt: "Flask==3.1.0\nPyYAML==6.0.2\npython-dateutil==2.9.0\nalembic==1.14.0\n"
    .gitignore: "local_settings.py\n"
    shop/__init__.py: ""
    shop/prices.py: "import flask\n\nfor RATE in (1, 2):\n    pass\n\n\nclass Cart:\n    def clear(self): ...\n\n\ndef total(items): ...\n"
    shop/lazy.py: "def __getattr__(name): ...\n"
    shop/fast.pyx: ""
    alembic/env.py: ""
  head:
    shop/cart.py: "from shop.price import total\n"

- name: python method imported as a function
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: shop/cart.py:3
  unchanged: *python
  head:
    shop/cart.py: "from .prices import (\n    total,\n    clear,\n)\n"

- name: python undeclared package
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  location: shop/cart.py:2
  unchanged: *python
  head:
    shop/cart.py: "import json\nimport redis\n"

- name: python sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *python
  head:
    shop/cart.py: "import tomllib, yaml, werkzeug\nfrom dateutil import parser\nfrom alembic import op\nfrom . import prices, local_settings, orders_pb2\nfrom .prices import RATE\nfrom .lazy import anything\nfrom .fast import add\n"

- name: python optional and type-only packages
  persona: api-compatibility
  expected: approve
  unchanged: *python
  head:
    shop/cart.py: "from typing import TYPE_CHECKING\ntry:\n    import ujson\nexcept ImportError:\n    ujson = None\nif TYPE_CHECKING:\n    from mypy_boto3_s3 import S3Client\n"

- name: python new dependency with an unrelated import name
  persona: api-compatibility
  expected: approve
  base:
    requirements.txt: "flask\n"
    a.py: "import flask\n"
  head:
    requirements.txt: "flask\nacme-billing-kit\n"
    a.py: "import flask\nimport invoices\n"

- name: imports that do not resolve on base either
  persona: api-compatibility
  expected: approve
  unchanged:
    shop/__init__.py: ""
    shop/views.py: "from .forms import OrderForm\n"
  head:
    shop/cart.py: "from .models import Order\n"

- name: typescript function that is not exported
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: src/page.ts:1
  unchanged: &typescript
    package.json: '{ "private": true, "dependencies": { "vue": "3" }, "devDependencies": { "@types/geojson": "7" } }'
    yarn.lock: "\"@vue/shared@3.5.0\":\n  version \"3.5.0\"\n"
    tsconfig.json: '{ "references": [{ "path": "./tsconfig.app.json" }] }'
    tsconfig.app.json: '{ "compilerOptions": { "paths": { "@app/*": ["./src/*"] } } }'
    vite.config.ts: "export default { resolve: { alias: { widgets: '/ui' } } };\n"
    .gitignore: "src/client/\n"
    src/lib/index.ts: "export * from './dates';\n"
    src/lib/dates.ts: "function pad() {}\nexport function today() {}\nexport const { a, b } = load();\n"
    src/Card.vue: "<template><p /></template>\n"
    src/logo.svg: "<svg/>\n"
  head:
    src/page.ts: "import { pad } from './lib';\n"

- name: typescript missing default export
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: *typescript
  head:
    src/page.ts: "import today from './lib/dates';\n"

- name: typescript missing file behind an alias
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: *typescript
  head:
    src/page.ts: "import { today } from '@app/lib/date';\n"

- name: vue missing component
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: src/Page.vue:3
  unchanged: *typescript
  head:
    src/Page.vue: "<template><p /></template>\n<script setup>\nimport Cards from './Cards.vue';\n</script>\n"

- name: svelte missing asset
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: src/Page.svelte:2
  unchanged: *typescript
  head:
    src/Page.svelte: "<script>\n  import icon from './icon.svg';\n</script>\n"

- name: typescript undeclared package
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *typescript
  head:
    src/page.ts: "import dayjs from 'dayjs';\n"

- name: typescript sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *typescript
  head:
    src/page.ts: "import { today, b } from '@app/lib/index.js';\nimport fs from 'node:fs/promises';\nimport type { Point } from 'geojson';\nimport { isArray } from '@vue/shared';\nimport Card from './Card.vue';\nimport logo from './logo.svg?url';\nimport { api } from './client/api';\nimport icons from 'virtual:icons';\nimport Button from 'widgets/Button';\ntry { require('fsevents'); } catch {}\n"

- name: commonjs missing export
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged:
    util.js: "function slug() {}\nmodule.exports = { slug };\n"
  head:
    app.js: "const { slugify } = require('./util');\nslugify('a');\n"

- name: workspace package without the export
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged:
    package.json: '{ "private": true, "workspaces": ["apps/*", "packages/*"] }'
    packages/ui/package.json: '{ "name": "@shop/ui", "exports": { ".": "./src/index.ts" } }'
    packages/ui/src/index.ts: "export function Button() {}\n"
  head:
    apps/web/page.ts: "import { Modal } from '@shop/ui';\n"

- name: deleted image that is still imported
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged:
    src/page.js: "import logo from './logo.svg';\n"
  base:
    src/logo.svg: "<svg/>\n"
  head:
    src/logo.svg: null

- name: renamed file that is still required
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged:
    Gemfile: ""
    lib/tax.rb: "require_relative 'rates'\n"
  base:
    lib/rates.rb: "RATES = [1, 2, 3]\n"
  head:
    lib/rates.rb: null
    lib/tax_rates.rb: "RATES = [1, 2, 3]\n"

- name: moved file with a relative import
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged:
    src/theme.css: "a {}\n"
  base:
    src/page.js: "import './theme.css';\nrender();\n"
  head:
    src/page.js: null
    src/pages/page.js: "import './theme.css';\nrender();\n"

- name: file that becomes a directory
  persona: api-compatibility
  expected: approve
  unchanged:
    package.json: '{ "private": true }'
    src/page.js: "import { slug } from './util';\n"
  base:
    src/util.js: "export function slug() {}\n"
  head:
    src/util.js: null
    src/util/index.js: "export function slug() {}\n"

- name: go missing package
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: &go
    .gitignore: "_testmain.go\n"
    go.mod: "module example.test/shop\n\nrequire example.test/router/v5 v5.0.0\nrequire example.test/shop/sdk v1.0.0\n"
    store/store.go: "package store\n\nfunc Open() {}\n"
  head:
    main.go: "package main\n\nimport _ \"example.test/shop/storage\"\n"

- name: go missing function
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: main.go:5
  unchanged: *go
  head:
    main.go: "package main\n\nimport \"example.test/shop/store\"\n\nfunc main() { store.Connect() }\n"

- name: go module that is not required
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *go
  head:
    main.go: "package main\n\nimport _ \"example.test/uuid\"\n"

- name: go sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *go
  head:
    main.go: "package main\n\nimport (\n\t_ \"log/slog\"\n\t_ \"example.test/router/v5/middleware\"\n\t_ \"example.test/shop/sdk/api\"\n\t\"example.test/shop/store\"\n)\n\nfunc main() { store.Open() }\n\nfunc stop(store Closer) { store.Close() }\n"

- name: java missing class
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: &java
    pom.xml: "<project><groupId>com.shop</groupId><artifactId>shop</artifactId><dependencies><dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-data-jpa</artifactId></dependency></dependencies></project>\n"
    src/main/java/com/shop/App.java: "package com.shop;\nclass App {}\n"
    src/main/java/com/shop/model/Order.java: "package com.shop.model;\npublic class Order { public enum State {} }\n"
  head:
    src/main/java/com/shop/web/Api.java: "package com.shop.web;\nimport com.shop.model.Invoice;\nclass Api {}\n"

- name: java class in another package
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: *java
  head:
    src/main/java/com/shop/web/Api.java: "package com.shop.web;\nimport com.shop.domain.Order;\nclass Api {}\n"

- name: java undeclared library
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *java
  head:
    src/main/java/com/shop/web/Api.java: "package com.shop.web;\nimport org.modelmapper.ModelMapper;\nclass Api {}\n"

- name: java sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *java
  head:
    src/main/java/com/shop/web/Api.java: "package com.shop.web;\nimport java.util.List;\nimport com.shop.model.*;\nimport com.shop.model.Order.State;\nimport com.shop.model.Order_;\nimport com.shop.model.QOrder;\nimport org.hibernate.Session;\nimport org.slf4j.Logger;\nclass Api {}\n"

- name: rust missing item
  persona: api-compatibility
  expected: gate
  rule: unresolved-import
  unchanged: &rust
    Cargo.toml: "[package]\nname = 'shop'\n[dependencies]\nserde-json = '1'\nmd-5 = '0.10'\n"
    src/main.rs: "mod cart;\nmod tax;\nmod schema;\n"
    src/tax.rs: "pub fn rate() {}\n#[derive(Builder)]\npub struct Rule;\n"
    src/schema.rs: "table! { orders }\n"
  head:
    src/cart.rs: "use crate::tax::{rate, round};\n"

- name: rust missing module file
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: *rust
  base:
    src/cart.rs: ""
  head:
    src/cart.rs: "mod items;\n"

- name: rust undeclared crate
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *rust
  head:
    src/cart.rs: "use itertools::Itertools;\n"

- name: rust sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *rust
  head:
    src/cart.rs: "use std::fmt;\nuse md5::Md5;\nuse serde_json::Value;\nuse super::tax::{self, RuleBuilder};\nuse crate::schema::orders;\n#[cfg(windows)]\nmod registry;\nmod tests { use super::*; }\n"

- name: ruby missing file
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: &ruby
    Gemfile: "gem 'rails'\ngem 'rubyzip'\n"
    lib/shop/tax.rb: "require 'json'\n"
  head:
    lib/shop/cart.rb: "require_relative 'taxes'\n"

- name: ruby undeclared gem
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *ruby
  head:
    lib/shop/cart.rb: "require 'httparty'\n"

- name: ruby sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *ruby
  head:
    lib/shop/cart.rb: "require 'net/http'\nrequire 'zip'\nrequire 'active_support/all'\nrequire 'shop/tax'\nbegin\n  require 'oj'\nrescue LoadError\nend\n"

- name: php missing class
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  location: app/Api.php:3
  unchanged: &php
    composer.json: '{ "autoload": { "psr-4": { "App\\": "app/" } } }'
    composer.lock: '{ "packages": [{ "name": "nesbot/carbon", "autoload": { "psr-4": { "Carbon\\": "src/" } } }] }'
    app/Models/Order.php: "<?php\nnamespace App\\Models;\nclass Order {}\n"
  head:
    app/Api.php: "<?php\nnamespace App;\nuse App\\Models\\Invoice;\nnew Invoice();\n"

- name: php undeclared package
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *php
  head:
    app/Api.php: "<?php\nnamespace App;\nuse GuzzleHttp\\Client;\nnew Client();\n"

- name: php sound and unused imports
  persona: api-compatibility
  expected: approve
  unchanged: *php
  head:
    app/Api.php: "<?php\nnamespace App;\nuse App\\Models;\nuse App\\Models\\{Order, Unused};\nuse Carbon\\Carbon;\nrequire __DIR__ . '/../vendor/autoload.php';\nnew Order(Carbon::now(), Models\\Order::class);\n"

- name: csharp missing namespace
  persona: api-compatibility
  expected: block
  rule: unresolved-import
  unchanged: &csharp
    Shop.csproj: "<Project><ItemGroup><PackageReference Include=\"Serilog.AspNetCore\" /></ItemGroup></Project>\n"
    Models/Order.cs: "namespace Shop.Models;\nclass Order {}\n"
  head:
    Api.cs: "using Shop.Services;\nclass Api {}\n"

- name: csharp undeclared package
  persona: api-compatibility
  expected: gate
  rule: undeclared-package
  unchanged: *csharp
  head:
    Api.cs: "using Dapper;\nclass Api {}\n"

- name: csharp sound imports
  persona: api-compatibility
  expected: approve
  unchanged: *csharp
  head:
    Api.cs: "using System.Linq;\nusing Serilog.Events;\nusing Shop;\nusing Shop.Models;\nclass Api {}\n"

- name: cargo member that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    Cargo.toml: "[workspace]\nmembers = ['crates/*']\n"
    crates/server/Cargo.toml: "[package]\nname = 'server'\n[dependencies]\nroutes.workspace = true\n"
    crates/server/src/main.rs: "fn main() {}\n"
    crates/routes/Cargo.toml: "[package]\nname = 'routes'\n[dependencies]\nstore.workspace = true\n"
    crates/store/Cargo.toml: "[package]\nname = 'store'\ndescription.workspace = true\n"
  base:
    crates/store/src/lib.rs: "pub fn open() {}\npub fn close() {}\n"
  head:
    crates/store/src/lib.rs: "pub fn open() {}\n"

- name: cargo member that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    Cargo.toml: "[workspace]\nmembers = ['crates/*']\n"
    crates/server/Cargo.toml: "[package]\nname = 'server'\n[dependencies]\nroutes.workspace = true\n"
    crates/server/src/main.rs: "fn main() {}\n"
    crates/routes/Cargo.toml: "[package]\nname = 'routes'\n[dependencies]\nstore.workspace = true\n"
    crates/store/Cargo.toml: "[package]\nname = 'store'\ndescription = 'A store'\nkeywords = ['store']\n"
  base:
    crates/store/src/lib.rs: "pub fn open() {}\npub fn close() {}\n"
  head:
    crates/store/src/lib.rs: "pub fn open() {}\n"

- name: npm member that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    package.json: '{ "private": true, "workspaces": ["apps/*", "packages/*"] }'
    apps/web/package.json: '{ "private": true, "scripts": { "dev": "vite" }, "dependencies": { "@shop/ui": "*" } }'
    packages/ui/package.json: '{ "name": "@shop/ui", "version": "1.0.0" }'
  base:
    packages/ui/index.js: "export function open() {}\nexport function close() {}\n"
  head:
    packages/ui/index.js: "export function open() {}\n"

- name: npm member that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    package.json: '{ "private": true, "workspaces": ["apps/*", "packages/*"] }'
    apps/web/package.json: '{ "private": true, "scripts": { "dev": "vite" }, "dependencies": { "@shop/ui": "*" } }'
    packages/ui/package.json: '{ "name": "@shop/ui", "version": "1.0.0", "publishConfig": { "access": "public" } }'
  base:
    packages/ui/index.js: "export function open() {}\nexport function close() {}\n"
  head:
    packages/ui/index.js: "export function open() {}\n"

- name: maven module that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    pom.xml: "<project><artifactId>shop</artifactId><packaging>pom</packaging><scm></scm></project>\n"
    web/pom.xml: "<project><artifactId>shop-web</artifactId><packaging>war</packaging><dependency><artifactId>shop-core</artifactId></dependency></project>\n"
    core/pom.xml: "<project><artifactId>shop-core</artifactId></project>\n"
  base:
    core/src/main/java/Store.java: "public class Store { public void close() {} }\n"
  head:
    core/src/main/java/Store.java: "public class Store {}\n"

- name: maven module that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    pom.xml: "<project><artifactId>shop</artifactId><packaging>pom</packaging><scm></scm></project>\n"
    web/pom.xml: "<project><artifactId>shop-web</artifactId><packaging>war</packaging><dependency><artifactId>shop-core</artifactId></dependency></project>\n"
    core/pom.xml: "<project><artifactId>shop-core</artifactId><distributionManagement></distributionManagement></project>\n"
  base:
    core/src/main/java/Store.java: "public class Store { public void close() {} }\n"
  head:
    core/src/main/java/Store.java: "public class Store {}\n"

- name: gradle module that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    web/build.gradle: "plugins { id 'org.springframework.boot' }\ndependencies { implementation project(':core') }\n"
    core/build.gradle: "plugins { id 'java-library' }\n"
  base:
    core/src/main/java/Store.java: "public class Store { public void close() {} }\n"
  head:
    core/src/main/java/Store.java: "public class Store {}\n"

- name: gradle module that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    web/build.gradle: "plugins { id 'org.springframework.boot' }\ndependencies { implementation project(':core') }\n"
    core/build.gradle: "plugins { id 'maven-publish' }\n"
  base:
    core/src/main/java/Store.java: "public class Store { public void close() {} }\n"
  head:
    core/src/main/java/Store.java: "public class Store {}\n"

- name: go module that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    store/go.mod: "module example.test/shop/store\n"
    api/main.go: "package main\n"
    api/go.mod: "module example.test/shop/api\nrequire example.test/shop/store v0.0.0\n"
  base:
    store/store.go: "package store\n\nfunc Close() {}\n"
  head:
    store/store.go: "package store\n"

- name: go module that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    store/go.mod: "module example.test/shop/store\n"
    api/main.go: "package main\n"
    api/go.mod: "module example.test/shop/api\nrequire example.test/shop/store v1.4.0\n"
  base:
    store/store.go: "package store\n\nfunc Close() {}\n"
  head:
    store/store.go: "package store\n"

- name: python member that only the application uses
  persona: api-compatibility
  expected: approve
  unchanged:
    services/api/pyproject.toml: "[project]\nname = 'api'\ndependencies = ['shop-store', 'uvicorn']\n"
    libs/store/pyproject.toml: "[project]\nname = 'shop-store'\n[build-system]\n"
  base:
    libs/store/src/store/__init__.py: "def load(): ...\ndef close(): ...\n"
  head:
    libs/store/src/store/__init__.py: "def load(): ...\n"

- name: python member that is published
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    services/api/pyproject.toml: "[project]\nname = 'api'\ndependencies = ['shop-store', 'uvicorn']\n"
    libs/store/pyproject.toml: "[project]\nname = 'shop-store'\nclassifiers = []\n[build-system]\n"
  base:
    libs/store/src/store/__init__.py: "def load(): ...\ndef close(): ...\n"
  head:
    libs/store/src/store/__init__.py: "def load(): ...\n"

- name: crate that only a demonstration uses
  persona: api-compatibility
  expected: gate
  rule: published-api-break
  unchanged:
    store/Cargo.toml: "[package]\nname = 'store'\n"
    store-demo/Cargo.toml: "[package]\nname = 'store-demo'\n[dependencies]\nstore = { path = '../store' }\n"
    store-demo/src/main.rs: "fn main() {}\n"
  base:
    store/src/lib.rs: "pub fn open() {}\npub fn close() {}\n"
  head:
    store/src/lib.rs: "pub fn open() {}\n"

- name: script without a manifest
  persona: api-compatibility
  expected: approve
  base:
    scripts/report.py: "def parse(): ...\ndef main(): ...\n"
  head:
    scripts/report.py: "def main(): ...\n"

- name: binary asset that exists
  persona: api-compatibility
  expected: approve
  unchanged:
    src/logo.png: "100644 entry\0aaaaaaaaaaaaaaaaaaaaaaaa"
    src/main.js: ""
  head:
    src/page.js: "import logo from './logo.png';\n"

- name: python directory that is named after an installed package
  persona: api-compatibility
  expected: approve
  unchanged:
    adapters/mercurial/setup_hooks.py: ""
  head:
    adapters/mercurial/helper.py: "from mercurial import commands\n"

- name: java module import
  persona: api-compatibility
  expected: approve
  unchanged: *java
  head:
    src/main/java/com/shop/Names.java: "package com.shop;\nimport module java.base;\nclass Names {}\n"

- name: cargo member whose dependent has metadata but cannot be published
  persona: api-compatibility
  expected: approve
  unchanged:
    server/Cargo.toml: "[package]\nname = 'server'\n[dependencies]\nmail = { path = '../mail' }\n"
    server/src/main.rs: "fn main() {}\n"
    mail/Cargo.toml: "[package]\nname = 'mail'\nkeywords = ['mail']\n[dependencies]\nstore = { path = '../store' }\n"
    store/Cargo.toml: "[package]\nname = 'store'\n"
  base:
    store/src/lib.rs: "pub fn open() {}\npub fn close() {}\n"
  head:
    store/src/lib.rs: "pub fn open() {}\n"
