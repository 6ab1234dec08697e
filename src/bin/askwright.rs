//! The command line. Only this file embeds the weights, so new weights do not rebuild the library.

use std::process::ExitCode;

use include_dir::Dir;

/// Training frees and allocates the same large buffers at every step; this allocator keeps their
/// pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(feature = "bundled-models")]
static MODELS: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/www/models");
#[cfg(not(feature = "bundled-models"))]
static MODELS: Dir = Dir::new("", &[]);

fn main() -> ExitCode {
    askwright::run_cli(|path| MODELS.get_file(path).map(|file| file.contents()))
}
