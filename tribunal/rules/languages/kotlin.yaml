# Kotlin also has every site of Java.
rules:
  sql-injection:
    sinks:
      # Exposed, Kotliquery, R2DBC, JDBI and Android's SQLite.
      - calls: >
          ^exec this@|Transaction|JdbcTransaction|current.exec queryOf DatabaseClient|databaseClient.sql
          Handle|handle.execute|createUpdate|select rawQuery execSQL SimpleSQLiteQuery
        argument: 0 stmt statement sql
        not-in-file: ProcessBuilder|getRuntime|org\.gradle
  command-injection:
    sinks:
      - calls: ProcessBuilder
        argument: joined
        in-function: ProcessBuilder\([^\n]*\.split\(
        elevates: true
  cross-site-scripting:
    sinks:
      - calls: respondText
        argument: 0 text
        with: Text\.Html|text/html
      - calls: ctx|Context.**.html
      - calls: ctx|Context.**.result
        after: '<[a-z][a-z0-9]*[\s>]'
        in-function: TEXT_HTML|text/html
      # kotlinx.html escapes all text but that of an `unsafe` block.
      - calls: raw
        in-function: \bunsafe\s*\{
    sanitisers:
      - calls: escapeHTML
        watched: true
  path-traversal:
    sources:
      - reads: >
          ZipFile|JarFile|SevenZFile.**.name getNextEntry|getNextJarEntry|getNextTarEntry.name
          ZipEntry|JarEntry|TarArchiveEntry|ZipArchiveEntry|ArchiveEntry.name
        except: ZipFile|JarFile.name
      - reads: it.name
        in-function: generateSequence\s*[{(][^\n]*next\w*Entry
      - reads: entry|zipEntry|jarEntry|tarEntry.name
        in-function: (Zip|Jar|Tar)(Archive)?(InputStream|File)\b.*\b(nextEntry|entries)\b
    sinks:
      - calls: >
          File|Path|Paths|resolve|toFile|toPath.**.readText|readBytes|readLines|useLines|forEachLine|writeText|writeBytes|writeLines|appendText|appendBytes
          File|Path|Paths|resolve|toFile|toPath.**.inputStream|outputStream|reader|writer|bufferedReader|bufferedWriter|printWriter|readChannel|writeChannel|source|sink
          File|Path|Paths|resolve|toFile|toPath.**.deleteRecursively|deleteIfExists|deleteExisting|createFile|createDirector*|listDirectoryEntries|walk*
        argument: receiver
      - calls: File|Path|Paths|resolve.**.copyTo|copyRecursively|copyToRecursively|moveTo
        argument: 0 receiver
        except: inputStream
      - calls: javaClass|classLoader|java.getResource|getResourceAsStream
        elevates: true
      - calls: respondPath LocalPathContent
      # With a base directory, Ktor rejects a relative path that leaves it.
      - calls: respondFile LocalFileContent
        alone: true
    sanitisers:
      - reads: >
          File|Path.name|nameWithoutExtension|extension Paths.get.name fileName.name
          Path|toPath.fileName Paths.get.fileName
      - calls: combineSafe
        watched: true
      - calls: substringAfterLast
        with: ^/(,|$)
  request-forgery:
    sinks:
      - calls: >
          HttpClient|*httpclient.get|post|put|patch|delete|head|request|submitForm|prepareGet|preparePost|prepareRequest
          Fuel.get|post|put|patch|delete|head|download
        argument: 0 urlString url
        # The request's own path starts with a slash.
        not-from: &own-path request\.(uri|path\(\))$
        after: &host '^((https?|\x00):)?(//[^/?#\x00]*)?$'
      - calls: URL|toURL.readText|readBytes httpGet httpPost
        argument: receiver
        after: *host
  open-redirect:
    sinks:
      - calls: respondRedirect
        argument: 0 url
        not-from: *own-path
        after: '^(https?://[^/?#]*)?$'
      - calls: response.header response.headers.append
        argument: "1"
        with: ^(\S*\.)?location,
        after: '^(https?://[^/?#]*)?$'
  regex-injection:
    sinks:
      - calls: ^Regex
        sure: true
  xml-external-entity:
    sinks:
      - calls: SAXReader.read SAXBuilder.build Digester.parse
        in-function: \b(SAXReader|SAXBuilder|Digester)\(
        not-in-function: doctype|external|secure|harden|EntityResolver|setFeature|Factory\s*\.\s*(new|create)
  weak-randomness:
    sources:
      - calls: ^random *.random
        without: \S
        except: Math SecureRandom secrets
        in-function: "'[a0]'\\s*\\.\\.|abcdef|0123456"
  disabled-tls-check:
    sinks:
      - calls: hostnameVerifier HostnameVerifier
        in-function: HostnameVerifier\s*\(?\s*\{[^{}]*->\s*true\s*\}
        not-in-function: &optional '\b(if|when)\b[^\n{]*(insecure|verif|unsafe|self.?signed|skip|ignore|trust|debug|\bdev|strict|cert)'
      - calls: X509TrustManager
        in-function: checkServerTrusted\([^)]*\)\s*=\s*Unit\b
        not-in-function: *optional
  blocking-in-async:
    sinks:
      - calls: Thread.sleep ^runBlocking this@.runBlocking
        inside: [async]
        not-in-function: Dispatchers\.IO|runInterruptible
  call-in-loop:
    sinks:
      - calls: HttpClient|*httpclient.get|post|put|patch|delete|head|request|submitForm newCall.execute
        argument: any receiver
        not-over: "*channel *consumer *queue *subscription"
  query-in-loop:
    sinks:
      # Exposed.
      - calls: selectAll|select.**.single|singleOrNull|first|firstOrNull|count|toList|map
        argument: receiver
        in-file: \.exposed\.
      - calls: findById
        in-file: \.exposed\.
        not-in-function: warmUp|\.with\(|\.load\(
examples:
  sql-injection:
    fires:
      - head:
          Search.kt: |
            fun Route.search() = get("/search") {
                val name = call.parameters["name"]
                transaction { exec("SELECT * FROM items WHERE name = '$name'") }
            }
        lines: [3]
    silent:
      - head:
          Search.kt: |
            fun Route.search() = get("/search") {
                val id = call.parameters["id"]?.toIntOrNull() ?: return@get
                transaction { exec("SELECT * FROM items WHERE id = $id") }
            }
  command-injection:
    fires:
      - head:
          Ping.kt: |
            fun ping(call: ApplicationCall) {
                ProcessBuilder("ping ${call.parameters["host"]}".split(" ")).start()
            }
  cross-site-scripting:
    fires:
      - head:
          Hello.kt: |
            suspend fun greet(call: ApplicationCall) {
                call.respondText("<h1>${call.parameters["name"]}</h1>", ContentType.Text.Html)
            }
    silent:
      - head:
          Hello.kt: |
            suspend fun greet(call: ApplicationCall) {
                call.respondText("Hello ${call.parameters["name"]}")
                call.respondText("<h1>${call.parameters["name"]?.escapeHTML()}</h1>", ContentType.Text.Html)
            }
  path-traversal:
    fires:
      - head:
          Download.kt: |
            suspend fun download(call: ApplicationCall) {
                call.respondFile(File("uploads", call.request.queryParameters["name"]!!))
            }
      - head:
          Unpack.kt: |
            fun unpack(archive: File, target: File) = ZipFile(archive).use { zip ->
                zip.entries().asSequence().forEach { item ->
                    File(target, item.name).writeBytes(zip.getInputStream(item).readBytes())
                }
            }
        lines: [3]
    silent:
      - head:
          Unpack.kt: |
            import java.util.zip.ZipFile

            fun record(archive: File) = ZipFile(archive).use { File("${it.name}.txt").writeText("done") }
      - head:
          Download.kt: |
            suspend fun download(call: ApplicationCall, root: File) {
                val name = call.request.queryParameters["name"]!!
                call.respondFile(root, name)
                call.respondFile(File(root, File(name).name))
                val file = File(root, name).canonicalFile
                require(file.startsWith(root))
                call.respondText(file.readText())
            }
  request-forgery:
    fires:
      - head:
          Proxy.kt: |
            suspend fun forward(call: ApplicationCall, remote: HttpClient) {
                remote.get(call.parameters["target"]!!)
            }
    silent:
      - head:
          Proxy.kt: |
            suspend fun forward(call: ApplicationCall, remote: HttpClient) {
                remote.get("https://example.com/items/${call.parameters["id"]}")
            }
  open-redirect:
    fires:
      - head:
          Login.kt: |
            suspend fun finish(call: ApplicationCall) = call.respondRedirect(call.parameters["next"] ?: "/")
  regex-injection:
    fires:
      - head:
          Filter.kt: |
            fun filter(ctx: Context) = ctx.queryParam("pattern")!!.toRegex()
  xml-external-entity:
    fires:
      - head:
          Import.kt: |
            suspend fun load(call: ApplicationCall) = SAXReader().read(call.receiveStream())
  weak-randomness:
    fires:
      - head:
          Reset.kt: |
            fun issue(user: User) {
                val letters = ('a'..'z').toList()
                user.resetToken = (1..20).map { letters.random() }.joinToString("")
            }
  disabled-tls-check:
    fires:
      - head:
          Http.kt: |
            fun create() = OkHttpClient.Builder().hostnameVerifier { _, _ -> true }.build()
  blocking-in-async:
    fires:
      - head:
          Poll.kt: |
            suspend fun pause() { Thread.sleep(1000) }
    silent:
      - head:
          Poll.kt: |
            suspend fun pause() = withContext(Dispatchers.IO) { Thread.sleep(1000) }
  call-in-loop:
    fires:
      - head:
          Prices.kt: |
            suspend fun load(remote: HttpClient, ids: List<Int>) {
                for (id in ids) remote.get("https://example.com/prices/$id")
            }
    silent:
      - head:
          Prices.kt: |
            suspend fun load(remote: HttpClient, ids: List<Int>) = coroutineScope {
                ids.map { id -> async { remote.get("https://example.com/prices/$id") } }.awaitAll()
            }
  query-in-loop:
    fires:
      - head:
          Orders.kt: |
            import org.jetbrains.exposed.sql.selectAll

            fun load(ids: List<Int>) = transaction {
                ids.map { id -> Orders.selectAll().where { Orders.id eq id }.single() }
            }
