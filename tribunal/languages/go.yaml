# The standard library, Gin, Echo, Fiber, Beego, chi, gorilla/mux and httprouter.
calls:
  input: >
    Request.FormValue|PostFormValue|PathValue|Cookie|Cookies|Referer|UserAgent|FormFile|MultipartReader|BasicAuth
    Request.**.URL.Query|EscapedPath
    Context|Ctx|RequestContext.Query|DefaultQuery|GetQuery|Param|Params|PostForm|DefaultPostForm|GetHeader|QueryParam
    Context|Ctx|RequestContext.FormValue|FormFile|QueryArray|QueryMap|GetPostForm|PostFormArray|QueryParams|FormParams
    Context|Ctx.Cookie|Cookies|GetRawData|MultipartForm|QueryString|Queries
    mux.Vars chi.URLParam Params.ByName httprouter.ParamsFromContext
    Input.Query|Param|Header|Cookie *controller.GetString|GetStrings|GetFile|Input
    QueryParameter PathParameter
  fill: >
    Context|Ctx|RequestContext.Bind|BindJSON|BindQuery|BindUri|BindAndValidate|BodyParser|QueryParser
    Context.ShouldBind|ShouldBindJSON|ShouldBindQuery|ShouldBindUri|ShouldBindXML Request.ReadEntity Conn.ReadJSON
  decode: NewDecoder.Decode json|xml|yaml.Unmarshal mapstructure.Decode render.DecodeJSON
  stop: ^panic os.Exit log.Fatal|Fatalf
  compile: regexp.MustCompile|Compile
  search: MatchString Match FindString FindStringSubmatch
  replace-regex: ReplaceAllString ReplaceAllLiteralString
  replace: strings|bytes.Replace|ReplaceAll
  path: filepath|path.Join url.JoinPath
  write-format: fmt.Fprintf
  format: fmt.Sprintf|Errorf
  join: strings.Join
  append: WriteString
  put: Set Add
  get: Get
  contains: slices|strings|bytes|lo.Contains strings.ContainsRune|Index
  contains-any: strings.ContainsAny|IndexAny
  equals: strings.EqualFold
  wrap: ^string strings.TrimSpace
  same: String Bytes
  any: slices.ContainsFunc
  unescape: url.QueryUnescape|PathUnescape DecodeString
  part: filepath|path.Dir
  pass: >
    fmt.Sprint|Sprintln errors.New
    strings.ToLower|ToUpper|Trim|TrimLeft|TrimRight|TrimPrefix|TrimSuffix|CutPrefix|Cut|Split|SplitN|Fields|NewReader
    url.Parse|ParseRequestURI|ParseQuery filepath|path.Clean|Abs|FromSlash|ToSlash|Split|EvalSymlinks|Rel io|ioutil.ReadAll
    io.LimitReader http.MaxBytesReader json|xml|gob|yaml.NewDecoder bytes.NewReader|NewBuffer|NewBufferString
  check: unicode.IsLetter|IsDigit net.ParseIP
  convert: strconv.* uuid.Parse|MustParse time.Parse MustInt MustInt64
  clean: Query QueryRow QueryContext QueryRowContext Context Encode
  render: ExecuteTemplate Context.HTML|Render
names:
  library-members: >
    Get Set Add Put Delete Remove Close Open Read Write Flush String Error Err Len Next Scan Exec Query QueryRow Begin
    Commit Rollback Ping Lock Unlock Wait Done Run Start Stop Reset Load Store Save Create Update Find First Count Do Name
    Value Parse Encode Decode Header Info Debug Warn Handle Context Bytes Equal Format IsZero IsDir WriteString ServeHTTP
  input-members: >
    Request.Form|PostForm|MultipartForm|Header|Body|RequestURI Request.**.URL.Path|RawPath|RawQuery Input.RequestBody
  requests: http.Request gin|echo.Context fiber.Ctx
  harmless: int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64
  normalizers: filepath|path.Join|Clean|Abs|Rel|EvalSymlinks
validators: '(binding|validate):"[^"]*\b(oneof|alpha|alphanum|numeric|number|uuid\d?|hexadecimal|ip|ipv[46]|hostname|fqdn)\b'
has-structural-interfaces: true
