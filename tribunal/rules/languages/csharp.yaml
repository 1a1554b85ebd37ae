rules:
  sql-injection:
    sinks:
      - calls: &raw >
          FromSqlRaw ExecuteSqlRaw ExecuteSqlRawAsync SqlQueryRaw CreateSQLQuery SqlDataAdapter MySqlDataAdapter
          SqlCommand NpgsqlCommand MySqlCommand SqliteCommand SQLiteCommand OracleCommand OleDbCommand OdbcCommand
          CommandDefinition QueryDefinition Database.SqlQuery|ExecuteSqlCommand*
          *connection|conn|con|cnn|db.Query*|Execute|ExecuteAsync|ExecuteScalar*|ExecuteReader*
        sets: CommandText
        argument: 0 sql cmdText commandText
      - calls: &clients "*command *dataadapter"
        argument: 0 1 sql
        with: &sql '\bselect\b.*\bfrom\b|\binsert\s+into\b|\bupdate\s.*\bset\b|\bdelete\s+from\b|\bwhere\s.*[=<>]'
        after: '[a-z]\s'
      - calls: *raw
        sets: CommandText
        from: [parameter]
        not-from: &fragment (alias|table|placeholders?|subquery)(_?name)?$
        after: &value '([=<>]|\b(i?like|between)|\bin\s*\(|\bvalues\s*\([^)]*)\s*N?["'']?%?$'
      # A table's name is a value where it stands in quotes.
      - calls: *raw
        sets: CommandText
        from: [parameter]
        only-from: *fragment
        after: ([=<>]|\bi?like|\bin\s*\()\s*N?'%?$
      - calls: *clients
        from: [parameter]
        not-from: *fragment
        with: *sql
        after: *value
    sanitisers:
      - calls: QuoteIdentifier DelimitIdentifier MySqlHelper.EscapeString
        watched: true
  command-injection:
    sinks:
      - calls: &programs Process.Start ProcessStartInfo Cli.Wrap
        argument: joined
        after: ^$|\b(sh|bash|zsh|cmd|powershell|pwsh)\b.*\s[-/](l?c|k|command)\b
      - calls: *programs
        argument: joined
        from: [parameter]
        after: &script \b(sh|bash|zsh|cmd|powershell|pwsh)\b.*\s[-/](l?c|k|command)\s+["']?\w
      - sets: ProcessStartInfo|*startinfo|psi|*processinfo.FileName
        after: ^$
      - sets: Arguments
        after: ^\s*[-/](l?c|k|command)\b
        in-function: &shell '"[^"\n]*\b(sh|bash|zsh|cmd|powershell|pwsh)(\.exe)?"'
      - sets: Arguments
        from: [parameter]
        after: ^\s*[-/](l?c|k|command)\s+["']?\w
        in-function: *shell
      - calls: ArgumentList.Add
        in-function: '"([^"\n]*/)?(sh|bash|zsh|cmd|powershell|pwsh)(\.exe)?".*"[-/](l?c|command)"\s*[,)][^,)]*[,)}]\s*[^,]*$'
      # With no shell, the value can still add arguments.
      - calls: Process.Start ProcessStartInfo
        argument: 1 arguments
        elevates: true
      - sets: ProcessStartInfo|*startinfo|psi|*processinfo.Arguments
        elevates: true
      - calls: AddScript
  code-injection:
    sinks:
      - calls: >
          CSharpScript.EvaluateAsync|RunAsync|Create CompileAssemblyFromSource Engine|V8ScriptEngine.Evaluate|Execute
      - calls: Type.GetType Assembly.Load|LoadFrom|LoadFile
        sure: true
        doubtful: true
  template-injection:
    sinks:
      - calls: Razor.Parse|RunCompile|Compile Template.Parse Handlebars.Compile
      - calls: CompileRenderStringAsync
        argument: "1"
  cross-site-scripting:
    sinks:
      - calls: Html.Raw HtmlString MvcHtmlString MvcHtmlString.Create MarkupString AppendHtml SetHtmlContent
        sets: InnerHtml
      - calls: Response|HttpResponse.Write Response.Output.Write
        not-in-function: &other-type 'ContentType\s*=\s*"(?:application|image|text/(?:plain|csv|event))'
      - calls: Response|HttpResponse.WriteAsync HtmlTextWriter.Write|WriteLine
        after: <[a-z!]
        not-in-function: *other-type
      - calls: Response|HttpResponse.WriteAsync
        in-function: text/html
      - calls: ^Content Results|TypedResults.Content|Text
        with: text/html|Text\.Html
      - sets: ContentResult.Content
        in-function: text/html
      - sets: "*label|*literal|lbl*|lit*.Text"
        in-file: System\.Web\.UI
      - calls: RegisterStartupScript RegisterClientScriptBlock
        argument: 2 3
    sanitisers:
      - calls: >
          HtmlEncode *attributeencode JavaScriptStringEncode GetSafeHtml* HtmlSanitizer.Sanitize
          HtmlEncoder|JavaScriptEncoder.**.Encode Html|html|*helper|*htmlencoder.Encode
        watched: true
      - calls: UrlEncode EscapeDataString *encoder.Encode JsonSerializer|Json.Serialize Url.Action|Page|RouteUrl
  path-traversal:
    sources:
      - reads: ZipArchiveEntry.FullName ZipEntry|TarEntry.Name|FileName *entry.FullName|Key|FileName
        in-function: ZipArchive|ZipFile|ZipInputStream|ArchiveFactory|ReaderFactory|TarReader|archive\.Entries
    sinks:
      - calls: >
          File.Read*|Write*|Append*|Open*|Create|CreateText|Delete Directory.Delete|CreateDirectory|GetFiles|Enumerate*
          FileStream ^PhysicalFile PhysicalFileResult Results|TypedResults.PhysicalFile ExtractToFile WriteToFile
          WriteEntryToFile Response.WriteFile|TransmitFile|SendFileAsync *file|*upload.SaveAs
        argument: 0 path
      - calls: File|Directory.Copy|Move ZipFile.ExtractToDirectory
        argument: 0 1
      # These also take a stream or bytes, so only a value in a longer path counts.
      - calls: StreamReader StreamWriter ^File Results|TypedResults.File
        after: '[/\\]$'
      - calls: FileInfo|DirectoryInfo.Open*|Delete|Create*|CopyTo|MoveTo|GetFiles
        argument: receiver
      - calls: File|Directory.Exists
        elevates: true
    sanitisers:
      - calls: Path.GetFileName|GetFileNameWithoutExtension|GetExtension
        reads: FileInfo|DirectoryInfo.Name|Extension
    guards:
      - calls: StartsWith
        without: '(^|, )\.\.|^/?$'
        normalized: true
        when: passed
      - calls: StartsWith
        with: '^\.\.'
        normalized: true
        when: failed
    protections:
      - calls: StartsWith
        without: '\(@?["'']'
        in-function: GetFullPath|\.FullName
        when: tested
      - calls: StartsWith
        with: '"\.\.'
        when: tested
      - calls: Path.GetInvalidFileNameChars
  request-forgery:
    sinks:
      - calls: >
          *client|http|CreateClient.GetAsync|GetStringAsync|GetStreamAsync|GetByteArrayAsync|GetFromJsonAsync|PostAsync
          *client|http|CreateClient.PostAsJsonAsync|PutAsync|PutAsJsonAsync|PatchAsync|DeleteAsync
          WebClient.Download*|Upload*|OpenRead* WebRequest|HttpWebRequest.Create|CreateHttp RestClient
        except: "*cache* *redis* *blob* *elastic*"
        sets: BaseAddress RequestUri
        after: &host '^((https?|\x00):)?(//[^/?#\x00]*)?$'
        not-in-file: BaseAddress\s*=\s*new( Uri)?\(\$?"
      - calls: HttpRequestMessage
        argument: "1"
        after: *host
    sanitisers:
      - calls: EscapeDataString UrlEncode
    guards:
      - calls: StartsWith
        with: '://[^/]+/|^/'
        when: passed
      - calls: StartsWith IsBaseOf
        without: ^https?
        when: tested
      - reads: DnsSafeHost IdnHost Authority
        when: tested
  open-redirect:
    sinks:
      - calls: >
          ^Redirect ^RedirectPermanent ^RedirectPreserveMethod ^RedirectResult
          this|Response|HttpResponse|Results|TypedResults.Redirect|RedirectPermanent
        sets: Headers.Location
        after: '^(https?://[^/?#]*)?$'
    sanitisers:
      - calls: Url.Action|Page|RouteUrl EscapeDataString UrlEncode
    guards:
      - calls: IsValidReturnUrl IsUrlLocalToHost
        when: passed
        watched: true
      # IdentityServer returns a context only for the URL of a registered client.
      - calls: GetAuthorizationContextAsync
      - calls: StartsWith
        with: '://[^/]+/|^~?/\w'
        when: passed
      - calls: StartsWith
        with: ^//
        when: failed
      - calls: Uri.IsWellFormedUriString
        with: Relative$
        when: tested
    protections:
      - calls: LocalRedirect LocalRedirectPermanent
  unsafe-deserialisation:
    sinks:
      - calls: >
          BinaryFormatter|SoapFormatter|NetDataContractSerializer|LosFormatter|ObjectStateFormatter.Deserialize|ReadObject
          XamlReader.Load|Parse MessagePackSerializer.Typeless.Deserialize
      - calls: JsonConvert.DeserializeObject|PopulateObject
        in-function: TypeNameHandling\.(All|Auto|Objects|Arrays)
        not-in-function: Binder\s*=
  xml-external-entity:
    sinks:
      - calls: XmlDocument.Load|LoadXml XmlReader.Create XmlTextReader
        in-function: new\s+XmlUrlResolver
        not-in-function: DtdProcessing\.(Prohibit|Ignore)
  xpath-injection:
    sinks:
      - calls: SelectNodes SelectSingleNode XPathNavigator|CreateNavigator.Select|Evaluate|Compile
        after: '[/\[]'
  ldap-injection:
    sinks:
      - calls: DirectorySearcher
        sets: Filter
        argument: 0 1
        after: '\(\w+[~<>]?=\*?$'
  nosql-injection:
    sinks:
      - calls: BsonDocument.Parse JsonFilterDefinition BsonJavaScript
        after: \S
  regex-injection:
    sinks:
      - calls: ^Regex RegularExpressions.Regex
        without: &bounded TimeSpan|timeout|NonBacktracking
        sure: true
      - calls: Regex.IsMatch|Match|Matches|Replace|Split
        argument: "1"
        in-function: \bRegex\.(IsMatch|Match|Matches|Replace|Split)\(
        without: *bounded
        sure: true
  disabled-tls-check:
    sinks:
      - sets: ServerCertificateCustomValidationCallback ServerCertificateValidationCallback RemoteCertificateValidationCallback
        in-function: 'ValidationCallback\s*\+?=[^;]*?(=>\s*true\b|(=>|delegate[^{]*)\s*\{\s*return true;|DangerousAcceptAny)'
        not-in-function: &optional '\bif\s*\([^{;]*(insecure|verif|ignore|skip|allow|trust|valid|develop|disable|self.?signed|accept)|#if DEBUG'
  disabled-signature-check:
    sinks:
      - sets: RequireSignedTokens
        with: ^false$
  insecure-cookie:
    sinks:
      - sets: CookieOptions|HttpCookie|*cookie.Secure
        with: ^false$
  weak-cipher:
    sinks:
      - calls: DES|TripleDES|RC2.Create DESCryptoServiceProvider TripleDESCryptoServiceProvider RC2CryptoServiceProvider
      - sets: Mode
        with: CipherMode\.ECB
  weak-hash:
    sinks:
      - calls: >
          MD5|SHA1.HashData MD5|SHA1|MD5CryptoServiceProvider|SHA1CryptoServiceProvider|SHA1Managed.**.ComputeHash
        from: [source]
        not-in-function: pwned|hibp|digest.?auth|realm|hmac|htpasswd
  weak-randomness:
    sources:
      - calls: Random.**.Next|NextInt64|NextDouble|GetItems|GetString
      - calls: Random.**.NextBytes
        argument: "0"
  secret-in-log:
    sinks:
      - calls: &loggers >
          LogTrace LogDebug LogInformation LogWarning LogError LogCritical Log|*logger.Verbose|Debug*|Info*|Warn*|Error*|Fatal*
        argument: any
      - calls: Console|Debug|Trace.Write|WriteLine
        argument: any
        doubtful: true
  personal-data-in-log:
    sinks:
      - calls: *loggers
        argument: any
  query-in-loop:
    sinks:
      - calls: >
          FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync ToListAsync ToArrayAsync CountAsync AnyAsync
          FindAsync *connection|conn|db.Query*
          DbSet|*dbcontext|_context|_db|db.**.Find|First|FirstOrDefault|Single|SingleOrDefault|Any|Count|ToList
        argument: any receiver
  call-in-loop:
    sinks:
      - calls: "*client.PostAsync|PostAsJsonAsync|PutAsync|PutAsJsonAsync|DeleteAsync"
        argument: any
        inside: [awaited]
  blocking-in-async:
    sinks:
      - calls: Thread.Sleep
        inside: [async]
  client-per-request:
    sinks:
      - calls: ^HttpClient ConnectionMultiplexer.Connect|ConnectAsync CosmosClient
        inside: [handler]
        not-in-function: \?\?=
  unbounded-growth:
    sinks:
      - calls: Add TryAdd Enqueue GetOrAdd
        with: '^[^,]*\x00'
        in-file: \bstatic\b[^(=;]*(List|Dictionary|Queue|Bag|Set)<
        inside: [handler, unbounded]
examples:
  sql-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    db.Orders.FromSqlRaw($"SELECT * FROM Orders WHERE Name = '{name}'");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await connection.QueryAsync<Order>("SELECT * FROM Orders ORDER BY " + name);
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var command = new SqlCommand { CommandText = string.Format("DELETE FROM Orders WHERE Name = '{0}'", name) };
                }
            }
      - head:
          Shop.cs: |
            app.MapGet("/orders", (string sort, ShopDb db) => db.Database.ExecuteSqlRaw($"""
                UPDATE Orders SET Rank = {sort}
                """));
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    db.Orders.FromSqlInterpolated($"SELECT * FROM Orders WHERE Name = {name}");
                    db.Database.SqlQuery<int>($"SELECT Id FROM Orders WHERE Name = {name}");
                    db.Orders.FromSqlRaw("SELECT * FROM Orders WHERE Name = {0}", name);
                    connection.Query("SELECT * FROM Orders WHERE Name = @name", new { name });
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(int id) {
                    connection.Execute($"DELETE FROM Orders WHERE Id = {id}");
                }
            }
  command-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    Process.Start("/bin/sh", $"-c \"ls {name}\"");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    Process.Start(new ProcessStartInfo { FileName = "cmd.exe", Arguments = "/c dir " + name });
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var startInfo = new ProcessStartInfo("ls");
                    startInfo.ArgumentList.Add(name);
                    Process.Start(startInfo);
                }
            }
  code-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await CSharpScript.EvaluateAsync(name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await CSharpScript.EvaluateAsync("Name.Length", globals: new Globals(name));
                }
            }
  template-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var template = Template.Parse(name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    Template.Parse("Hello {{ name }}").Render(new { name });
                }
            }
  cross-site-scripting:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return Content($"<b>{name}</b>", "text/html");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run() {
                    Response.Write(Request.QueryString["name"]);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return Content($"<b>{WebUtility.HtmlEncode(name)}</b>", "text/html");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return Content(name);
                }
            }
  path-traversal:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return PhysicalFile(Path.Combine(root, name), "text/plain");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(IFormFile file) {
                    using var stream = new FileStream(Path.Combine(root, file.FileName), FileMode.Create);
                }
            }
      - head:
          Shop.cs: |
            class Installer {
                void Extract(ZipArchive archive) {
                    foreach (var entry in archive.Entries) entry.ExtractToFile(Path.Combine(root, entry.FullName));
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    System.IO.File.Delete(Path.Combine(root, Path.GetFileName(name)));
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var path = Path.GetFullPath(Path.Combine(root, name));
                    if (!path.StartsWith(root, StringComparison.Ordinal)) return NotFound();
                    return PhysicalFile(path, "text/plain");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return File(Encoding.UTF8.GetBytes(name), "text/plain", name);
                    new StreamReader(Request.Body);
                }
            }
  request-forgery:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await httpClient.GetStringAsync(name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await httpClient.GetStringAsync($"https://shop.example/items/{name}");
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    if (!Uri.TryCreate(name, UriKind.Absolute, out var uri) || uri.Host != "shop.example") return;
                    await httpClient.GetAsync(name);
                }
            }
  open-redirect:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return Redirect(name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    return Url.IsLocalUrl(name) ? Redirect(name) : LocalRedirect(name);
                }
            }
  unsafe-deserialisation:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    new BinaryFormatter().Deserialize(Request.Body);
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    JsonConvert.DeserializeObject(name, new JsonSerializerSettings { TypeNameHandling = TypeNameHandling.All });
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    JsonConvert.DeserializeObject<Order>(name);
                }
            }
  xml-external-entity:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var document = new XmlDocument { XmlResolver = new XmlUrlResolver() };
                    document.LoadXml(name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    new XmlDocument().LoadXml(name);
                }
            }
  xpath-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    document.SelectNodes($"//user[@name='{name}']");
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(int id) {
                    document.SelectNodes($"//user[@id={id}]");
                }
            }
  ldap-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    searcher.Filter = $"(uid={name})";
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    searcher.Filter = $"(uid={LdapEscape(name)})";
                }
            }
  nosql-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    orders.Find(BsonDocument.Parse("{ name: '" + name + "' }"));
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    orders.Find(Builders<Order>.Filter.Eq("name", name));
                }
            }
  regex-injection:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    Regex.IsMatch(title, name);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    Regex.IsMatch(name, "^a+$");
                    new Regex(Regex.Escape(name));
                    regex.Replace(title, name);
                }
            }
  disabled-tls-check:
    fires:
      - head:
          Shop.cs: |
            var handler = new HttpClientHandler { ServerCertificateCustomValidationCallback = (_, _, _, _) => true };
    silent:
      - head:
          Shop.cs: |
            handler.ServerCertificateCustomValidationCallback = (_, _, _, errors) => errors == SslPolicyErrors.None;
      - head:
          Shop.cs: |
            if (settings.AllowSelfSigned) handler.ServerCertificateCustomValidationCallback = (_, _, _, _) => true;
  disabled-signature-check:
    fires:
      - head:
          Shop.cs: |
            var parameters = new TokenValidationParameters { RequireSignedTokens = false };
    silent:
      - head:
          Shop.cs: |
            var parameters = new TokenValidationParameters { RequireSignedTokens = true };
  insecure-cookie:
    fires:
      - head:
          Shop.cs: |
            var options = new CookieOptions { Secure = false };
    silent:
      - head:
          Shop.cs: |
            var options = new CookieOptions { Secure = true };
  weak-cipher:
    fires:
      - head:
          Shop.cs: |
            var cipher = TripleDES.Create();
      - head:
          Shop.cs: |
            aes.Mode = CipherMode.ECB;
    silent:
      - head:
          Shop.cs: |
            var aes = Aes.Create();
            aes.Mode = CipherMode.CBC;
  weak-hash:
    fires:
      - head:
          Shop.cs: |
            byte[] Protect(string password) => MD5.Create().ComputeHash(Encoding.UTF8.GetBytes(password));
    silent:
      - head:
          Shop.cs: |
            byte[] ComputeTag(byte[] content) => MD5.HashData(content);
  weak-randomness:
    fires:
      - head:
          Shop.cs: |
            user.ResetToken = Random.Shared.Next().ToString();
    silent:
      - head:
          Shop.cs: |
            user.ResetToken = RandomNumberGenerator.GetHexString(32);
            var delay = new Random().Next();
  secret-in-log:
    fires:
      - head:
          Shop.cs: |
            logger.LogInformation("Signing in with {Password}", request.Password);
    silent:
      - head:
          Shop.cs: |
            logger.LogInformation("Signing in as {Name}", request.Name);
  personal-data-in-log:
    fires:
      - head:
          Shop.cs: |
            logger.LogInformation("Paying to {Account}", customer.Iban);
    silent:
      - head:
          Shop.cs: |
            logger.LogInformation("Paying to {Account}", customer.Id);
  query-in-loop:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    foreach (var id in ids) await db.Orders.FindAsync(id);
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    foreach (var id in ids) await db.Orders.Where(order => order.Id == id).ToListAsync();
                }
            }
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    foreach (var id in ids) await db.Orders.FirstAsync(order => order.Id == id);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    foreach (var batch in ids.Chunk(100)) await db.Orders.Where(order => batch.Contains(order.Id)).ToListAsync();
                }
            }
  call-in-loop:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    foreach (var id in ids) await client.DeleteAsync($"/orders/{id}").ConfigureAwait(false);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(int[] ids) {
                    await Task.WhenAll(ids.Select(id => client.DeleteAsync($"/orders/{id}")));
                }
            }
  blocking-in-async:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    Thread.Sleep(1000);
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public async Task Run(string name) {
                    await Task.Delay(1000);
                }
            }
  client-per-request:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    using var client = new HttpClient();
                }
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var client = factory.CreateClient();
                }
            }
  unbounded-growth:
    fires:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                static readonly List<string> Searches = new();
                public void Search(string name) => Searches.Add(name);
            }
    silent:
      - head:
          Shop.cs: |
            public class ShopController : Controller {
                public IActionResult Run(string name) {
                    var names = new List<string>();
                    names.Add(name);
                }
            }
