//! Training is killed, and disks fill up.
#![cfg(unix)]

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::scratch::{Outcome, Scratch, TRAIN_TINY};

/// Runs the binary where no file can grow past `blocks` of 512 bytes.
fn on_full_disk(scratch: &Scratch, blocks: usize, arguments: &str) -> Outcome {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    Outcome::of(shell.current_dir(scratch.path(".")).args([
        "-c",
        &script,
        env!("CARGO_BIN_EXE_askwright"),
    ]))
}

#[test]
fn a_run_that_is_killed_at_random_moments_ends_as_an_unbroken_one() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    let train = format!("{TRAIN_TINY} --epochs 6");
    let began = Instant::now();
    scratch.run(&format!("{train} --out whole")).succeeded();
    let length = began.elapsed();
    let go_on = || match scratch.path("cut/checkpoint.safetensors").exists() {
        true => format!("{train} --out cut --resume"),
        false => format!("{train} --out cut"),
    };
    for _ in 0..6 {
        let mut child = scratch.command(&go_on()).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::mul_f32(length, random.f32()));
        child.kill().unwrap();
        assert!(matches!(child.wait().unwrap().code(), None | Some(0)));
    }
    scratch.run(&go_on()).succeeded();
    assert_eq!(scratch.json_lines("cut/manifest.json"), scratch.json_lines("whole/manifest.json"));
    scratch.run("predict --data founders.json --model cut --device cpu").succeeded();
}

#[test]
fn a_full_disk_is_named_and_costs_no_checkpoint() {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    let kept = scratch.read("run/checkpoint.safetensors");
    let files = || fs::read_dir(scratch.path("run")).unwrap().count();
    let count = files();
    let resume = format!("{TRAIN_TINY} --epochs 2 --out run --resume");
    on_full_disk(&scratch, 64, &resume).failed(1, &["run/", "cannot be written"]);
    assert!(scratch.read("run/checkpoint.safetensors") == kept && files() == count);
    scratch.run(&resume).succeeded();
}

#[test]
fn a_full_disk_leaves_the_last_export_whole() {
    let scratch = Scratch::new();
    scratch.write("quiz.json", include_str!("../stored/1/quiz.json"));
    scratch.write("quiz.html", "the last export");
    on_full_disk(&scratch, 1, "export quiz.json --format html --output quiz.html")
        .failed(1, &["quiz.html"]);
    assert_eq!(scratch.read("quiz.html"), b"the last export");
}
