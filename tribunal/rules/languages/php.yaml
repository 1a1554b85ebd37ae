rules:
  sql-injection:
    sinks:
      - calls: >
          ^mysql_query ^sqlite_query ^mssql_query
          PDO|mysqli|SQLite3|pdo|db|dbh|conn|connection|link|database.query|exec|prepare|querySingle|multi_query|real_query
          mysqli|conn|db.execute_query wpdb.get_results|get_row|get_var|get_col|query|prepare
          DB|connection.select|selectOne|scalar|statement|unprepared DB.insert|update|delete|raw
          selectRaw orWhereRaw orHavingRaw groupByRaw fromRaw executeQuery executeStatement createCommand
          Connection|connection|conn|getConnection.fetchAll*|fetchAssoc*|fetchOne|fetchFirstColumn
      - calls: ^mysqli_query ^mysqli_multi_query ^mysqli_real_query ^mysqli_prepare ^mysqli_execute_query ^sqlsrv_query ^oci_parse ^odbc_exec
        argument: "1"
      - calls: ^pg_query ^pg_send_query
        argument: 0 1
      - calls: createQueryBuilder|QueryBuilder|qb|queryBuilder.**.orderBy|addOrderBy|groupBy|addGroupBy
        argument: 0 1
      - calls: wpdb.get_results|get_row|get_var|get_col DB.statement|unprepared|insert|delete
        from: [parameter]
        after: '([=<>]|\blike|\bin\s*\()\s*["'']?%?$'
    sanitisers:
      - calls: "*real_escape_string mysql_escape_string pg_escape_* esc_sql escapeString"
        watched: true
      - calls: addslashes esc_like urlencode rawurlencode filter_var.FILTER_SANITIZE_STRING|*SPECIAL_CHARS
      - calls: htmlspecialchars htmlentities
        with: ENT_QUOTES
  command-injection:
    sinks:
      - calls: &shells ^exec ^shell_exec ^system ^passthru ^popen ^proc_open ^ssh2_exec Process.fromShellCommandline|run|start
      - calls: *shells
        from: [parameter]
        after: '\S'
    sanitisers:
      - calls: ^escapeshellarg ^escapeshellcmd
        watched: true
  code-injection:
    sinks:
      - calls: ^eval
      - calls: ^create_function
        argument: 0 1
      - calls: ^call_user_func ^call_user_func_array
        after: ^$
        sure: true
      - calls: ExpressionLanguage.evaluate
      - calls: ^extract
        without: EXTR_SKIP|EXTR_PREFIX
        sure: true
        elevates: true
  cross-site-scripting:
    sinks:
      - calls: &output ^echo ^exit ^printf ^vprintf ^print_r ^wp_die
        argument: any
        not-from: tmp_name
        not-in-function: &other-type 'content-type\W+(text/(plain|csv|event-stream|css)|application/|image/)'
        sure: true
      - calls: *output
        argument: any
        after: &markup '<[a-z][a-z0-9]*[\s>]'
        not-from: tmp_name
      - calls: ^response Response HtmlResponse setContent getBody.write
        after: *markup
      - calls: HtmlString Markup
        sure: true
      - calls: *output
        from: [parameter]
        after: *markup
        sure: true
        doubtful: true
    sanitisers:
      - calls: ^htmlspecialchars ^htmlentities ^esc_html ^esc_attr ^esc_url ^esc_js ^esc_textarea ^wp_kses ^wp_kses_post
        watched: true
      - calls: ^e esc_* wp_kses* json_encode wp_json_encode rawurlencode http_build_query Html.encode ^checked ^selected
        except: esc_sql esc_like
  path-traversal:
    sources:
      - calls: ZipArchive|zip.getNameIndex ^zip_entry_name
    sinks:
      - calls: &files >
          ^include ^fopen ^file ^file_get_contents ^file_put_contents ^readfile ^unlink ^rmdir ^mkdir ^scandir ^opendir
          ^chmod ^touch ^highlight_file ^show_source ^parse_ini_file ^SplFileObject BinaryFileResponse
          response.download|file File.get|put|delete|deleteDirectory Filesystem|filesystem.remove|dumpFile
        not-after: ^https?://
        not-from: &not-a-path _FILES|getClientOriginalName|^\$[a-z]\w*$
      - calls: ^copy ^rename ^symlink File.copy|move
        argument: 0 1
        not-from: *not-a-path
      - calls: ^move_uploaded_file
        argument: "1"
        not-from: *not-a-path
      # A variable of a route has no slash unless the route allows one.
      - calls: *files
        only-from: ^\$[a-z]\w*$
        doubtful: true
    sanitisers:
      - calls: ^basename ^sanitize_file_name
        in-function: \b(fopen|file_get_contents|file_put_contents|readfile|unlink|include|require|rename|copy)\w*\b
        watched: true
      - calls: ^wp_basename ^urlencode ^rawurlencode ^tempnam
      - calls: ^pathinfo
        with: PATHINFO_(EXTENSION|BASENAME|FILENAME)
    guards:
      - calls: ^str_starts_with
        normalized: true
        when: passed
      - calls: ^validate_file
        when: tested
    protections:
      - calls: ^strpos ^stripos ^strstr ^str_contains ^preg_match
        with: '["''/\\(|^]\.\\?\.'
        when: tested
      - calls: ^str_starts_with
        in-function: realpath\(
        when: tested
  request-forgery:
    sinks:
      - calls: >
          ^curl_init ^get_headers ^fsockopen ^wp_remote_get ^wp_remote_post ^wp_remote_head ^wp_remote_request
          Http.**.get|post|put|patch|delete|head
        after: &host '^((https?|\x00):)?(//[^/?#\x00]*)?$'
      - calls: ^curl_setopt
        argument: "2"
        with: CURLOPT_URL
        after: *host
      - sets: CURLOPT_URL
        after: *host
      - calls: "*client|HttpClientInterface|ClientInterface.request|requestAsync"
        argument: "1"
        after: *host
      - calls: ^file_get_contents ^fopen
        after: ^https?://[^/?#\x00]*$
    sanitisers:
      - calls: ^urlencode ^rawurlencode ^http_build_query ^wp_http_validate_url
    guards:
      - calls: ^parse_url ^wp_parse_url ^wp_http_validate_url
        when: tested
      - calls: ^str_starts_with
        with: '://[^/]+/'
        when: passed
    protections:
      - calls: filter_var.*
        with: FILTER_FLAG_NO_(PRIV|RES)_RANGE
        when: tested
      - calls: ^wp_safe_remote_get ^wp_safe_remote_post ^wp_safe_remote_request
  open-redirect:
    sinks:
      - calls: ^header
        after: '^location:\s*(https?://[^/?#]*)?$'
        not-from: &own-url REQUEST_URI|PHP_SELF
      - calls: ^wp_redirect redirect|Redirect.away|to withRedirect
        after: &start '^(https?://[^/?#]*)?$'
        not-from: *own-url
      - calls: withHeader withAddedHeader
        argument: "1"
        with: ^location,
        after: *start
    sanitisers:
      - calls: ^urlencode ^rawurlencode ^http_build_query ^route generateUrl ^wp_validate_redirect
    guards:
      - calls: ^parse_url ^wp_parse_url
        when: tested
      - calls: ^str_starts_with
        with: '://[^/]+/|, /\w'
        when: passed
      - calls: ^str_starts_with
        with: ', //'
        when: failed
      - calls: ^str_starts_with
        with: '\x00[^,]*$'
        when: tested
  unsafe-deserialisation:
    sinks:
      - calls: ^unserialize ^maybe_unserialize ^igbinary_unserialize
        without: allowed_classes=(false|\[|\{)
    guards:
      - calls: ^hash_equals ^hash_hmac
  xml-external-entity:
    sinks:
      - calls: ^simplexml_load_string loadXML SimpleXMLElement XMLReader.XML
        in-function: LIBXML_(NOENT|DTDLOAD)|substituteEntities\s*=\s*true
  xpath-injection:
    sinks:
      - calls: DOMXPath.query|evaluate
        after: '[/\[]'
  ldap-injection:
    sinks:
      - calls: ^ldap_search ^ldap_list ^ldap_read
        argument: "2"
        after: '\w[~<>]?=\*?$'
  template-injection:
    sinks:
      - calls: createTemplate Blade.render|compileString
  regex-injection:
    sinks:
      - calls: ^preg_match ^preg_split ^preg_grep ^preg_replace_callback
        sure: true
    sanitisers:
      - calls: ^preg_quote
  session-injection:
    sinks:
      - sets: _SESSION.user|userid*|username|uid|*role|*admin|accountid*
        not-in-function: passw|authenticat|verif|credential
  disabled-tls-check:
    sinks:
      - calls: ^curl_setopt
        with: CURLOPT_SSL_VERIFY(PEER|HOST), (false|0)$
        not-in-function: &optional '\b(if|case)\b[^\n{]*(insecure|verif|unsafe|self.?signed|skip|ignore|trust|debug|\bdev|local|strict|cert)'
      - sets: CURLOPT_SSL_VERIFYPEER CURLOPT_SSL_VERIFYHOST sslverify verify_host
        with: ^(false|0)$
        not-in-function: *optional
      - calls: Client withOptions *client.request|get|post
        with: \bverify=false
        without: //(localhost|127\.0\.0\.1)
        not-in-function: *optional
      - calls: withoutVerifying
        not-in-function: *optional
  insecure-cookie:
    sinks:
      - calls: ^setcookie ^session_set_cookie_params
        with: '\bsecure=false|^([^,]*, ){5}false'
  weak-cipher:
    sinks:
      - calls: ^openssl_encrypt
        with: ', (des|rc2|rc4|bf)\b|-ecb,'
      - calls: ^mcrypt_encrypt
        with: MCRYPT_(3?DES|TRIPLEDES|RC2|ARCFOUR|BLOWFISH|MODE_ECB)
  weak-hash:
    sinks:
      - calls: ^hash
        argument: "1"
        with: ^(md5|sha1),
        from: [source]
        not-in-function: pwned|hibp|digest.?auth|realm|hmac|htpasswd
  weak-randomness:
    sources:
      - calls: ^rand ^mt_rand ^uniqid ^lcg_value ^str_shuffle ^array_rand
    sanitisers:
      - calls: ^random_bytes ^random_int ^openssl_random_pseudo_bytes
  secret-in-log:
    sinks:
      - calls: &logs ^error_log ^syslog ^logger Log|*logger|LoggerInterface.**.debug|info|notice|warning|error|critical|alert|emergency
        argument: any
  personal-data-in-log:
    sinks:
      - calls: *logs
        argument: any
  call-in-loop:
    sinks:
      - calls: Http.**.get|post|put|patch|delete ^wp_remote_get ^wp_remote_post *httpclient|guzzle.request|get|post
        argument: any
  query-in-loop:
    sinks:
      - calls: findOrFail findOneBy* *repository|*repo|getRepository.find|findBy* wpdb.get_results|get_row|get_var
        argument: any
      - calls: getQuery.getResult|getArrayResult|getOneOrNullResult|getSingleResult|getSingleScalarResult
        argument: receiver
      - calls: where.first|firstOrFail|count|exists|value|sum|pluck|get
        argument: receiver
        in-function: (?-i)\b[A-Z]\w*::(where|query|table)\(
        except: collect
      - calls: find
        in-function: (?-i)\b[A-Z][a-z]\w*::find\(
        except: $item
      - calls: ^mysqli_query ^pg_query pdo|PDO|mysqli|db|conn.query|querySingle DB.select
        argument: any
        with: '(^|, )\s*select\b'
  lazy-load-in-loop:
    sinks:
      - reads: ^$item.*.*
        over: all get paginate cursor
        doubtful: true
        except: created_at updated_at pivot value
        in-function: (?-i)\b[A-Z]\w*::(all|where|query|orderBy|latest|paginate)\(
        not-in-function: \b(with|load|loadMissing)\(
examples:
  sql-injection:
    fires:
      - head:
          find.php: |
            <?php
            mysqli_query($link, 'SELECT * FROM items ORDER BY ' . $_GET['order']);
            $pdo->query("SELECT * FROM items WHERE name = '{$_POST['name']}'");
            $wpdb->get_results(sprintf('SELECT * FROM items WHERE id = %s', $_GET['id']));
        lines: [2, 3, 4]
    silent:
      - head:
          find.php: |
            <?php
            $pdo->prepare('SELECT * FROM items WHERE name = ?')->execute([$_GET['name']]);
            $pdo->query('SELECT * FROM items WHERE id = ' . (int) $_GET['id']);
            $wpdb->get_results($wpdb->prepare('SELECT * FROM items WHERE name = %s', $_GET['name']));
            $order = in_array($_GET['order'], ['name', 'price'], true) ? $_GET['order'] : 'name';
            $pdo->query("SELECT * FROM items ORDER BY $order");
            foreach (['name' => $_POST['name']] as $column => $value) {
                $pdo->prepare("UPDATE items SET $column = ?")->execute([$value]);
            }
  command-injection:
    fires:
      - head: { ping.php: "<?php\nexec('ping ' . $_GET['host']);\n$log = `tail {$_GET['log']}`;\n" }
        lines: [2, 3]
    silent:
      - head:
          ping.php: |
            <?php
            exec('ping ' . escapeshellarg($_GET['host']));
            if (preg_match('/^[a-z0-9]+$/', $_GET['device']) !== 1) {
                die('Unknown device');
            }
            exec("ip link show {$_GET['device']}");
  code-injection:
    fires:
      - head: { run.php: "<?php\neval('return ' . $_POST['formula'] . ';');\n" }
    silent:
      - head: { run.php: "<?php\ncall_user_func('strlen', $_POST['formula']);\n" }
  cross-site-scripting:
    fires:
      - head:
          page.php: |
            <h1>Results</h1>
            <p><?= $_GET['term'] ?? '' ?></p>
            <?php if (isset($_GET['page'])): echo 'Page ', $_GET['page']; endif ?>
        lines: [2, 3]
    silent:
      - head:
          page.php: |
            <p><?= htmlspecialchars($_GET['term']) ?> <?= $_GET['page'] + 1 ?></p>
            <?php echo json_encode(['term' => $_GET['term']]);
  path-traversal:
    fires:
      - head: { view.php: "<?php\ninclude 'pages/' . $_GET['page'] . '.php';\nreadfile(\"files/$_GET[name]\");\n" }
        lines: [2, 3]
    silent:
      - head:
          view.php: |
            <?php
            readfile('files/' . basename($_GET['name']));
            move_uploaded_file($_FILES['photo']['tmp_name'], 'photos/' . $_FILES['photo']['name']);
            $path = realpath('/srv/files/' . $_GET['path']);
            if (strpos($path, '/srv/files/') !== 0) {
                exit;
            }
            readfile($path);
  request-forgery:
    fires:
      - head: { fetch.php: "<?php\ncurl_setopt($handle, CURLOPT_URL, $_GET['url']);\n" }
    silent:
      - head: { fetch.php: "<?php\ncurl_init('https://example.com/items/' . $_GET['id']);\n" }
  open-redirect:
    fires:
      - head: { login.php: "<?php\nheader('Location: ' . $_GET['next']);\n" }
    silent:
      - head: { login.php: "<?php\nheader('Location: /items?page=' . $_GET['page']);\n" }
  unsafe-deserialisation:
    fires:
      - head: { cart.php: "<?php\n$cart = unserialize(base64_decode($_COOKIE['cart']));\n" }
    silent:
      - head: { cart.php: "<?php\n$cart = unserialize($_COOKIE['cart'], ['allowed_classes' => false]);\n" }
  xml-external-entity:
    fires:
      - head: { feed.php: "<?php\nsimplexml_load_string(file_get_contents('php://input'), options: LIBXML_NOENT);\n" }
    silent:
      - head: { feed.php: "<?php\nsimplexml_load_string(file_get_contents('php://input'));\n" }
  xpath-injection:
    fires:
      - head: { find.php: "<?php\n(new DOMXPath($document))->query(\"//user[@name='{$_GET['name']}']\");\n" }
  ldap-injection:
    fires:
      - head: { find.php: "<?php\nldap_search($link, $base, '(uid=' . $_POST['name'] . ')');\n" }
    silent:
      - head: { find.php: "<?php\nldap_search($link, $base, '(uid=' . ldap_escape($_POST['name']) . ')');\n" }
  template-injection:
    fires:
      - head: { greet.php: "<?php\n$twig->createTemplate('Hello ' . $_GET['name'])->render();\n" }
  regex-injection:
    fires:
      - head: { find.php: "<?php\npreg_match('/' . $_GET['term'] . '/', $text);\n" }
    silent:
      - head: { find.php: "<?php\npreg_match('/' . preg_quote($_GET['term'], '/') . '/', $text);\n" }
  session-injection:
    fires:
      - head: { switch.php: "<?php\n$_SESSION['user_id'] = $_GET['id'];\n" }
  disabled-tls-check:
    fires:
      - head: { fetch.php: "<?php\ncurl_setopt($handle, CURLOPT_SSL_VERIFYPEER, false);\nnew Client(['verify' => false]);\n" }
        lines: [2, 3]
    silent:
      - head: { fetch.php: "<?php\nif ($allowInsecure) {\n    curl_setopt($handle, CURLOPT_SSL_VERIFYPEER, false);\n}\n" }
  insecure-cookie:
    fires:
      - head: { login.php: "<?php\nsetcookie('session', $id, ['secure' => false]);\n" }
  weak-cipher:
    fires:
      - head: { seal.php: "<?php\nopenssl_encrypt($text, 'aes-128-ecb', $key);\n" }
    silent:
      - head: { seal.php: "<?php\nopenssl_encrypt($text, 'aes-256-gcm', $key, 0, $nonce, $tag);\n" }
  weak-hash:
    fires:
      - head: { join.php: "<?php\n$digest = hash('sha1', $_POST['password']);\n" }
  weak-randomness:
    fires:
      - head: { reset.php: "<?php\n$resetToken = md5(uniqid());\n" }
    silent:
      - head: { reset.php: "<?php\n$resetToken = bin2hex(random_bytes(16));\n" }
  secret-in-log:
    fires:
      - head: { login.php: "<?php\nerror_log('Rejected ' . $_POST['password']);\n" }
  personal-data-in-log:
    fires:
      - head: { pay.php: "<?php\nLog::info(\"Paying {$account->iban}\");\n" }
  call-in-loop:
    fires:
      - head: { sync.php: "<?php\nforeach ($orders as $order) {\n    Http::get(\"https://example.com/{$order->id}\");\n}\n" }
  query-in-loop:
    fires:
      - head: { list.php: "<?php\nforeach ($orders as $order) {\n    $names[] = User::find($order->user_id)->name;\n}\n" }
    silent:
      - head: { list.php: "<?php\nforeach ($orders as $order) {\n    $names[] = $users->where('id', $order->user_id)->first();\n}\n" }
  lazy-load-in-loop:
    fires:
      - head: { list.php: "<?php\nforeach (Order::all() as $order) {\n    echo $order->user->name;\n}\n" }
    silent:
      - head: { list.php: "<?php\nforeach (Order::with('user')->get() as $order) {\n    echo $order->user->name;\n}\n" }
