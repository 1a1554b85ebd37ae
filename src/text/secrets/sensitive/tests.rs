use sha2::{Digest, Sha256};

use crate::text::secrets::is_generated;
use crate::text::{compute_digest, mask_secrets};

/// Returns `length` Base62 characters that depend on `seed`.
fn generate_token(seed: usize, length: usize) -> String {
    let alphabet: Vec<char> = ('0'..='9').chain('A'..='Z').chain('a'..='z').collect();
    Sha256::digest(seed.to_le_bytes()).iter().take(length).map(|byte| alphabet[usize::from(*byte) % 62]).collect()
}

/// Asserts that each of `values`, and nothing else, is masked where a template has `§`, and that masking is idempotent.
fn assert_masked(templates: &[&str], values: &[&str]) {
    let mut failures = Vec::new();
    for template in templates {
        let expected = template.replace('§', "[masked]");
        for value in values {
            let text = template.replace('§', value);
            if mask_secrets(&text) != expected || mask_secrets(&expected) != expected {
                failures.push(format!("{text:?} -> {:?}", mask_secrets(&text)));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_delimited_password_is_masked_whatever_characters_it_has() {
    let templates = [
        "DB_PASSWORD=§\n",
        "export DB_PASS='§'\n",
        "spring.datasource.password=§\n",
        "database:\n  password: § # primary\n  host: db\n",
        "[pypi]\nusername = deploy\npassword = §\n",
        "password = \"§\"",
        "{\"password\": \"§\", \"user\": \"app\"}",
        "password = \"\"\"§\"\"\"",
        "<password>§</password>",
        "db:\n  password: |\n    §\n    §\n  host: db\n",
        "- password: >-\n    §\n  host: db\n",
        "- name: DB_PASSWORD\n  value: §\n- name: MODE\n  value: fast\n",
        "- name: DB_PASSWORD\n  value: |\n    §\n",
        "{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}",
        "variable \"db_password\" {\n  description = \"Of the primary\"\n  default = \"§\"\n}\n",
        "variable \"db\" {\n  default = \"§\"\n  sensitive = true\n}\n",
        "kind: Secret\nmetadata:\n  name: db\nstringData:\n  dsn: §\n  app.ini: |\n    §\ntype: Opaque\n",
        "data:\n  dsn: §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: fast\n",
        "ENV DB_PASSWORD=\"§\"\n",
        "ENV DB_PASSWORD §\n",
        "docker run -e \"DB_PASSWORD=§\" shop",
        "DB_PASSWORD=$(cat <<'EOF'\n§\nEOF\n)\n",
        "password = <<~TEXT\n  §\nTEXT\n",
        "mysql -u root -p'§' shop",
        "sshpass -p '§' ssh -p 2222 host",
        "curl -u 'deploy:§' https://ci.corp.net",
        "run([\"psql\", \"--password\", \"§\"])",
        "CREATE USER app IDENTIFIED WITH sha2 BY '§';",
        "alter role app with password '§';",
        "requests.get(url, auth=(\"user\", \"§\"), verify=False)",
        "new NetworkCredential(user, \"§\")",
        "DriverManager.getConnection(url, user,\n    \"§\");",
        "request.SetBasicAuth(\"user\", \"§\")",
        "db.corp.net:5432:shop:app:§\n",
        "client.basic_auth(\"u\", Some(\"§\")).send()",
        "Credentials::new(\"u\".to_owned(), \"§\".to_owned())",
        "req.basic_auth \"u\", \"§\"\nputs a, \"done\"\n",
        "new Sequelize(\"db\", \"u\", \"§\", { dialect: \"sqlite\" })",
        "password: str = Field(min_length=8, default=\"§\")",
        "ENV.fetch(\"DB_PASSWORD\") { \"§\" }",
        "env(\"DB_PASSWORD\", default=\"§\")",
        "let password = env::var(\"P\")\n    .unwrap_or_else(|_| \"§\".into());",
        "flag.String(\"password\", \"§\", \"of the database\")",
        "args:\n  - --password\n  - §\n  - --force\n",
        "{\"data\": {\"first\": \"§\", \"second\": \"§\"}, \"kind\": \"Secret\", \"type\": \"Opaque\"}",
        "variable \"db_passwords\" {\n  default = {\n    \"primary\" = \"§\"\n  }\n}\n",
        "variable \"db\" {\n  sensitive = true\n  default = [\"§\"]\n}\n",
        "a.password=${P:§}\n",
        "@Value(\"${password:§}\")",
    ];
    assert_masked(&templates, &["marmalade", "plum tree river", "plum;tree9", "crème-brûlée", "Plum&Tree(9!"]);
}

#[test]
fn a_password_argument_is_masked() {
    let templates = [
        "machine api.corp.net login deploy password §\n",
        "machine api.corp.net\n  login deploy\n  password §\n",
        "mysqldump -h db \\\n  -p§ shop",
        "os.system(\"mysql -uroot -p§\")",
        "sshpass -p § ssh host",
        "docker login -u deploy -p § registry.corp.net",
        "echo § | docker login --password-stdin",
        "docker login --password-stdin <<EOF\n§\nEOF\n",
        "redis-cli -a § ping",
        "curl --user deploy:§ https://ci.corp.net",
        "deploy --password § --force",
        "deploy --password=§ --force",
        "keytool -list -storepass §",
        "openssl rsa -passin pass:§ -in a.pem",
        "htpasswd -bc users deploy §",
        "PGPASSWORD=§ psql -h db\n",
        "requirepass §\n",
        "url: ${DB_PASSWORD:-§}",
        "Server=db;User Id=app;Password=§;Encrypt=true",
        "host=db password=§ dbname=shop",
        "jdbc:mysql://db/shop?user=app&password=§&ssl=true",
        "jdbc:oracle:thin:scott/§@h:1521:shop",
        "sql.Open(\"mysql\", \"root:§@tcp(db:3306)/shop\")",
        "redis://:§@cache:6379/0",
        "//registry.corp.net/:_password=§\n",
    ];
    assert_masked(&templates, &["marmalade", "crème9", "Plum!Tree"]);
}

#[test]
fn a_generated_value_is_masked_with_or_without_a_name() {
    let templates = [
        "STRIPE_KEY=§\n",
        "MAILER=§\n",
        "client = Client(\"§\")",
        "The value is §.",
        "{\"auths\": {\"corp\": {\"auth\": \"§\"}}}",
        "headers = {\"Authorization\": \"§\"}",
        "Authorization: Basic §",
        "https://hooks.corp.net/services/§",
    ];
    assert_masked(&templates, &[&generate_token(1, 24), &generate_token(2, 32)]);
    assert_masked(&templates[..7], &[&compute_digest(["a"])[..32]]);
    assert_masked(&["deploy:§\n"], &[&format!("$apr1${}${}", generate_token(3, 8), generate_token(4, 10))]);
}

#[test]
fn a_short_random_literal_is_masked_in_the_statement_of_a_credential() {
    let templates = [
        "password = decode(\"utf8\", \"§\")",
        "User.objects.create_superuser(\"a\", \"a@corp.net\", \"§\")",
        "jwt.sign(payload, \"§\");",
        "store.load(input, \"§\".toCharArray());",
        "db: {user: a, password: §}",
    ];
    assert_masked(&templates, &[&["vXCu7Q", "v4gTeO"].concat()]);
    assert_masked(&["btoa(\"§\")"], &[&["user:vXCu7Q", "v4gTeO"].concat()]);
    assert_masked(&["DB_PASSWORD=§\n"], &[&["$vXCu7Q", "v4gTeO"].concat()]);
}

#[test]
fn most_short_random_passwords_and_no_chosen_ones_count_as_generated() {
    let miss_count = (0..1000).filter(|seed| !is_generated(&generate_token(*seed, 12))).count();
    println!("{miss_count} of 1000 passwords are missed");
    assert!(miss_count <= 100, "{miss_count} of 1000 passwords are missed");
    for value in ["Winter2031!", "P@ssw0rd123", "MyShopDb2031", "sha256HexPwd", "getUserById", "ShadowMap2D"] {
        assert!(!is_generated(value), "{value}");
    }
}

#[test]
fn nearly_every_unnamed_random_string_is_masked() {
    for (length, max_miss_count) in [(16, 80), (24, 20), (32, 10)] {
        let lines = (0..1000).map(|seed| format!("connect_to(\"{}\")", generate_token(seed, length)));
        let miss_count = lines.filter(|line| mask_secrets(line) == *line).count();
        assert!(miss_count <= max_miss_count, "{miss_count} of 1000 strings of length {length} are not masked");
    }
}

#[test]
fn code_paths_and_checksums_stay_readable() {
    let token = generate_token(1, 24);
    let checksum = compute_digest(["a"]);
    let texts = [
        "def save(form):\n    password = hashed\n    return password\n",
        "password = request.form['password']\n",
        "class Login(BaseModel):\n    password: SecretStr\n",
        "interface Login {\n  password: string;\n}\n",
        "login(user, password=entered)",
        "if not password:\n    return\n",
        "DB_PASSWORD=$(vault read db)\n",
        "password: ${{ secrets.DB }}\n",
        "POSTGRES_PASSWORD: postgres\n",
        "print(\"Password: \", hint, \"done\")",
        "type = hidden ? \"password\" : \"email\"",
        "\"password\": \"Enter your password\"",
        "<input name=\"password\">\n<input type=\"submit\" value=\"Log in\">",
        "The password: it is logged in plain text.",
        "mysql -u root -p shop",
        "docker run --name mysql -p3306:3306 mysql",
        "def run(code):\n# password: |\n    import os\n",
        "\"\"\"\npassword: |\n  \"\"\"\n  os.system(command)\n",
        "a = \"password='\"; run(command); b = \"'\"",
        "const login = {user: name, password: entered};",
        "const form = {password: entered, role: role || \"guest\"};",
        "password = getpass(\"Database login\")\nmode = mode or \"fast\"\n",
        "password = hashlib.new(\"sha256\", data[\"field\"])",
        "password: ${env:DB_LOGIN}\n",
        "password: ${DB_PASSWORD:?must be set}\n",
        "password: ${DB_PASSWORD:-${FALLBACK}}\n",
        "args:\n  - --password\n  - --force\n",
        "fmt.Sprintf(\"%s:%s@tcp(%s)/shop\", user, password, host)",
        "mkdir -p build/output",
        "PGPASSWORD=$PASSWORD psql <<EOF\nDROP TABLE orders;\nEOF\n",
        "button.connect(\"clicked\", \"handler\")",
        "cache_key = \"user-profile-v2\"",
        "new X509Certificate2Collection, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, utf8ToUtf16LittleEndian",
        "id = \"3f2b8c1e-9a4d-4e7f-b6c5-1d8e2a7f9b30\"",
        &format!("uses: actions/checkout@{}", &checksum[..40]),
        &format!("checksum = \"{checksum}\""),
        &format!("\"integrity\": \"sha512-{token}/{token}==\""),
        &format!("golang.org/x/text v0.3.0 h1:{token}="),
        &format!("<file path=\"assets/index-{token}.js\">"),
        &format!("<file path=\"migrations/{token}/up\">"),
        &token,
    ];
    let changed: Vec<_> =
        texts.iter().filter(|text| mask_secrets(text) != **text).map(|text| mask_secrets(text)).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}
