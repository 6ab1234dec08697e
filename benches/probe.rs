//! What `scripts/bench` needs from inside the library.

/// As in the `askwright` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    askwright::run_probe()
}
