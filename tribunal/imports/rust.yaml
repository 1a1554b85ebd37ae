# What the import check knows about crates. `src/analysis/index/imports/packages.rs` explains each key.
standard: std core alloc proc_macro test
manifests: [Cargo.toml]
providers:
  proc_macro_error: proc-macro-error2
  rocksdb: rust-rocksdb
