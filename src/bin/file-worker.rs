fn main() {
    #[cfg(target_arch = "wasm32")]
    askwright::run_file_worker();
}
