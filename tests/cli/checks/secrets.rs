use crate::support::Project;

/// Builds the value at run time, so that the source contains no credential.
pub(super) fn generate_token(length: usize) -> String {
    tribunal::text::compute_digest(["any"]).chars().cycle().take(length).collect()
}

#[test]
fn a_secret_blocks_in_any_text_file_and_is_never_echoed() {
    let value = generate_token(36);
    for (path, line, rule) in [
        ("deploy.sh", "export GH=ghp_@", "committed-token"),
        ("README.md", "Use npm_@ to publish.", "committed-token"),
        (".env", "SESSION_SECRET=@", "hard-coded-credential"),
        ("settings.xml", "<password>@</password>", "hard-coded-credential"),
        ("Dockerfile", "ENV API_TOKEN @", "hard-coded-credential"),
        ("db.go", "package db; const url = \"postgres://app:@\\x40db.shop.net/orders\"", "hard-coded-credential"),
    ] {
        let project = Project::with_files(&[]);
        project.commit_files(&[(path, &(line.replace('@', &value).replace("\\x40", "@") + "\n"))]);
        let run = project.run_audit(&[]).assert_exit_code(1);
        assert_eq!(run.list_blocking_issues(), [format!("block {rule} {path}:1")]);
        let outputs = [run.stdout, run.stderr, project.run_tribunal(&["audit"]).stdout];
        assert!(outputs.iter().all(|text| !text.contains(&value)), "{path}");
        let grep_status = project
            .build_program_command("git")
            .args(["grep", "--no-index", "-q", &value, "tribunal-results"])
            .status();
        assert_eq!(grep_status.unwrap().code(), Some(1), "{path}");
    }
}

#[test]
fn the_file_role_determines_the_disposition_of_a_secret() {
    let password = format!("password: '{}'\n", generate_token(20));
    let in_rust_tests =
        format!("#[cfg(test)]\nmod tests {{\n    const PASSWORD: &str = \"{}\";\n}}\n", generate_token(20));
    let firebase = format!("const firebaseConfig = {{ apiKey: 'AIza{}' }};\n", generate_token(35));
    for (path, text, expected) in [
        (".env.example", &password, Some("note hard-coded-credential")),
        ("docs/setup.md", &password, None),
        ("tests/login.yml", &password, None),
        ("src/lib.rs", &in_rust_tests, None),
        ("docker-compose.dev.yml", &password, Some("note hard-coded-credential")),
        ("src/cloud.js", &firebase, Some("note committed-token")),
    ] {
        let project = Project::with_files(&[]);
        project.commit_files(&[(path, text)]);
        let expected = Vec::from_iter(expected.map(|issue| format!("{issue} {path}:1")));
        assert_eq!(project.run_audit(&[]).assert_exit_code(0).list_visible_issues(), expected);
    }
}

#[test]
fn an_existing_or_removed_secret_does_not_block() {
    let line = format!("TOKEN=ghp_{}\n", generate_token(36));
    for after in [format!("DEBUG=0\nexport {line}"), "TOKEN=\n".to_owned()] {
        let project = Project::with_files(&[("deploy.env", &line)]);
        project.commit_files(&[("deploy.env", &after)]);
        assert_eq!(project.run_audit(&[]).assert_exit_code(0).list_visible_issues(), [""; 0]);
    }
}

fn format_private_key(body: &str) -> String {
    format!("-----BEGIN {0}-----\n{body}\n-----END {0}-----\n", "PRIVATE KEY")
}

#[test]
fn a_generated_credential_blocks_whatever_the_path_suggests() {
    let token = format!("TOKEN = 'ghp_{}'\n", generate_token(36));
    let password = generate_token(20);
    let compose = format!("services:\n  api:\n    environment:\n      DB_PASSWORD: {password}\n");
    let workflow = format!("jobs:\n  deploy:\n    env:\n      DB_PASSWORD: {password}\n");
    let task = format!("{{\"environment\": [{{\"name\": \"DB_PASSWORD\", \"value\": \"{password}\"}}]}}\n");
    let property = format!("<property>\n  <name>db.password</name>\n  <value>{password}</value>\n</property>\n");
    let files = [
        (".env.example", &token, "committed-token", 1),
        (".github/workflows/ci.yml", &workflow, "hard-coded-credential", 4),
        ("app.yml.template", &token, "committed-token", 1),
        ("compose.yaml", &compose, "hard-coded-credential", 4),
        ("demo/server.pem", &format_private_key(&generate_token(64)), "committed-private-key", 2),
        ("examples/start.py", &token, "committed-token", 1),
        ("site.xml", &property, "hard-coded-credential", 3),
        ("task.json", &task, "hard-coded-credential", 1),
        ("tests/test_login.py", &token, "committed-token", 1),
    ];
    let project = Project::with_files(&[]);
    project.commit_files(&files.map(|(path, text, ..)| (path, text.as_str())));
    let mut blocks = project.run_audit(&[]).assert_exit_code(1).list_blocking_issues();
    let mut expected = files.map(|(path, _, rule, line)| format!("block {rule} {path}:{line}"));
    blocks.sort();
    expected.sort();
    assert_eq!(blocks, expected);
}

#[test]
fn placeholders_ciphertext_and_test_keys_are_not_reported() {
    let ciphertext = generate_token(120);
    let alphabet: String = ('a'..='z').chain('0'..='9').collect();
    let files = [
        (".env.example", format!("A=ghp_{}\nB=ghp_{alphabet}\nAPI_KEY=<your-key>\n", "x".repeat(36))),
        ("tests/test_api.py", format!("TOKEN = 'ghp_FakeToken{}'\n", generate_token(27))),
        ("README.md", format_private_key(&format!("{}\n...", generate_token(64)))),
        ("tests/tls/server.pem", format_private_key(&generate_token(64))),
        ("sealed.yaml", format!("spec:\n  encryptedData:\n    user: {ciphertext}\n    password: {ciphertext}\n")),
        ("sops.yaml", format!("password: ENC[AES256_GCM,data:{ciphertext},type:str]\n")),
        ("vault.yml", format!("password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  {ciphertext}\n")),
        (".env.production", format!("DB_PASSWORD=\"encrypted:{ciphertext}\"\n")),
        ("compose.yaml", "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: postgres\n".to_owned()),
    ];
    let project = Project::with_files(&[]);
    project.commit_files(&files.each_ref().map(|(path, text)| (*path, text.as_str())));
    assert_eq!(project.run_audit(&[]).assert_exit_code(0).list_visible_issues(), [""; 0]);
}

/// Commits `files` with a random 12-character password in place of each `§`, and returns the sorted blocking issues.
fn list_blocks_with_password(files: &[(&str, &str)]) -> Vec<String> {
    let password = ["vXCu7Q", "v4gTeO"].concat();
    let texts: Vec<String> = files.iter().map(|(_, text)| text.replace('§', &password)).collect();
    let files: Vec<_> = files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
    let project = Project::with_files(&[]);
    project.commit_files(&files);
    let mut blocks = project.run_audit(&[]).list_blocking_issues();
    blocks.sort();
    blocks
}

#[test]
fn a_short_random_password_blocks_in_defaults_commands_and_connection_strings() {
    let files = [
        (".env.production", "STRIPE_KEY=§\n"),
        (".github/workflows/deploy-a.yml", "run: sshpass -p § ssh host\n"),
        (".github/workflows/deploy-b.yml", "run: mysql -h prod -uroot -p§ < schema.sql\n"),
        (".github/workflows/deploy-c.yml", "run: docker login -u a -p §\n"),
        (".gitlab-ci.yml", "release:\n  variables:\n    TWINE_PASSWORD: §\n"),
        ("a/compose.yaml", "RABBITMQ_DEFAULT_PASS: §\n"),
        ("b/compose.yaml", "DB_PASSWORD: ${DB_PASSWORD:-§}\n"),
        ("c/compose.yaml", "command: redis-server --requirepass §\n"),
        ("db.go", "package db\nvar db, _ = sql.Open(\"mysql\", \"root:§@tcp(db.prod:3306)/db\")\n"),
        ("redis.conf", "requirepass §\n"),
        ("settings.py", "DB = env(\"DB_PASSWORD\", default=\"§\")\n"),
    ];
    let expected = files.map(|(path, text)| format!("block hard-coded-credential {path}:{}", text.lines().count()));
    assert_eq!(list_blocks_with_password(&files), expected);
}

#[test]
fn public_keys_references_and_disposable_passwords_do_not_block() {
    let files = [
        (".env.production", "NEXT_PUBLIC_MAP_KEY=§\nSTRIPE_PUBLISHABLE_KEY=§\nCACHE_KEY=§\nRECAPTCHA_SITE_KEY=§\n"),
        (
            ".gitlab-ci.yml",
            "unit:\n  variables:\n    DB_PASSWORD: §\n  script: make --release\nrelease:\n  script: a\n",
        ),
        ("compose.prod.yaml", "A_PASS: ${A_PASS:?unset}\nB_PASS: guest\nDB_PASSWORD: ${DB_PASSWORD:-postgres}\n"),
        ("deploy.sh", "sshpass -p \"$PASSWORD\" ssh host\nmysql -uroot -proot\nmkdir -p §\n"),
        ("db.go", "package db\nconst dsn = \"root:§@tcp(127.0.0.1:3306)/db\"\n"),
        ("Api.php", "<?php\n/**\n * Example: {\"token\":\"§§\"}\n */\nclass Api {}\n"),
        ("render.py", "RENDER_PASS = \"ShadowMap2D\"\n"),
    ];
    assert_eq!(list_blocks_with_password(&files), [""; 0]);
}

#[test]
fn ciphertext_is_not_reported_and_plaintext_beside_it_blocks() {
    let sealed = format!("AgB{}", generate_token(701));
    let encoded = format!("Zk{}==", generate_token(40));
    let password = format!("Qx{}", generate_token(18));
    for (path, encrypted_text, plaintext_prefix) in [
        ("a.yaml", format!("encryptedData:\n# Rotated.\n  token: {sealed}"), "  password: "),
        ("a.yaml", format!("encryptedData: {{ token: {sealed} }}"), "password: "),
        ("values.yaml", format!("sealed:\n  API_TOKEN: {sealed}"), "password: "),
        ("a.yaml", format!("token: ENC[AES256_GCM,data:{encoded},type:str]"), "password: "),
        ("a.yaml", format!("token: \"ENC({encoded})\""), "password: "),
        ("a.yaml", format!("token: '{{cipher}}{encoded}'"), "password: "),
        ("a.yaml", format!("token: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  {}", generate_token(80)), "password: "),
        ("Pulumi.prod.yaml", format!("app:token:\n  secure: v1:{encoded}"), "app:password: "),
        (".travis.yml", format!("api_key:\n  secure: {encoded}"), "password: "),
        ("a.properties", format!("db.password=${{DB_PASSWORD:ENC({encoded})}}"), "jasypt.encryptor.password="),
        (".env", format!("API_TOKEN=encrypted:B{}", generate_token(131)), "DB_PASSWORD=encrypted:"),
    ] {
        let project = Project::with_files(&[]);
        project.commit_files(&[(path, &format!("{encrypted_text}\n{plaintext_prefix}{password}\n"))]);
        let expected = format!("block hard-coded-credential {path}:{}", encrypted_text.lines().count() + 1);
        assert_eq!(project.run_audit(&[]).list_visible_issues(), [expected], "{encrypted_text}");
    }
}
