//! `tribunal debug`: snapshots of each frontend's output and of function summaries.

use crate::support::Project;

const SAMPLES: &[(&str, &str)] = &[
    (
        "sample.py",
        "import os\n\nclass Job:\n    def __init__(self, name):\n        self.name = name\n\n\
         def is_word(text):\n    return text.isalnum()\n\n\
         def run(names, strict):\n    for name in names:\n        try:\n            if strict and not is_word(name):\n                \
         continue\n            os.system(f'ls {name}')\n        except OSError:\n            break\n",
    ),
    (
        "sample.ts",
        "import { exec } from 'node:child_process';\n\nexport function run({ name }: Job, parts: string[]) {\n  \
         const label = name ?? 'none';\n  { const label = 1; parts.push(label); }\n  parts.push(label);\n  \
         parts.forEach((part) => exec(`ls ${part}`));\n}\n",
    ),
    (
        "sample.go",
        "package sample\n\nimport \"os\"\n\ntype Store struct{ root string }\n\n\
         func (s *Store) Read(name string) ([]byte, error) {\n\tswitch name {\n\tcase \"a\", \"b\":\n\t\t\
         return os.ReadFile(name)\n\t}\n\tdata, err := os.ReadFile(s.root + name)\n\treturn data, err\n}\n",
    ),
    (
        "Sample.java",
        "import java.sql.Statement;\n\nclass Sample {\n  private Statement statement;\n\n  \
         String quote(String value) { return \"'\" + value.replace(\"'\", \"''\") + \"'\"; }\n\n  \
         void find(String name, int limit) throws Exception {\n    try {\n      \
         statement.execute(\"SELECT 1 FROM t WHERE a = \" + name + \" LIMIT \" + limit);\n    } finally {\n      \
         statement.close();\n    }\n  }\n}\n",
    ),
    (
        "sample.rb",
        "class Sample\n  def run(name)\n    raise ArgumentError unless name =~ /\\A\\w+\\z/\n    @name = name\n    \
         [name].each { |item| system(\"ls #{item}\") }\n  end\nend\n",
    ),
    (
        "sample.rs",
        "use std::fs;\n\npub fn read(name: Option<&str>) -> String {\n    let Some(name) = name else { return String::new() };\n    \
         match name {\n        \"a\" => String::new(),\n        _ => fs::read_to_string(format!(\"data/{name}\")).unwrap(),\n    }\n}\n",
    ),
];

#[test]
fn the_ir_and_summaries_of_each_language_match_their_snapshots() {
    let project = Project::with_files(SAMPLES);
    for (path, _) in SAMPLES {
        let [ir, summary] =
            ["ir", "summary"].map(|form| project.run_tribunal(&["debug", form, path]).assert_exit_code(0).stdout);
        insta::assert_snapshot!(path.to_lowercase().replace('.', "_"), format!("{ir}\n{summary}"));
    }
}

#[test]
fn a_file_that_is_not_source_code_is_an_error() {
    let project = Project::with_files(&[("notes.txt", "text\n")]);
    project.run_tribunal(&["debug", "ir", "notes.txt"]).assert_exit_code(2).assert_output_contains("not source code");
}
