fn main() -> std::process::ExitCode {
    warlock::main()
}
