# The standard library, Actix Web, Axum, Rocket, Hyper and Salvo.
calls:
  input: HttpRequest.match_info|query_string|headers|path Request|req|request.uri|headers|param|query file_name_raw
  stop: panic! bail! unreachable! process.exit ^Err
  assert: assert! ensure!
  compile: Regex.new
  search: is_match
  replace-regex: replace_all
  replace: replace
  write-format: write! writeln!
  format: format! anyhow!
  new-list: vec! Vec.new
  new-map: HashMap|BTreeMap.new
  append: push_str
  put: insert
  contains: contains_key
  wrap: String.from|new|with_capacity ^Some ^Ok Box|Arc|Rc.new
  same: >
    to_string to_owned as_str as_ref into into_inner unwrap expect unwrap_or_default
    iter into_iter collect as_bytes chars bytes ok_or ok_or_else map_err context with_context cloned as_deref
  then: map and_then get_or_init Lazy|LazyLock.new
  filter: filter
  all: all
  any: any
  unescape: percent_decode percent_decode_str
  pass: >
    Path.new PathBuf.from to_lowercase to_uppercase unwrap_or canonicalize to_string_lossy to_path_buf
    trim_start_matches trim_end_matches String.from_utf8|from_utf8_lossy Url.parse
  check: is_ascii_alphanumeric is_alphanumeric is_ascii_digit is_ascii_hexdigit
  convert: parse
  clean: fetch_one fetch_all fetch_optional
names:
  collection-members: >
    len is_empty iter iter_mut into_iter get_mut take as_slice unwrap expect is_some is_none is_ok is_err and_then
    to_vec extend into_inner
  library-members: >
    new as_str as_bytes contains_key lock build kind finish is_match is_dir is_file file_name
  input-wrappers: Path Query Json Form
  injected-parameters: State Data Extension PathBuf
  handlers: get post put patch delete
  requests: Request HttpRequest
  wrapper-types: Arc Box Rc Result State Data Extension
  harmless: i8 i16 i32 i64 u8 u16 u32 u64 usize f32 f64
  normalizers: canonicalize
