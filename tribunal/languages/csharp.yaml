# The .NET libraries, ASP.NET Core, classic ASP.NET, Azure Functions, Entity Framework and Json.NET.
calls:
  input: >
    Request|HttpRequest|HttpRequestData.ReadFormAsync|ReadFromJsonAsync|ReadAsStringAsync|GetDisplayUrl|GetEncodedUrl
    Request|HttpRequest|HttpRequestMessage.GetQueryNameValuePairs|GetEncodedPathAndQuery|GetBufferlessInputStream
    Request|HttpRequestMessage.Content.ReadAs* HttpContext.GetRouteValue
  route: MapGet MapPost MapPut MapPatch MapDelete MapMethods MapFallback app|group|endpoints.Map
  read-into: Read ReadAsync ReadExactly ReadExactlyAsync CopyTo CopyToAsync
  render: ^View ^PartialView ^Page this.View|PartialView Html.Partial|PartialAsync|RenderPartial|RenderPartialAsync
  stop: Environment.Exit|FailFast Response.End
  compile: Regex
  search: IsMatch Regex.Match
  replace-regex: Regex.Replace
  replace: Replace
  path: Path.Combine|Join
  write-format: AppendFormat
  format: string|String.Format
  join: string|String.Join
  new-list: List HashSet Queue Stack SortedSet ConcurrentBag ArrayList ImmutableArray|ImmutableList|ImmutableHashSet.Create
  new-map: Dictionary ConcurrentDictionary SortedDictionary Hashtable NameValueCollection
  append: Add AddRange Append AppendLine AppendJoin Insert Enqueue Push
  put: TryAdd
  remove: Remove Dequeue Pop
  get: Get GetValues GetValueOrDefault ElementAt
  contains: Contains ContainsKey IndexOf
  contains-any: ContainsAny IndexOfAny
  equals: Equals
  starts-with: StartsWith
  wrap: StringBuilder Task|ValueTask.FromResult Convert.ToString FormattableString.Invariant HtmlString MarkupString
  same: >
    ToString Trim TrimStart TrimEnd ToArray ToList ToHashSet ToFrozenSet ToImmutable* AsEnumerable AsQueryable AsSpan
    Distinct OrderBy OrderByDescending Skip Take GetAwaiter GetResult OpenReadStream
  decorate: StreamWriter BinaryWriter BufferedStream
  spawn: Task.Run Task.Factory.StartNew
  iterate: ForEach
  transform: Select SelectMany ConvertAll
  then: ContinueWith
  filter: Where FindAll First FirstOrDefault Single SingleOrDefault Last LastOrDefault
  all: All TrueForAll
  any: Any
  unescape: UrlDecode HtmlDecode UnescapeDataString FromBase64String Base64UrlDecode
  part: Substring Slice
  pass: >
    Split string|String.Concat ToLower ToLowerInvariant ToUpper ToUpperInvariant Normalize PadLeft PadRight Remove
    First FirstOrDefault Single SingleOrDefault Last LastOrDefault ToCharArray GetBytes GetString ToBase64String
    Uri UriBuilder FileInfo DirectoryInfo Path.GetFullPath|GetDirectoryName|ChangeExtension|GetRelativePath MapPath
    StreamReader StringReader MemoryStream BinaryReader ReadToEnd ReadToEndAsync ReadLine ReadLineAsync
    JsonSerializer|JsonConvert.Deserialize* JsonDocument|JsonNode|JObject|JToken|JArray.Parse GetProperty
    ParseQueryString ParseQuery XmlReader.Create XmlTextReader
  check: >
    int|long|short|uint|ulong|decimal|double|float|bool|Int32|Int64|Guid|DateTime|DateTimeOffset|DateOnly|Enum.TryParse
    Guid.TryParseExact Enum.IsDefined char|Char.IsLetterOrDigit|IsDigit|IsLetter|IsAscii*
  convert: >
    int|long|short|uint|ulong|decimal|double|float|bool|Int32|Int64|Guid|DateTime|DateTimeOffset|DateOnly|Enum.Parse
    Convert.ToInt*|ToUInt*|ToDecimal|ToDouble|ToBoolean|ToDateTime|ToHexString ^Guid GetInt32 GetInt64 GetGuid
  clean: >
    Count LongCount GetHashCode GetType IsNullOrWhiteSpace ComputeHash HashData Find FindAsync FirstAsync SingleAsync
    FirstOrDefaultAsync SingleOrDefaultAsync ToListAsync ToArrayAsync ExecuteReader* ExecuteScalar* ExecuteNonQuery*
names:
  library-members: Get Set Delete Update Create Save Load Read Write Open Close Dispose Start Stop Execute Parse Validate
  collection-members: >
    Add AddRange Remove RemoveAll Clear Contains Count Any All First FirstOrDefault Single Where Select ToList ToArray
    Find Sort Insert
  input-members: >
    Request|HttpRequest|HttpRequestBase.Query|QueryString|Form|Headers|Cookies|Params|Files|RouteValues|Unvalidated
    HttpContext|Current|context|Context|ctx|Page.Request.Body|Path|Url ^Request.Body|Path|Url this.Request.Body|Path|Url
    HttpRequest|HttpRequestBase|HttpRequestData.Body|Path|Url|Query
    Request|HttpRequest|HttpRequestBase.RawUrl|PathInfo|InputStream|UrlReferrer|UserAgent RouteData.Values
    IFormFile|HttpPostedFile|HttpPostedFileBase|PostedFile|FileUpload.FileName IBrowserFile.Name
    WebControls.TextBox.Text WebControls.HiddenField.Value
  input-parameters: FromQuery FromRoute FromBody FromForm FromHeader FromUri AsParameters IFormFile IFormCollection
  injected-parameters: >
    FromServices FromKeyedServices CancellationToken ClaimsPrincipal HttpResponse ILogger IConfiguration IOptions
    *dbcontext *service *repository *environment
  bound-types: "*request *dto *model *command *query *input *form *filter *params *parameters *body *payload"
  handlers: &actions HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead AcceptVerbs Route WebMethod $action
  input-handlers: *actions
  handler-methods: Page.Page_Load IHttpHandler.ProcessRequest
  requests: HttpContext HttpContextBase HttpRequest HttpRequestBase HttpRequestData
  model-views: View PartialView Partial PartialAsync RenderPartial RenderPartialAsync
  implicit-views: "*model.OnGet*|OnPost*"
  text-types: StringValues StringBuilder object dynamic
  wrapper-types: >
    Task ValueTask ActionResult Nullable IEnumerable IList ICollection IReadOnlyList IReadOnlyCollection HashSet
  harmless: >
    uint ulong ushort decimal Int16 Int32 Int64 Guid DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Length Count
  normalizers: Path.GetFullPath FileInfo DirectoryInfo
  pauses: Task.Delay
  ranges: Enumerable.Range
validators: ^(Range|EnumDataType|AllowedValues)\b
pattern-validators: ^RegularExpression\(@?
has-implicit-receiver: true
