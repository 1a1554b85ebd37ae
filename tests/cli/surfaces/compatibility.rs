//! A breaking change blocks if a caller remains, elevates if it is in a public API, and is ignored in an application.

use super::audit_change;
use crate::support::Project;

const NO_ISSUES: [&str; 0] = [];

/// A path and its content.
type FixtureFile = (&'static str, &'static str);

/// The files that remove a function in one language. The declaration and the call are each on line 2.
struct RemovalFixture {
    library_manifest: FixtureFile,
    application_manifest: FixtureFile,
    base_source: FixtureFile,
    head_source: FixtureFile,
    caller: FixtureFile,
}

const PYTHON: RemovalFixture = RemovalFixture {
    library_manifest: ("pyproject.toml", "[build-system]\n"),
    application_manifest: ("manage.py", ""),
    base_source: ("shop/cart.py", "def retained(): ...\ndef removed(): ...\n"),
    head_source: ("shop/cart.py", "def retained(): ...\n"),
    caller: ("shop/pay.py", "from shop import cart\ncart.removed()\n"),
};

const TYPESCRIPT: RemovalFixture = RemovalFixture {
    library_manifest: ("package.json", r#"{ "main": "dist/cart.js" }"#),
    application_manifest: ("package.json", r#"{ "private": true }"#),
    base_source: ("src/cart.ts", "export function retained() {}\nexport function removed() {}\n"),
    head_source: ("src/cart.ts", "export function retained() {}\n"),
    caller: ("src/pay.ts", "import * as cart from './cart';\ncart.removed();\n"),
};

const GO: RemovalFixture = RemovalFixture {
    library_manifest: ("go.mod", "module shop\n"),
    application_manifest: ("main.go", "package main\n"),
    base_source: ("cart/cart.go", "package cart\nfunc Removed() {}\n"),
    head_source: ("cart/cart.go", "package cart\n"),
    caller: ("cart/pay.go", "package cart\nfunc pay() { Removed() }\n"),
};

const JAVA: RemovalFixture = RemovalFixture {
    library_manifest: ("pom.xml", "<project><scm></scm></project>"),
    application_manifest: ("pom.xml", "<project/>"),
    base_source: ("src/main/java/Cart.java", "public class Cart {\n  public void removed() {}\n}\n"),
    head_source: ("src/main/java/Cart.java", "public class Cart {\n}\n"),
    caller: ("src/main/java/Pay.java", "class Pay {\n  void pay(Cart cart) { cart.removed(); }\n}\n"),
};

const RUST: RemovalFixture = RemovalFixture {
    library_manifest: ("Cargo.toml", "[package]\nname = 'shop'\n"),
    application_manifest: ("Cargo.toml", "[package]\nname = 'shop'\npublish = false\n"),
    base_source: ("src/lib.rs", "mod pay;\npub fn removed() {}\n"),
    head_source: ("src/lib.rs", "mod pay;\n"),
    caller: ("src/pay.rs", "fn pay() {\n    crate::removed();\n}\n"),
};

const RUBY: RemovalFixture = RemovalFixture {
    library_manifest: ("shop.gemspec", ""),
    application_manifest: ("Gemfile", ""),
    base_source: ("lib/cart.rb", "module Cart\n  def self.removed; end\nend\n"),
    head_source: ("lib/cart.rb", "module Cart\nend\n"),
    caller: ("lib/pay.rb", "require 'cart'\nCart.removed\n"),
};

#[test]
fn classifies_removed_function_by_its_dependents() {
    for fixture in [PYTHON, TYPESCRIPT, GO, JAVA, RUST, RUBY] {
        let (path, _) = fixture.base_source;
        let (caller_path, _) = fixture.caller;
        let head_files = [fixture.head_source];

        let library_run =
            audit_change(&[fixture.library_manifest, fixture.base_source], &head_files).assert_exit_code(3);
        assert_eq!(library_run.list_visible_issues(), [format!("elevate published-api-break {path}:2")]);

        // A Go application needs `go.mod` as well as its `main.go`.
        let mut application_files = vec![GO.library_manifest, fixture.application_manifest, fixture.base_source];
        assert_eq!(audit_change(&application_files, &head_files).list_visible_issues(), NO_ISSUES, "{path}");

        application_files.push(fixture.caller);
        let caller_run = audit_change(&application_files, &head_files)
            .assert_exit_code(1)
            .assert_output_contains(&format!("{caller_path}:2"));
        assert_eq!(caller_run.list_visible_issues(), [format!("block broken-caller {path}:2")]);
    }
}

#[test]
fn follows_symbol_moved_behind_reexport() {
    let project = Project::with_files(&[
        ("pyproject.toml", "[build-system]\n"),
        ("shop/__init__.py", "from ._old import total\n"),
        ("shop/_old.py", "def total(items): ...\n"),
        ("tests/test_total.py", "import shop\nshop.total([])\n"),
    ]);
    project.run_git(&["rm", "-q", "shop/_old.py"]);
    project.commit_files(&[
        ("shop/__init__.py", "from ._new import total\n"),
        ("shop/_new.py", "def total(items, tax=0): ...\n"),
    ]);
    assert_eq!(project.run_audit(&[]).assert_exit_code(0).list_visible_issues(), NO_ISSUES);

    project.commit_files(&[("shop/_new.py", "def total(items, tax): ...\n")]);
    project
        .run_audit(&[])
        .assert_exit_code(1)
        .assert_output_contains("now requires `tax`")
        .assert_output_contains("tests/test_total.py:2");
}

#[test]
fn elevates_contract_breaks_and_destructive_migrations() {
    let specification = "openapi: 3.0.0\npaths:\n  /orders:\n    get: {}\n";
    let run = audit_change(
        &[
            ("api.yaml", &format!("{specification}    post: {{}}\n")),
            ("order.proto", "message Order {\n  int32 id = 1;\n}\n"),
        ],
        &[
            ("api.yaml", specification),
            ("order.proto", "message Order {\n  string id = 1;\n}\n"),
            ("migrations/2.sql", "ALTER TABLE orders DROP COLUMN note;\n"),
        ],
    );

    let mut issues = run.assert_exit_code(3).assert_output_contains("`POST /orders` was removed").list_visible_issues();
    issues.sort();
    let expected =
        ["destructive-migration migrations/2.sql:1", "openapi-break api.yaml:5", "protobuf-break order.proto:2"];
    assert_eq!(issues, expected.map(|issue| format!("elevate {issue}")));
}

#[test]
fn reports_unparsable_openapi_document_as_unreviewed() {
    let run =
        audit_change(&[("api.json", r#"{ "openapi": "3.0.0", "paths": {} }"#)], &[("api.json", "{ \"openapi\": ")]);
    assert!(run.assert_exit_code(3).list_skipped_files("unreviewed").concat().contains("does not parse"));
}

#[test]
fn elevates_new_field_omitted_by_copy_in_another_file() {
    let render_interface = |extra_fields: &str| {
        format!("export interface User {{\n  id: string;\n  name: string;\n  email: string;\n{extra_fields}}}\n")
    };
    let render_copy_function = |extra_properties: &str| {
        let properties = format!("id: user.id, name: user.name, email: user.email{extra_properties}");
        format!("export function copy(user: User): User {{\n  return {{ {properties} }};\n}}\n")
    };
    let base_files = [("user.ts", &*render_interface("")), ("copy.ts", &*render_copy_function(""))];
    let extended_interface = ("user.ts", &*render_interface("  phone?: string;\n"));
    let updated_copy = ("copy.ts", &*render_copy_function(", phone: user.phone"));

    let run = audit_change(&base_files, &[extended_interface]).assert_output_contains("`copy` (copy.ts:1)");
    assert_eq!(run.list_visible_issues(), ["elevate dropped-field user.ts:5"]);
    assert_eq!(audit_change(&base_files, &[extended_interface, updated_copy]).list_visible_issues(), NO_ISSUES);
}

#[test]
fn finds_dropped_java_field_beside_non_ascii_field_name() {
    let render_class = |extra_fields: &str| {
        format!("class User {{\n  String id;\n  String name;\n  String überschrift;\n{extra_fields}}}\n")
    };
    let mapper = "class Mapper {\n  User copy(User user) {\n    return new User(user.id, user.name, user.überschrift);\n  }\n}\n";
    let base_files = [("User.java", &*render_class("")), ("Mapper.java", mapper)];

    let run = audit_change(&base_files, &[("User.java", &render_class("  String phone;\n"))]);
    assert_eq!(run.list_visible_issues(), ["elevate dropped-field User.java:5"]);
}

#[test]
fn elevates_disabled_tests_and_notes_removed_tests() {
    let render_test = |modifier: &str, extra_assertion: &str| {
        format!("it{modifier}('adds', () => {{\n  expect(a).toBe(1);\n{extra_assertion}}});\n")
    };
    let path = "cart.test.js";
    let assertion = "  expect(b).toBe(2);\n";
    let base_source = render_test("", assertion);

    for (head_source, expected) in [
        (render_test(".skip", assertion), "elevate skipped-test"),
        (render_test(".only", assertion), "elevate focused-test"),
        (render_test("", ""), "note removed-assertion"),
        ("// Nothing.\n".into(), "note deleted-test"),
    ] {
        let run = audit_change(&[(path, &base_source)], &[(path, &head_source)]);
        assert_eq!(run.list_visible_issues(), [format!("{expected} {path}:1")]);
    }
}

#[test]
fn notes_new_logic_without_test_changes() {
    let test_file = ("tests/test_cart.py", "def test_total(): ...\n");
    let source_file = ("cart.py", "def total(a):\n    if a:\n        return 1\n    if not a:\n        return 2\n");
    assert_eq!(
        audit_change(&[test_file], &[source_file]).assert_exit_code(0).list_visible_issues(),
        ["note untested-logic cart.py:2"]
    );
    assert_eq!(audit_change(&[], &[source_file, test_file]).list_visible_issues(), NO_ISSUES);
}

#[test]
fn follows_package_moved_to_another_source_root() {
    let project = Project::with_files(&[
        ("pyproject.toml", "[build-system]\n"),
        ("shop/__init__.py", "from shop.cart import total\n"),
        ("shop/cart.py", "def total(items): ...\n"),
        ("tests/test_total.py", "from shop.cart import total\n"),
    ]);
    project.write_file("packages/core/README.md", "Core.\n");
    project.run_git(&["mv", "shop", "packages/core/shop"]);
    project.commit_files(&[]);
    assert_eq!(project.run_audit(&[]).list_visible_issues(), NO_ISSUES);

    project.run_git(&["mv", "packages/core/shop", "packages/core/store"]);
    project.commit_files(&[]);
    project.run_audit(&[]).assert_exit_code(1).assert_output_contains("tests/test_total.py:1");
}

#[test]
fn allows_widened_types_unless_overridable() {
    let render_java = |modifier: &str, element_type: &str| {
        format!("public {modifier} class A {{\n  public void add(List<{element_type}> items) {{}}\n}}\n")
    };
    let render_go = |template: &str, key_type: &str| format!("package a\n{}\n", template.replace('T', key_type));
    let render_rust = |signature: &str| format!("pub {signature} {{ todo() }}\n");
    let go_function = "func Set(key T) {}";
    let go_interface = "type Store interface { Set(key T) }";
    let manifests = [GO, JAVA, RUST].map(|fixture| fixture.library_manifest);

    for (path, base_source, head_source, is_breaking) in [
        ("A.java", render_java("final", "Integer"), render_java("final", "? extends Number"), false),
        ("A.java", render_java("final", "Integer"), render_java("final", "? extends String"), true),
        ("A.java", render_java("", "Integer"), render_java("", "? extends Number"), true),
        ("a.go", render_go(go_function, "string"), render_go(go_function, "any"), false),
        ("a.go", render_go(go_interface, "string"), render_go(go_interface, "any"), true),
        ("src/lib.rs", render_rust("async fn a() -> u8"), render_rust("fn a() -> impl Future<Output = u8>"), false),
        ("src/lib.rs", render_rust("async fn a() -> u8"), render_rust("fn a() -> impl Future<Output = i8>"), true),
    ] {
        let base_files = [&manifests[..], &[(path, &base_source)]].concat();
        let run = audit_change(&base_files, &[(path, &head_source)]);
        assert_eq!(run.list_visible_issues().len(), usize::from(is_breaking), "{head_source}");
    }
}

#[test]
fn compares_unexported_go_type_returned_by_public_function() {
    let audit_signature_change = |constructor: &str| {
        let base_source = format!("package a\ntype client struct{{}}\nfunc (client) Do() {{}}\n{constructor}");
        let head_source = base_source.replace("Do()", "Do(times int)");
        audit_change(&[("go.mod", "module a\n"), ("a.go", &base_source)], &[("a.go", &head_source)])
            .list_visible_issues()
    };

    assert_eq!(audit_signature_change(""), NO_ISSUES);
    assert_eq!(audit_signature_change("func New() *client { return nil }\n"), ["elevate published-api-break a.go:3"]);
}

#[test]
fn finds_inherent_method_wherever_its_impl_block_is() {
    let declaration = "pub struct Pool;\n";
    let block = "impl Pool { pub fn open() {} }";
    let base_source = format!("{declaration}{block}\n");
    let root = "pub mod extra;\npub mod pool;\npub fn run() { pool::Pool::open(); }\n";
    let base = [RUST.library_manifest, ("src/lib.rs", root), ("src/pool.rs", &base_source), ("src/extra.rs", "")];

    for (same_file, other_file, is_breaking) in [
        ("mod a { mod b { use crate::pool::Pool; @ } }", "", false),
        ("const _: () = { @ };", "", false),
        ("fn register() { @ }", "", false),
        ("", "use crate::pool::Pool; @", false),
        ("", "mod a { use crate::pool::Pool; const _: () = { @ }; }", false),
        ("", "use crate::pool::Pool as Alias; impl Alias { pub fn open() {} }", false),
        ("mod a { struct Pool; @ }", "", true),
        ("const _: () = { struct Pool; @ };", "", true),
        ("#[cfg(test)] mod tests { use super::*; @ }", "", true),
    ] {
        let head_source = format!("{declaration}{}\n", same_file.replace('@', block));
        let run =
            audit_change(&base, &[("src/pool.rs", &head_source), ("src/extra.rs", &other_file.replace('@', block))]);
        assert_eq!(!run.list_visible_issues().is_empty(), is_breaking, "{same_file}{other_file}");
    }
}
