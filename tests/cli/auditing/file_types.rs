//! A file needs no analysis only when its type is known to hold no code.

use super::{INJECTION, blocked_at};
use crate::support::Project;

const PERL: &str = "sub check { die unless $_[0] }\n1;\n";

#[track_caller]
fn list_unreviewed_paths(project: &Project) -> Vec<String> {
    let entries = project.run_audit(&[]).list_skipped_files("unreviewed");
    entries.iter().map(|entry| entry.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn code_and_unknown_types_elevate() {
    let files: [(&str, &[u8]); 14] = [
        (".envrc", b"if true; then\n"),
        ("Jenkinsfile", b"sh params.COMMAND\n"),
        ("LICENSE", b"#!/usr/bin/env fish\nrun\n"),
        ("bin/plugin.dll", b"MZ\0\0"),
        ("bundle.zip", b"PK\x03\x04\0"),
        ("deploy.ps1", b"Invoke-Expression $args[0]\n"),
        ("firmware.xyz", b"\0\x01"),
        ("history.cgi", b"run(input)\n"),
        ("hooks.xyz", b"run(input)\n"),
        ("install.csh", b"eval $1\n"),
        ("logo.svg", b"<svg onload=\"run()\"/>\n"),
        ("notes.txt", b"<?php run($_GET['a']);\n"),
        ("tests/tool.jar", b"PK\x03\x04\0"),
        ("version.py.in", b"run('@NAME@')\n"),
    ];
    let project = Project::with_files(&[]);
    files.iter().for_each(|(path, bytes)| project.write_file(path, bytes));
    assert_eq!(list_unreviewed_paths(&project), files.map(|(path, _)| path));
}

#[test]
fn docs_data_assets_and_config_do_not_elevate() {
    let project = Project::with_files(&[]);
    let names = "LICENSE-MIT INSTALL COPYING.LESSER .prettierrc .env.local go.sum site.scss de.po nginx.conf.template \
                 requirements/dev.in testdata/case.golden";
    names.split(' ').for_each(|name| project.write_file(name, "a\n"));
    project.write_file("Dockerfile.dev", "FROM scratch\n");
    project.write_file("logo.svg", "<svg><path d=\"M0 0\"/></svg>\n");
    project.write_file("pom.xml", "<project><version>${revision}</version></project>\n");
    project.write_file("guide.pdf", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n");
    project.write_file("tests/data/sample.zip", b"PK\x03\x04\0");
    project.write_file("empty.marker", "");
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn a_template_elevates_when_code_that_no_check_reads_changes() {
    let cases = [
        ("a.html", "<script>\nshow(1);\n</script>\n", "<script>\nshow({{ count }});\n</script>\n", 0),
        ("a.html", "<script>\nshow(1);\n</script>\n", "<script>\nshow(1;\n</script>\n", 3),
        ("a.html", "<p>\n", "<p><?php run($_GET['a']); ?>\n", 3),
        ("a.html", "<p>\n", "<p>{{ name\n", 3),
        ("a.html", "<p>\n", "<script type=\"application/ld+json\">{\"name\": 1}</script>\n", 0),
        ("a.html.erb", "<p>\n", "<% if name %><p><%= name %>\n", 3),
        ("a.vue", "<template/>\n", "<template lang=\"pug\">\np(v-html='a')\n</template>\n", 3),
        ("setup.py.j2", "a = 1\n", "a = {{ count }}\n", 3),
        ("a.mdx", "# Setup\n", "# Setup\n\n```sh\nexport PORT=1\n```\n", 0),
        ("a.mdx", "# Setup\n", "# Setup\n\nexport const total = run();\n", 3),
        ("a.liquid", "<p>{{ name }}</p>\n", "<b>{{ name }}</b>\n", 0),
        ("a.liquid", "<p>{{ name | escape }}</p>\n", "<p>{{ name }}</p>\n", 3),
        ("a.slim", "p = name\n", "p == name\n", 3),
    ];
    for (path, old_text, new_text, expected_status) in cases {
        let project = Project::with_files(&[(path, old_text)]);
        project.write_file(path, new_text);
        assert_eq!(project.run_audit(&[]).exit_code, expected_status, "{path}: {new_text}");
    }
}

#[test]
fn doctor_gives_the_share_of_code_that_is_analysed_and_names_the_rest() {
    let files = [("a.py", ""), ("b.vue", ""), ("bin/c", "#!/usr/bin/env ruby\n"), ("d.pl", PERL), ("e.md", "Notes\n")];
    let diagnoses = Project::with_files(&files).run_tribunal(&["doctor", "--format", "json"]).stdout;
    assert!(diagnoses.contains("3 of 4 files that may hold code (75%)"), "{diagnoses}");
    assert!(diagnoses.contains("not analysed: Perl (1)"), "{diagnoses}");
}

#[test]
fn deleting_or_moving_unsupported_code_elevates() {
    let project =
        Project::with_files(&[("auth.pl", PERL), ("t/debug.lua", "run()\n"), ("a.jar", "\0"), ("b.md", "Notes\n")]);
    project.run_git(&["rm", "-q", "auth.pl", "a.jar"]);
    project.run_git(&["mv", "t/debug.lua", "debug.lua"]);
    project.run_git(&["mv", "b.md", "c.md"]);
    assert_eq!(list_unreviewed_paths(&project), ["a.jar", "auth.pl", "debug.lua"]);
}

#[test]
fn policy_accepts_text_checks_by_language_or_extension() {
    let policy = "[paths]\ntext-only-languages = ['shell', 'ERB', '.xyz']\n";
    let project = Project::with_files(&[(".tribunal/config.toml", policy)]);
    project.commit_files(&[
        ("a.fish", "true\n"),
        ("bin/b.sh", "if true\n"),
        ("c.erb", "<% if c %>\n"),
        ("d.xyz", "d\n"),
    ]);
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn source_under_a_less_usual_name_is_analysed() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("shop.wsgi", INJECTION)]);
    assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at("shop.wsgi", 4));
}

#[test]
fn bytes_outside_utf8_do_not_keep_a_file_from_review() {
    let project = Project::with_files(&[]);
    project.write_file("labels.properties", b"title=R\xe9sum\xe9\n");
    project.run_audit(&[]).assert_exit_code(0);
    project.write_file("view.py", [INJECTION.as_bytes(), b"NAME = 'Z\xfcrich'\n"].concat());
    assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn the_summary_lists_the_files_that_got_text_checks_only() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("app.py", "LIMIT = 3\n"), ("settings.toml", "limit = 3\n")]);
    assert_eq!(
        project.run_audit(&[]).assert_exit_code(0).parse_json()["textOnly"],
        serde_json::json!(["settings.toml"])
    );
    let summary = project.read_file("tribunal-results/summary.md");
    assert!(summary.contains("1 file got text checks only</summary>\n\n- `settings.toml`"), "{summary}");
}
