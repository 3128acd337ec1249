//! Today's command line, embedded as an outside program would embed it. The tests start it as a
//! process, so that they can read what it prints and stop a registry.

fn main() -> std::process::ExitCode {
    agent_descriptor::run(std::env::args_os())
}
