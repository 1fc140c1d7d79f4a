//! The `clinpred` command.

fn main() -> std::process::ExitCode {
    clinpred::command::main(std::env::args_os())
}
