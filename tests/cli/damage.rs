//! A damaged file gets an error that names it and its fault.

use std::fs;

use crate::scratch::{FOUNDERS, Scratch, TRAIN_TINY};

fn flipped(mut bytes: Vec<u8>) -> Vec<u8> {
    let last = bytes.len() - 2;
    bytes[last] ^= 1;
    bytes
}

#[test]
fn a_damaged_bundle() {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    let manifest = scratch.json_lines("run/manifest.json").remove(0);
    let [weights, vocabulary] = [&manifest["weights"][0], &manifest["vocabulary"]]
        .map(|entry| format!("run/{}", entry["name"].as_str().unwrap()));
    let edited = |old: &str, new: &str| manifest.to_string().replacen(old, new, 1).into_bytes();
    for (file, contents, fault) in [
        (weights.as_str(), scratch.read(&weights)[..100].to_vec(), "100 bytes"),
        (&weights, flipped(scratch.read(&weights)), "checksum"),
        (&vocabulary, flipped(scratch.read(&vocabulary)), "checksum"),
        ("run/manifest.json", b"{\"version\": 1, \"mo".to_vec(), "damaged"),
        ("run/manifest.json", edited("\"version\":1", "\"version\":99"), "version 99"),
        ("run/manifest.json", edited("\"hidden_size\":48", "\"hidden_size\":64"), "shape"),
        ("run/manifest.json", edited("\"hidden_size\":48", "\"hidden_size\":0"), "hidden_size"),
        ("run/manifest.json", edited("\"name\":\"", "\"name\":\"../"), "not the name of a file"),
    ] {
        let whole = scratch.read(file);
        scratch.write(file, contents);
        scratch.run("predict --data founders.json --model run").failed(1, &[file, fault]);
        scratch.write(file, whole);
    }
    scratch
        .run("predict --data founders.json --model run/tagger")
        .failed(1, &["this is a tagger model"]);
    fs::remove_file(scratch.path(&weights)).unwrap();
    scratch.run("predict --data founders.json --model run").failed(1, &[&weights[4..]]);
}

#[test]
fn a_damaged_data_file() {
    let scratch = Scratch::new();
    for (contents, fault) in [
        (FOUNDERS.as_bytes()[..500].to_vec(), "line 3"),
        (FOUNDERS.replacen("context", "text", 1).into_bytes(), "missing field `context`"),
        (b"{\"data\": []}".to_vec(), "no questions"),
        (vec![0x1f, 0x8b, 8, 0, 0], "gzip"),
        (Vec::new(), "SQuAD JSON"),
    ] {
        scratch.write("bad.json", contents);
        scratch.run("predict --data bad.json").failed(1, &["bad.json", fault]);
        scratch
            .run("train hybrid --train bad.json --cache cache --out run")
            .failed(1, &["bad.json", fault]);
    }
    scratch
        .run("train tagger --train founders.json --out run")
        .failed(1, &["founders.json", "line 1", "10 columns"]);
    assert!(!scratch.path("run").exists());
}

#[test]
fn a_wrong_setting() {
    let scratch = Scratch::new();
    for (contents, fault) in [
        ("[model]\nhiden_size = 8", "hiden_size"),
        ("[training]\nbatch_size = 0", "batch_size"),
        ("epochs = 2", "[training]"),
        ("[model]\nvariant = \"pointer-generator\"", "must not see the answer"),
    ] {
        scratch.write("bad.toml", contents);
        scratch
            .run(&format!("{TRAIN_TINY} --config bad.toml --out run"))
            .failed(1, &["bad.toml", fault]);
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_and_a_damaged_cache_is_made_anew() {
    let scratch = Scratch::new();
    let train = format!("{TRAIN_TINY} --epochs 1 --out run");
    let checkpoint = "run/checkpoint.safetensors";
    scratch.run(&format!("{train} --resume")).failed(1, &["no checkpoint"]);
    scratch.run(&train).succeeded();
    for cached in fs::read_dir(scratch.path("cache")).unwrap().map(|entry| entry.unwrap().path()) {
        fs::write(&cached, flipped(fs::read(&cached).unwrap())).unwrap();
    }
    let resumed = scratch.run(&format!("{train} --resume")).succeeded();
    assert_eq!(
        resumed.stderr.matches("cached").count(),
        1,
        "only --dev, the same file, finds the new cache"
    );

    scratch.write("other.json", FOUNDERS.replace("Who", "Which person"));
    scratch
        .run(&format!("{train} --resume --train other.json"))
        .failed(1, &["checkpoint.safetensors", "other data"]);
    let whole = scratch.read(checkpoint);
    for contents in [whole[..whole.len() / 2].to_vec(), flipped(whole)] {
        scratch.write(checkpoint, contents);
        scratch.run(&format!("{train} --resume")).failed(1, &["checkpoint.safetensors", "damaged"]);
    }
}
