//! These tests download from a server that each starts on the loopback address.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use crate::scratch::{Outcome, Scratch};

const SIZE: usize = 50_000;
const FILE: &str = "data/glove.6B.zip";
const PART: &str = "data/glove.6B.zip.part";

fn contents(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; SIZE];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn response(status: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

/// Answers as a server that knows ranges.
fn ranged(_: &str, from: Option<usize>) -> Vec<u8> {
    match from {
        None => response("200 OK", "", &contents(0)),
        Some(SIZE..) => response("416 Range Not Satisfiable", "", b""),
        Some(from) => {
            let range = format!("Content-Range: bytes {from}-{}/{SIZE}\r\n", SIZE - 1);
            response("206 Partial Content", &range, &contents(0)[from..])
        }
    }
}

/// Starts a server that `answers` each path and start of a range, and returns its address. As MS
/// MARCO's host does, it ignores a range from a client that names no version of Azure's API.
fn serve(answers: fn(&str, Option<usize>) -> Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let from = head.iter().find_map(|line| {
                line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok()
            });
            let from = from.filter(|_| head.iter().any(|line| line == "x-ms-version: 2019-12-12"));
            // The client hangs up on a range that it cannot use.
            stream.write_all(&answers(head[0].split(' ').nth(1).unwrap(), from)).ok();
        }
    });
    address
}

/// Fetches `name` from `folder` of such a server.
fn fetch(
    scratch: &Scratch,
    name: &str,
    folder: &str,
    answers: fn(&str, Option<usize>) -> Vec<u8>,
) -> Outcome {
    let url = format!("{}/{folder}", serve(answers));
    Outcome::of(
        scratch
            .command(&format!("data fetch {name} --out data --url {url}"))
            .env("NO_PROXY", "127.0.0.1"),
    )
}

#[test]
fn an_encoder_needs_no_tokenizer_settings_and_is_fetched_once() {
    let scratch = Scratch::new();
    let train = |out: &str, hub: String| {
        let flags = "--train founders.json --preset tiny --epochs 1 --encoder some/bert --cache cache --device cpu";
        let mut command = scratch.command(&format!("train siriqg {flags} --out {out}"));
        Outcome::of(command.env("HF_ENDPOINT", hub).env("NO_PROXY", "127.0.0.1"))
    };
    fn hub(path: &str, settings_status: &str) -> Vec<u8> {
        match path.strip_prefix("/some/bert/resolve/main/").unwrap() {
            "tokenizer_config.json" => response(settings_status, "", b""),
            file => response(
                "200 OK",
                "",
                &std::fs::read(format!("tests/fixtures/bert/{file}")).unwrap(),
            ),
        }
    }
    // A cased model must not be taken for an uncased one because its server is busy.
    train("first", serve(|path, _| hub(path, "503 Service Unavailable")))
        .failed(1, &["tokenizer_config.json", "503"]);
    train("first", serve(|path, _| hub(path, "404 Not Found"))).succeeded();
    train("second", serve(|_, _| response("503 Service Unavailable", "", b""))).succeeded();
}

#[test]
fn each_file_is_fetched_once_from_a_folder_or_its_own_address() {
    let scratch = Scratch::new();
    let echo = |path: &str, _| response("200 OK", "", path.as_bytes());
    fetch(&scratch, "squad", "one/dev-v1.1.json", echo).succeeded();
    assert!(!scratch.path("data/train-v1.1.json").exists());
    assert!(
        fetch(&scratch, "squad", "mirror/", echo)
            .succeeded()
            .stderr
            .contains("dev-v1.1.json: there already")
    );
    assert_eq!(scratch.read("data/train-v1.1.json"), b"/mirror/train-v1.1.json");
    assert_eq!(scratch.read("data/dev-v1.1.json"), b"/one/dev-v1.1.json");
}

#[test]
fn a_download_that_broke_off_goes_on() {
    let scratch = Scratch::new();
    fetch(&scratch, "glove", "", |path, from| ranged(path, from)[..SIZE / 2].to_vec())
        .failed(1, &["broke off"]);
    assert!(!scratch.path(FILE).exists());
    let kept = scratch.read(PART);
    fetch(&scratch, "glove", "", |_, _| response("503 Service Unavailable", "", b""))
        .failed(1, &["503"]);
    assert!(scratch.read(PART) == kept);

    let only_ranges = |path: &str, from: Option<usize>| ranged(path, from.or(Some(SIZE)));
    assert!(fetch(&scratch, "glove", "", only_ranges).succeeded().stderr.contains("going on from"));
    assert!(scratch.read(FILE) == contents(0) && !scratch.path(PART).exists());
}

#[test]
fn any_part_ends_as_the_servers_file() {
    let without_ranges = (|path, _| ranged(path, None)) as fn(&str, Option<usize>) -> Vec<u8>;
    for (part, answers, notice) in [
        (contents(0)[..SIZE / 2].to_vec(), without_ranges, "starting again"),
        (contents(1)[..SIZE / 2].to_vec(), ranged, "starting again"),
        (contents(0).repeat(2), ranged, "starting again"),
        (contents(0), ranged, "going on"),
    ] {
        let scratch = Scratch::new();
        std::fs::create_dir(scratch.path("data")).unwrap();
        scratch.write(PART, part);
        assert!(fetch(&scratch, "glove", "", answers).succeeded().stderr.contains(notice));
        assert!(scratch.read(FILE) == contents(0));
    }
}

#[test]
fn an_error_page_is_not_saved_as_data() {
    let scratch = Scratch::new();
    fetch(&scratch, "glove", "", |_, _| response("404 Not Found", "", b"gone"))
        .failed(1, &["404", "--url"]);
    fetch(&scratch, "glove", "", |_, _| response("200 OK", "Content-Type: text/html\r\n", b"<p>"))
        .failed(1, &["a web page"]);
    assert_eq!(std::fs::read_dir(scratch.path("data")).unwrap().count(), 0);
}
