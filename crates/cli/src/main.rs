//! The `agent-descriptor` binary.

fn main() -> std::process::ExitCode {
    agent_descriptor::run(std::env::args_os())
}
