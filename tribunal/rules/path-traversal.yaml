summary: Untrusted data controls the path of a file that is read, written or deleted.
persona: security
category: security
severity: CRITICAL
confidence: 0.88
cwe: CWE-22
explanation: >
  With `../` or an absolute path, the value can reach any file that the program can access. Request input and archive
  entry names are reported. Taking the base name, testing for `..`, or checking that the resolved path starts with a
  directory sanitizes the value. An existence check is a note, and so is a single segment of a Python or Java route.
fix: Resolve the path and check that it is inside the intended directory, or keep only the base name.
flow:
  message: "{source} becomes part of the path that {sink} uses, which allows path traversal."
  from: [input, source]
  needs-slash: true
  # The server names the temporary file of an upload.
  not-from: '(file|upload|image|photo|avatar)s?\b.*\.(path|filepath|tempFilePath|destination)$|^(req\.)?files?(\[\w*\])?$|^req\.files?(\[\w*\])?\.filename$|^req(uest)?\.files?(\.\w+|\[[^]]*\])?(\[0\])?$|location\.'
  sources:
    - calls: ZipEntry|JarEntry|TarArchiveEntry|ZipArchiveEntry|ArchiveEntry|getNextEntry|getNextJarEntry|getNextTarEntry.getName
    - languages: [javascript]
      reads: entry|zipEntry|header.path|fileName|entryName|name
      in-file: '["''/](unzipper|yauzl|adm-zip|jszip|tar-stream|unzip|zip|tar)["'']'
    - languages: [go]
      reads: Next.Name header|hdr|f|file|zf.Name
      in-function: '\b(zip|tar)\.(NewReader|OpenReader|File|Header|Reader)'
    - languages: [python]
      calls: namelist getnames
    - languages: [python]
      reads: getmembers|infolist.**.name|filename member|entry|info|tarinfo.name|filename
      in-function: tarfile|ZipFile|infolist|getmembers
    - languages: [go]
      reads: zip.**.Name tar.Header.Name
    - languages: [ruby]
      calls: entry.name|full_name
      in-file: Zip::|TarReader
    - languages: [rust]
      calls: ZipFile.name by_index|by_name.**.name
  safe-without: ["..", "/"]
  sinks:
    - languages: [python]
      calls: >
        ^open io|codecs|os|aiofiles|gzip|tarfile.open os.remove|unlink|rmdir|mkdir|makedirs|listdir|scandir|chmod
        shutil.rmtree send_from_directory
    - languages: [python]
      calls: send_file FileResponse
      sure: true
    - languages: [python]
      calls: shutil.copy|copy2|copyfile|copytree|move os.rename|replace
      argument: 0 1
    - languages: [python]
      calls: read_text read_bytes write_text write_bytes Path|PurePath.**.open|unlink|iterdir|mkdir|rmdir|touch
      argument: receiver
    - languages: [python]
      calls: request.files.**.save *file|upload|f.save
      with: /
    - languages: [python]
      calls: os.path.exists|isfile|isdir|getsize os.stat Path.**.exists|is_file|is_dir
      argument: 0 receiver
      elevates: true
    - languages: [javascript]
      calls: >
        fs|fse|fsp|fs-extra|graceful-fs.**.readFile*|writeFile*|appendFile*|createReadStream|createWriteStream|open|openSync
        fs|fse|fsp|fs-extra|graceful-fs.**.unlink*|rm|rmSync|rmdir*|remove|readdir*|mkdir*|outputFile*|readJson* Bun.file|write
        Deno.readFile|readTextFile|open ^rimraf
      # Multer names the stored file itself.
      not-from: &stored '^files?(\[\w*\])?\.filename$'
    - languages: [javascript]
      calls: fs|fse|fsp|fs-extra.**.rename*|copyFile*|copy|move|symlink*
      not-from: *stored
      argument: 0 1
    - languages: [javascript]
      calls: res|response.**.sendFile|sendfile|download
      without: root=
      not-from: *stored
    - languages: [javascript]
      calls: mv
      with: /
    - languages: [javascript]
      calls: fs|fse|fsp|fs-extra|graceful-fs.**.exists*|stat|statSync|lstat*|access*
      elevates: true
    - languages: [java]
      calls: >
        FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile FileSystemResource UrlResource
        Files.read*|write*|new*|delete*|lines|list|walk|createFile|createDirector* FileUtils.read*|write*|delete*|forceDelete
        MultipartFile|*file.transferTo
    - languages: [java]
      calls: Files.copy|move FileUtils.copyInputStreamToFile
      argument: "1"
    - languages: [java]
      calls: File.delete|createNewFile|mkdir|mkdirs|listFiles|renameTo
      argument: receiver
    - languages: [java]
      calls: File.exists|isFile Files.exists
      argument: 0 receiver
      elevates: true
    - languages: [go]
      calls: >
        os.Open|OpenFile|Create|ReadFile|WriteFile|Remove|RemoveAll|ReadDir|Mkdir|MkdirAll|Rename
        ioutil.ReadFile|WriteFile|ReadDir Context|Ctx.File|FileAttachment|SendFile
      not-in-function: &rooted 'Clean\("/"|Join\("/"'
    - languages: [go]
      calls: http.ServeFile
      argument: "2"
      not-from: URL\.Path
      not-in-function: *rooted
    - languages: [go]
      calls: SaveUploadedFile
      argument: "1"
      elevates: true
    - languages: [ruby]
      calls: >
        File|IO.read|readlines|binread|write|binwrite|open|new|delete|unlink|foreach ^send_file
        FileUtils.rm|rm_f|rm_r|rm_rf|mkdir_p|cp|mv Dir.entries|glob|children
    - languages: [ruby]
      calls: ^render
      argument: file
    - languages: [python]
      calls: tarfile.**.extractall
      from: []
      without: filter=|members=
      doubtful: true
    - languages: [rust]
      calls: >
        fs.read|read_to_string|write|remove_file|remove_dir_all|read_dir|create_dir_all|copy|rename
        File|NamedFile.open|create|open_async OpenOptions.**.open
    - languages: [go]
      calls: filepath.Walk|WalkDir os.DirFS|Symlink|Link zip.OpenReader
  sanitisers:
    - calls: secure_filename safe_join safeJoin SecureJoin sanitizeFilename sanitizePath get_valid_filename
      watched: true
    - calls: sanitize sanitise
      in-file: \b(fs|os|Files?)\.(open|read|write|create)
      watched: true
    - calls: >
        basename Base file_name getFileName FilenameUtils.getName File.getName extname Ext splitext getExtension
        *sanit* *safe* *secure* slugify encodeURIComponent
    - languages: [ruby]
      calls: path tempfile original_filename
    - languages: [python]
      calls: temporary_file_path
      reads: Path|PurePath|PurePosixPath.name|suffix|stem
  guards:
    - calls: startsWith startswith start_with? starts_with HasPrefix indexOf is_relative_to
      without: '(^|, )\.\.|^/?$'
      normalized: true
      when: passed
    - calls: startsWith startswith start_with? starts_with HasPrefix
      with: '(^|, )\.\.'
      normalized: true
      when: failed
    - calls: relative_to commonpath commonprefix strip_prefix
      normalized: true
    - calls: components
    - calls: filepath.IsLocal fs.ValidPath isPathInside path-is-inside is-path-inside isInside* isSubPath isSafePath
      when: passed
      watched: true
  protections:
    - calls: contains* Contains includes include? indexOf Index match* Match* test search startsWith startswith HasPrefix
      with: '["''/\\(|^]\.\\?\.'
      when: tested
    - calls: startsWith startswith start_with? starts_with HasPrefix indexOf is_relative_to relative_to
      without: '\((\w+, )?["'']'
      in-function: '(path|filepath)\.(join|resolve|clean|abs)|realpath|abspath|normpath|normalize\(|canonical|expand_path'
      when: tested
    - calls: contains
      with: \.parents$
      when: tested
    - calls: replace* Replace* gsub sub
      with: '["''/\\(|^]\.\\?\.(/|\\|\[|["''])'
examples:
  fires:
    - note: the name of an upload
      head:
        upload.py: |
          def upload():
              file = request.files["f"]
              file.save(os.path.join(FOLDER, file.filename))
      lines: [3]
    - head:
        files.js: |
          const fs = require("fs");
          app.get("/file", (req, res) => fs.createReadStream(path.join(ROOT, req.query.name)).pipe(res));
        files.py: |
          def download():
              return (ROOT / request.args["name"]).read_text()
        files.rb: |
          get("/file") { send_file File.join(ROOT, params[:name]) }
        files.go: |
          package files

          func download(c *gin.Context) {
              c.File(filepath.Join(root, c.Query("name")))
          }
        files.rs: |
          async fn download(Path(name): Path<String>) -> Vec<u8> {
              tokio::fs::read(format!("uploads/{name}")).await.unwrap()
          }
        Files.java: |
          class Archives {
            void unpack(ZipInputStream zip, File folder) throws IOException {
              ZipEntry entry = zip.getNextEntry();
              zip.transferTo(new FileOutputStream(new File(folder, entry.getName())));
            }
          }
      lines: [4, 4, 2, 2, 1, 2]
    - head:
        api.py: |
          @app.post("/upload")
          def upload(file: UploadFile):
              open(f"uploads/{file.filename}", "wb").write(file.file.read())

          class ReadRequest(BaseModel):
              path: str

          @app.post("/read")
          def read(body: ReadRequest, settings: Settings):
              return open(settings.banner).read() + open(body.path).read()
      lines: [3, 10]
  silent:
    - note: only the last part or the extension of a name
      head:
        upload.py: |
          def upload():
              file = request.files["f"]
              file.save(os.path.join(FOLDER, "a" + Path(file.filename).suffix))
              file.save(os.path.join(FOLDER, "a." + file.filename.rsplit(".", 1)[1]))
              return open(os.path.join(FOLDER, Path(request.args["f"]).name))
    - head:
        files.js: |
          app.get("/a", (req, res) => res.sendFile(req.params.name, { root: ROOT }));
          app.get("/b", (req, res) => fs.readFile(path.join(ROOT, path.basename(req.query.name)), done));
          app.post("/c", (req, res) => fs.unlinkSync(req.file.path));
          app.get("/d", (req, res) => {
            const full = path.resolve(ROOT, req.query.name);
            if (!full.startsWith(ROOT + path.sep)) return res.sendStatus(404);
            res.sendFile(full);
          });
        files.py: |
          def download():
              record = load_record(request.args["id"])
              open(record.path)
              return send_from_directory(ROOT, request.args["name"])
