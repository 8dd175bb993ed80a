/// It also replaces `malloc` for the C of tree-sitter, which spends a seventh of a parse there.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    warlock::main()
}
