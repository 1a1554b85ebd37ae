//! Every lock file format yields the same packages, including transitive ones.

use super::audit_change;
use super::mock_services::{ADVISORY_POLICY, MockServices, build_advisory, collect_queried_packages};
use crate::support::Project;

const EXPECTED_PACKAGES: [&str; 2] = ["@scope/top 1.0.0", "leaf 2.0.0"];

const PACKAGE_LOCK: &str = r#"{
  "lockfileVersion": 3,
  "packages": {
    "": { "name": "shop", "version": "0.1.0" },
    "node_modules/own": { "resolved": "packages/own", "link": true },
    "packages/own": { "version": "0.1.0" },
    "node_modules/@scope/top": {
      "version": "1.0.0"
    },
    "node_modules/@scope/top/node_modules/alias": {
      "name": "leaf",
      "version": "2.0.0"
    }
  }
}
"#;

const PNPM_LOCK: &str = "\
lockfileVersion: '9.0'

packages:

  '@scope/top@1.0.0':
    resolution: {integrity: sha512-a}

  leaf@2.0.0:
    resolution: {integrity: sha512-b}

  local@file:../local:
    resolution: {directory: ../local, type: directory}

snapshots:

  '@scope/top@1.0.0(leaf@2.0.0)': {}
";

const YARN_LOCK: &str = r#"# yarn lockfile v1

"@scope/top@^1.0.0", "@scope/top@~1.0.0":
  version "1.0.0"
  dependencies:
    version "^9.0.0"

"alias@npm:leaf@^2":
  version "2.0.0"
"#;

const BERRY_LOCK: &str = r#"__metadata:
  version: 8

"@scope/top@npm:^1.0.0, @scope/top@npm:~1.0.0":
  version: 1.0.0
  resolution: "@scope/top@npm:1.0.0"

"leaf@npm:^2":
  version: 2.0.0

"shop@workspace:.":
  version: 0.0.0-use.local
"#;

#[test]
fn parses_npm_pnpm_and_yarn_formats() {
    let nested_lock = r#"{ "dependencies": { "@scope/top":
        { "version": "1.0.0", "dependencies": { "alias": { "version": "npm:leaf@2.0.0" } } } } }"#;
    let build_pnpm_lock = |top: &str, leaf: &str| {
        format!("packages:\n  {top}:\n    resolution: {{integrity: a}}\n  {leaf}:\n    resolution: {{integrity: b}}\n")
    };
    for file in [
        ("package-lock.json", PACKAGE_LOCK),
        ("npm-shrinkwrap.json", nested_lock),
        ("pnpm-lock.yaml", PNPM_LOCK),
        ("pnpm-lock.yaml", &build_pnpm_lock("/@scope/top@1.0.0(@a/b@2.0.0)", "/leaf@2.0.0")),
        ("pnpm-lock.yaml", &build_pnpm_lock("/@scope/top/1.0.0_leaf@2.0.0", "/leaf/2.0.0")),
        ("yarn.lock", YARN_LOCK),
        ("yarn.lock", BERRY_LOCK),
    ] {
        assert_eq!(collect_queried_packages(&[], &[file]), EXPECTED_PACKAGES, "{}", file.1);
    }
}

#[test]
fn parses_pip_pipenv_poetry_and_uv_formats() {
    let requirements = "# pinned\nSome_Top[extra] == 1.0 ; python_version > '3' \\\n    --hash=sha256:ab\n\
        leaf==2.0  # via some-top\nloose>=1\n-e .\n";
    let poetry = "[[package]]\nname = 'Some.Top'\nversion = '1.0'\n[[package]]\nname = 'leaf'\nversion = '2.0'\n";
    let uv = format!("{poetry}[[package]]\nname = 'shop'\nversion = '0.1'\nsource = {{ editable = '.' }}\n");
    let pipenv =
        r#"{ "default": { "some-top": { "version": "==1.0" } }, "develop": { "leaf": { "version": "==2.0" } } }"#;
    for file in [
        ("requirements/base.txt", requirements),
        ("requirements.txt", &requirements.replace('\n', "\r")),
        ("poetry.lock", poetry),
        ("uv.lock", &uv),
        ("pylock.toml", &poetry.replace("package", "packages")),
        ("Pipfile.lock", pipenv),
        ("pyproject.toml", "[project]\ndependencies = ['some-top==1.0', 'leaf (==2.0)']\n"),
    ] {
        assert_eq!(collect_queried_packages(&[], &[file]), ["leaf 2.0", "some-top 1.0"], "{}", file.0);
    }
}

#[test]
fn parses_cargo_go_and_bundler_formats() {
    let policy = (ADVISORY_POLICY.0, "dependencies = { advisories = true, public-registries = ['registry.example'] }");
    let cargo = "[[package]]\nname = 'shop'\nversion = '0.1.0'\n\
        [[package]]\nname = 'leaf'\nversion = '2.0.0'\nsource = 'sparse+https://registry.example/'\n";
    let go = "module shop\n\nrequire (\n\tgithub.com/a/top v1.0.0\n\tgithub.com/a/old v1.0.0 // indirect\n\
        \tgithub.com/a/near v1.0.0\n)\n\nreplace (\n\tgithub.com/a/old => github.com/b/fork v1.1.0\n\
        \tgithub.com/a/near => ../near\n)\n";
    let gems = "PATH\n  remote: .\n  specs:\n    shop (0.1.0)\n\nGEM\n  remote: https://registry.example/\n  specs:\n    \
        top (1.0.0-x86_64-linux)\n      other (~> 3)\n\nDEPENDENCIES\n  top (~> 1)\n";
    assert_eq!(
        collect_queried_packages(&[policy], &[("Cargo.lock", cargo), ("go.mod", go), ("Gemfile.lock", gems)]),
        ["github.com/a/top 1.0.0", "github.com/b/fork 1.1.0", "pkg:cargo/leaf 2.0.0", "top 1.0.0"]
    );
}

#[test]
fn parses_composer_formats_and_withholds_private_packages() {
    let build_entry = |name: &str, version: &str| serde_json::json!({ "name": name, "version": version, "notification-url": "https://registry.example/" });
    let lock = serde_json::json!({
        "packages": [build_entry("a/top", "v1.0.0"), build_entry("shop/own", "1.0.0"), build_entry("a/tip", "dev-main")],
        "packages-dev": [build_entry("a/leaf", "2.0.0"), { "name": "a/local", "version": "1.0.0" }],
    });
    let lock = serde_json::to_string_pretty(&lock).unwrap();
    let manifest = r#"{ "name": "shop/site", "require": { "php": "8.5", "A/Top": "1.0.0", "a/loose": "^1" } }"#;
    let private_manifest = r#"{ "repositories": [{ "type": "composer", "url": "https://registry.example/" }] }"#;

    for text in [format!("\u{feff}{}", lock.replace('\n', "\r\n")), lock.clone()] {
        let packages = collect_queried_packages(&[("composer.json", manifest)], &[("composer.lock", &text)]);
        assert_eq!(packages, ["a/leaf 2.0.0", "a/top 1.0.0"]);
    }
    assert_eq!(collect_queried_packages(&[], &[("composer.json", manifest)]), ["a/top 1.0.0"]);
    assert_eq!(collect_queried_packages(&[("composer.json", private_manifest)], &[("composer.lock", &lock)]), [""; 0]);
}

#[test]
fn parses_nuget_formats_and_withholds_private_packages() {
    const PROJECT: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<Project>
  <PropertyGroup><LeafVersion>[2.0.0,3)</LeafVersion></PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Top" Version="1.0.0" />
    <PackageReference Include="Leaf"><Version>$(LeafVersion)</Version></PackageReference>
    <PackageReference Include="Floating" Version="1.*" />
    <PackageReference Include="Shop.Core" Version="1.0.0" />
  </ItemGroup>
</Project>
"#;
    const CENTRAL: &str = r#"<Project><PackageVersion Include="Top" Version="1.0.0" /><PackageVersion Include="Leaf" Version="2.0.0" /></Project>"#;
    const CONFIG: &str =
        r#"<packages><package id="Top" version="1.0.0" /><package id="Leaf" version="2.0.0" /></packages>"#;
    const LOCK: &str = r#"{ "version": 1, "dependencies": { "net10.0": {
  "Top": { "type": "Direct", "requested": "[1.0.0, )", "resolved": "1.0.0" },
  "Leaf": { "type": "Transitive", "resolved": "2.0.0" },
  "own": { "type": "Project" }
} } }"#;
    const SOURCES: &str = r#"<configuration><packageSources><add key="a" value="https://feed.example/" /></packageSources></configuration>"#;

    for (path, clean) in [
        ("Shop.Web.csproj", PROJECT),
        ("Directory.Packages.props", CENTRAL),
        ("packages.config", CONFIG),
        ("packages.lock.json", LOCK),
    ] {
        for text in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
            assert_eq!(collect_queried_packages(&[], &[(path, &text)]), ["Leaf 2.0.0", "Top 1.0.0"], "{path}");
        }
        assert_eq!(collect_queried_packages(&[("NuGet.Config", SOURCES)], &[(path, clean)]), [""; 0], "{path}");
    }
}

#[test]
fn resolves_pom_versions_from_properties_and_parent() {
    let build_pom = |version: &str| {
        format!(
            "<project xmlns='urn:pom'>\n<parent><groupId>com.acme</groupId></parent>\n\
             <properties>\n<top.version>{version}</top.version>\n</properties>\n<dependencies>\n\
             <dependency><groupId>org.a</groupId><artifactId>top</artifactId><version>${{top.version}}</version></dependency>\n\
             <dependency><groupId>org.a</groupId><artifactId>leaf</artifactId><version>${{leaf}}</version></dependency>\n\
             </dependencies></project>\n"
        )
    };
    let parent = ("pom.xml", "<project><properties><leaf>2.0</leaf></properties></project>");
    assert_eq!(
        collect_queried_packages(&[parent], &[("shop/pom.xml", &build_pom("1.0"))]),
        ["org.a:leaf 2.0", "org.a:top 1.0"]
    );

    let services =
        MockServices::with_records(vec![("1.1", build_advisory("A-1", "HIGH", "Maven", "org.a:top", "1.2"))]);
    let run =
        services.audit_with_full(&[ADVISORY_POLICY, ("pom.xml", &build_pom("1.0"))], &[("pom.xml", &build_pom("1.1"))]);
    assert_eq!(run.list_visible_issues(), ["elevate vulnerable-dependency pom.xml:4"]);
}

#[test]
fn prefers_lock_file_to_manifest() {
    let manifest = ("web/package.json", r#"{ "dependencies": { "exact": "1.0.0", "loose": "^1" } }"#);
    assert_eq!(collect_queried_packages(&[], &[manifest]), ["exact 1.0.0"]);
    assert_eq!(collect_queried_packages(&[], &[manifest, ("yarn.lock", YARN_LOCK)]), EXPECTED_PACKAGES);
}

#[test]
fn ignores_switch_of_package_manager() {
    let project = Project::with_files(&[ADVISORY_POLICY, ("yarn.lock", YARN_LOCK)]);
    project.run_git(&["rm", "-q", "yarn.lock"]);
    project.commit_files(&[("package-lock.json", PACKAGE_LOCK)]);
    let services = MockServices::with_records(Vec::new());
    services.run_audit(&project, &["--full"], &[]).assert_exit_code(0);
    assert_eq!(services.list_request_paths(), [""; 0]);
}

#[test]
fn elevates_unreadable_file_when_policy_requires_lookup() {
    for (path, text) in [
        ("package-lock.json", PACKAGE_LOCK),
        ("pnpm-lock.yaml", PNPM_LOCK),
        ("yarn.lock", YARN_LOCK),
        ("Cargo.lock", ""),
        ("Gemfile.lock", ""),
        ("pom.xml", ""),
    ] {
        let conflict = format!("<<<<<<< ours\n{text}=======\n>>>>>>> theirs\n");
        let run = MockServices::with_records(Vec::new()).audit_with_full(&[ADVISORY_POLICY], &[(path, &conflict)]);
        assert!(
            run.list_skipped_files("unreviewed").concat().contains("its packages could not be read"),
            "{path}: {}",
            run.stdout
        );
    }
}

#[test]
fn reports_unsupported_format() {
    audit_change(&[], &[("mix.lock", "%{}\n")])
        .assert_exit_code(0)
        .assert_output_contains("Advisories were not checked for `mix.lock`");
}

#[test]
fn elevates_git_branch_unless_locked() {
    let manifest = ("Cargo.toml", "[dependencies]\nleaf = { git = 'https://example.com/leaf' }\n");
    assert_eq!(
        audit_change(&[], &[manifest]).assert_exit_code(3).list_visible_issues(),
        ["elevate unpinned-git-dependency Cargo.toml:2"]
    );
    let locked_run = audit_change(&[("Cargo.lock", "version = 4\n")], &[manifest]).assert_exit_code(0);
    assert_eq!(locked_run.list_visible_issues(), ["note unpinned-git-dependency Cargo.toml:2"]);
}
