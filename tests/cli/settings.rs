//! This module tests a run's settings and its device.

use crate::scratch::{Outcome, Scratch, TRAIN_TINY};

#[test]
fn a_runs_saved_settings_repeat_it_under_any_preset() {
    let scratch = Scratch::new();
    scratch.write(
        "own.toml",
        "[model]\nlabel_smoothing = 0.1\n[training]\nlearning_rate = 0.003\nbatch_size = 99",
    );
    let flags = "--config own.toml --batch-size 4 --accumulate 3 --epochs 2";
    scratch.run(&format!("{TRAIN_TINY} {flags} --out first")).succeeded();
    let saved = String::from_utf8(scratch.read("first/settings.toml")).unwrap();
    for line in ["version = 1", "label_smoothing = 0.1", "learning_rate = 0.003", "batch_size = 4"]
    {
        assert!(saved.lines().any(|other| other == line), "{line} not in {saved}");
    }
    // 36 rows, 12 to a step.
    assert_eq!(scratch.json_lines("first/manifest.json")[0]["training"]["steps"], 6);

    let other_preset = TRAIN_TINY.replace("tiny", "paper");
    scratch.run(&format!("{other_preset} --config first/settings.toml --out second")).succeeded();
    assert_eq!(scratch.read("first/manifest.json"), scratch.read("second/manifest.json"));

    scratch.write("newer.toml", saved.replace("version = 1", "version = 2"));
    scratch
        .run(&format!("{TRAIN_TINY} --config newer.toml --out third"))
        .failed(1, &["newer.toml", "version 2"]);
}

#[test]
fn a_card_that_is_not_there_is_refused() {
    let scratch = Scratch::new();
    let train = TRAIN_TINY.replace(" cpu", "");
    scratch.run(&format!("{train} gpu:99 --out run")).failed(1, &["no card 99"]);
    scratch.run(&format!("{train} gpu:first --out run")).failed(2, &["gpu:N"]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_driver_auto_says_why_it_takes_the_cpu_and_gpu_fails() {
    let scratch = Scratch::new();
    let train = |device: &str| {
        let mut command = scratch
            .command(&format!("{} --epochs 1 --out {device}", TRAIN_TINY.replace("cpu", device)));
        let drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
        Outcome::of(command.envs(drivers.map(|name| (name, scratch.path("none.json")))))
    };
    let said = train("auto").succeeded().stderr;
    assert!(said.contains("Device: the CPU") && said.contains("driver"), "{said}");
    train("gpu").failed(1, &["GPU cannot be used", "driver"]);
}
