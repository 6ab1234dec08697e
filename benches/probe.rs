//! This program gives `scripts/bench` what it needs from inside the library.

/// The allocator is the `askwright` command's, so that timings hold for that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    askwright::run_probe()
}
