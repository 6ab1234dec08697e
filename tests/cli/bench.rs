use crate::scratch::{Scratch, TRAIN_TINY};

#[test]
fn each_device_gets_its_rates_and_a_gpu_is_held_to_the_cpu() {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --epochs 25 --out run")).succeeded();
    let (device, devices, verdict) = match std::env::var_os("ASKWRIGHT_REQUIRE_GPU") {
        Some(_) => ("gpu", &["The CPU", "The GPU"][..], "The GPU agrees with the CPU"),
        None => ("cpu", &["The CPU"][..], "No GPU was measured"),
    };
    let report = scratch.run(&format!("bench --model run --device {device}")).succeeded().stdout;
    let rows = Vec::from_iter(report.lines().skip(1).take_while(|line| !line.is_empty()));
    assert_eq!(rows.len(), devices.len(), "{report}");
    for (line, device) in rows.into_iter().zip(devices) {
        let rates = line.split_whitespace().rev().take(2).map(|rate| rate.parse::<f64>().unwrap());
        assert!(line.starts_with(device) && rates.product::<f64>() > 0.0, "{report}");
    }
    assert!(report.lines().last().unwrap().starts_with(verdict), "{report}");
}

#[test]
fn only_a_hybrid_can_be_timed() {
    Scratch::new()
        .run("bench --model siriqg --device cpu")
        .failed(1, &["siriqg model", "hybrid model is needed"]);
}
