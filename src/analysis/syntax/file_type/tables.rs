//! The file names and extensions behind each file type. All are in lower case, with spaces between them.

/// Languages that have no built-in checks, with their extensions.
pub const UNSUPPORTED_LANGUAGES: &[(&str, &str)] = &[
    ("C", "c h"),
    ("C++", "cc cpp cxx c++ hh hpp hxx h++ ipp inl tpp cu ino"),
    ("C#", "cshtml razor aspx ascx ashx asmx asax"),
    ("Objective-C", "m mm"),
    ("Swift", "swift"),
    ("Scala", "scala"),
    ("Groovy", "groovy gvy"),
    ("Dart", "dart"),
    ("Elixir", "ex exs"),
    ("Erlang", "erl hrl"),
    ("Haskell", "hs"),
    ("OCaml", "ml mli"),
    ("F#", "fs fsx"),
    ("Visual Basic", "vb vbs asp bas vba"),
    ("Clojure", "clj cljs cljc"),
    ("Lisp", "lisp scm rkt el"),
    ("Lua", "lua"),
    ("Perl", "pl pm psgi"),
    ("R", "r"),
    ("Julia", "jl"),
    ("Zig", "zig"),
    ("Nim", "nim"),
    ("Crystal", "cr"),
    ("D", "d"),
    ("Elm", "elm"),
    ("Solidity", "sol"),
    ("Fortran", "f f90 f95 f03 f08"),
    ("COBOL", "cob cbl"),
    ("Pascal", "pas"),
    ("Ada", "adb ads"),
    ("Assembly", "asm s"),
    ("Cython", "pyx pxd pxi"),
    ("CoffeeScript", "coffee"),
    ("Tcl", "tcl"),
    ("GDScript", "gd"),
    ("Move", "move"),
    ("Vyper", "vy"),
    ("Haxe", "hx"),
    ("PureScript", "purs"),
    ("Gleam", "gleam"),
    ("Mojo", "mojo"),
    ("Astro", "astro"),
    ("JSP", "jspx"),
    ("Jupyter", "ipynb"),
    ("Apex", "cls trigger"),
    ("Shell", "sh bash zsh ksh csh fish bats command"),
    ("PowerShell", "ps1 psm1"),
    ("Batch", "bat cmd"),
    ("Awk", "awk"),
];

/// Languages, with the programs that a `#!` line names for them.
pub const INTERPRETERS: &[(&str, &str)] = &[
    ("Python", "python pythonw pypy uv pipx"),
    ("JavaScript", "node nodejs zx"),
    ("TypeScript", "deno bun tsx"),
    ("Ruby", "ruby"),
    ("Rust", "rust cargo"),
    ("Java", "java jbang"),
    ("Perl", "perl raku"),
    ("PHP", "php"),
    ("Lua", "lua luajit"),
    ("R", "Rscript"),
    ("Julia", "julia"),
    ("Tcl", "tclsh"),
    ("Elixir", "elixir"),
    ("Erlang", "escript"),
    ("Haskell", "runghc runhaskell"),
    ("Groovy", "groovy"),
    ("Kotlin", "kotlin"),
    ("Swift", "swift"),
    ("PowerShell", "pwsh"),
    ("Awk", "awk"),
    ("Shell", "sh bats"),
];

/// Languages, with the names of the scripts that their tools run.
pub const SCRIPT_NAMES: &[(&str, &str)] = &[
    ("Shell", ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .envrc"),
    ("Ruby", ".irbrc .pryrc .simplecov"),
    ("Groovy", "jenkinsfile"),
];

/// Documentation, data, style sheets, schemas and declarative configuration.
pub const PLAIN_TEXT_EXTENSIONS: &str = "\
    md mdc markdown mkd rst adoc asciidoc rdoc txt text org pod textile creole wiki tex bib sty man roff 1 2 3 4 \
    5 6 7 8 9 cff mmd mermaid puml plantuml dot drawio excalidraw rtf help feature http rest json json5 jsonc \
    jsonl ndjson geojson topojson webmanifest map har sarif csv tsv psv ics vcf eml log srt vtt snap diff patch \
    po pot xlf xliff arb strings stringsdict xcstrings resx dic aff rdf ttl gpx kml css scss sass less styl pcss \
    sql ddl cql graphql graphqls gql proto thrift avsc avdl capnp fbs prisma xsd dtd wsdl yml yaml toml ini cfg \
    conf config cnf env properties plist lock sum mod work list rules ron edn hocon textproto pbtxt pem crt cer \
    csr key pub asc sig sha1 sha256 sha512 md5 tf tofu tfvars hcl bicep nomad dockerfile containerfile service socket \
    timer desktop logrotate repo spec gradle pro mk cmake bazel bazelrc sln slnx csproj fsproj vbproj vcxproj \
    props targets nuspec iml pbxproj xcconfig xcscheme xcprivacy xcworkspacedata entitlements storyboard xib \
    manifest mf factories imports code-workspace ignore gitignore dockerignore editorconfig typed license rbs \
    example sample neon resw ruleset lockfile";

/// Whole names of such files.
pub const PLAIN_TEXT_NAMES: &str = "\
    makefile gnumakefile justfile procfile gemfile pipfile brewfile podfile config doxyfile aptfile browserslist \
    _redirects _headers mime.types manifest.in pylintrc rust-toolchain constraints.in";

/// First words of the names of documents, as in `LICENSE-MIT`.
pub const DOCUMENT_NAME_PREFIXES: &str = "\
    readme license licence unlicense copying copyright notice patents authors contributors contributing \
    maintainers credits thanks changelog changes history news todo faq";

/// First words of the names of configuration files, as in `Dockerfile.dev`.
pub const CONFIGURATION_NAME_PREFIXES: &str = "dockerfile containerfile caddyfile procfile";

/// Suffixes that leave a file the type of the name in front of them.
pub const DERIVED_FILE_SUFFIXES: &str = "\
    in template dist default orig bak old local dev development test staging prod production";

/// Binary formats that hold no code.
pub const ASSET_EXTENSIONS: &str = "\
    png jpg jpeg gif webp avif heic ico icns cur bmp tif tiff psd xcf ai eps sketch fig mp3 mp4 m4a mov avi mkv \
    webm ogg opus wav flac aac ttf ttc otf eot woff woff2 pdf epub docx xlsx pptx odt ods odp mo qm parquet avro \
    npy sqlite sqlite3 db mmdb onnx safetensors glb lockb keystore jks p12 pfx der ds_store";

/// Compiled code, packages of it, and formats that run code when they are loaded.
pub const EXECUTABLE_EXTENSIONS: &str = "\
    jar war ear aar class dex apk ipa dll exe msi sys so dylib a lib o node wasm pyc pyo pyd whl egg gem nupkg \
    phar deb rpm appimage swf pkl pickle joblib pt pth ckpt docm xlsm";

/// Archives and compressed files.
pub const ARCHIVE_EXTENSIONS: &str = "\
    zip tar gz tgz xz bz2 zst 7z rar br iso dmg";

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
