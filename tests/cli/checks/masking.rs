use super::secrets::generate_token;
use crate::support::{CapturedOutput, Project};

#[test]
fn credentials_of_every_syntax_are_absent_from_the_results_and_the_output() {
    let token = generate_token(24);
    let files = [
        (".env", format!("STRIPE_KEY={token}\nDB_PASSWORD=walnut;crème tree\n")),
        ("config.yml", "db:\n  password: |\n    walnut one\n  host: primary\n".to_owned()),
        (".netrc", "machine api.corp.net\nlogin deploy\npassword walnuttwo\n".to_owned()),
        ("backup.sh", "mysqldump -u root -pwalnutthree shop\n".to_owned()),
        ("main.tf", "variable \"db_password\" {\n  default = \"walnut four\"\n}\n".to_owned()),
        ("db.yaml", "kind: Secret\nstringData:\n  dsn: walnut five\n".to_owned()),
        ("near.yml", "db:\n  password: walnut eight\n  note: Primary (EU)\n".to_owned()),
        ("near.ini", "[db]\npassword = walnut nine\nhosts = a,\n".to_owned()),
        ("flow.yml", "db: {user: a, password: walnutten}\n".to_owned()),
        ("single.yml", "password: walnuteleven".to_owned()),
        ("secrets/db.txt", "walnut six".to_owned()),
        ("api.py", "import requests\nrequests.get(URL, auth=(\"app\", \"walnut seven\"), verify=False)\n".to_owned()),
    ];
    let project = Project::with_files(&[]);
    project.commit_files(&files.each_ref().map(|(path, text)| (*path, text.as_str())));
    let run = project.run_audit(&[]);
    assert!(run.list_visible_issues().iter().any(|issue| issue.ends_with(" api.py:2")), "{}", run.stdout);
    assert!(project.read_file("tribunal-results/records/change.diff").contains("+    [masked]\n+  host: primary\n"));
    for value in ["walnut", "crème", &token] {
        assert!(!run.stdout.contains(value) && !run.stderr.contains(value), "{value}");
        let search = project
            .build_program_command("git")
            .args(["grep", "--no-index", value, "tribunal-results"])
            .output()
            .unwrap();
        assert_eq!(search.status.code(), Some(1), "{}", String::from_utf8_lossy(&search.stdout));
    }
}

#[test]
fn a_password_that_is_a_word_does_not_mask_paths_or_identifiers() {
    for password in ["postgres", "warehouse", "postgres16"] {
        let path = format!("{password}/{password}_client.py");
        let source = format!("import requests\nrequests.get({password}_url, verify=False)\n");
        let project = Project::with_files(&[]);
        project.commit_files(&[(&path, &source), ("db.env", &format!("DB_PASSWORD={password}\n"))]);
        let mut command = project.build_command(&["audit", "--format", "json"]);
        let run = CapturedOutput::from_command(command.env("POSTGRES_PASSWORD", password));
        assert!(run.list_visible_issues().iter().any(|issue| issue.ends_with(&format!(" {path}:2"))), "{}", run.stdout);
        assert!(project.read_file("tribunal-results/records/change.diff").contains(&format!("get({password}_url,")));
    }
}
