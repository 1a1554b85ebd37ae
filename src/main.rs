// mimalloc also overrides `malloc`, which tree-sitter calls for each node. Large audits run 10% faster with it.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tribunal::cli::main()
}
