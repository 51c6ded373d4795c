//! Every tool, as a real component, within IronClaw's memory and fuel on a document of the most
//! that Google allows. `.ci/checks/docs-limits` runs these once the bundle is built.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;

use google_docs_emulator::{Emulator, Synthetic};
use serde_json::{Value, json};

use crate::support::{edit, with};

/// Paragraphs in 1.02 million characters.
const LIMIT: usize = 3400;

/// Calls a tool in the sandbox, which enforces IronClaw's limits. Returns its result and its fuel.
fn run(route: &str, tool: &str, id: &str, params: Value) -> (Value, u64) {
    let path = |name| std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set"));
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(path("CAPSMITH_RUN"))
        .args(["--stats".into(), "--strict-ironclaw".into(), path("GOOGLE_DOCS_BUNDLE")])
        .args([tool, "--json", &with(params, json!({"document_id": id})).to_string()])
        .env("CAPSMITH_HOME", home.path())
        .env("CAPSMITH_ROUTE", route)
        .env("CAPSMITH_SECRET_GOOGLE_RUNTIME_TOKEN", "made-up-token")
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{tool}: {stderr}");
    let stats: Value = stderr.lines().last().unwrap().parse().unwrap();
    println!("{tool}: {stats}");
    (serde_json::from_slice(&output.stdout).unwrap(), stats["fuel"].as_u64().unwrap())
}

/// A heavy call to each tool that reads.
fn heavy_calls() -> Vec<(&'static str, Value)> {
    let anchors = || (0..100).map(|n| format!("[P{}]", n * 34));
    let edits =
        anchors().map(|find| json!({"find": find, "replace": "[edited]", "match_case": false}));
    vec![
        ("get_document", json!({})),
        ("read_content", json!({})),
        ("inspect_document", json!({"max_bytes": 500_000})),
        ("find_text", json!({"find": "E", "match_case": false, "max_matches": 1000})),
        ("find_text", json!({"find": "nothing like this is there"})),
        ("verify_document", json!({"expected_text": Vec::from_iter(anchors())})),
        ("apply_text_edits", json!({"edits": Vec::from_iter(edits)})),
        ("apply_text_edits", edit("[P3399]", "[last]")),
        ("replace_text", json!({"find": "harbour", "replace": "port"})),
        ("insert_table", json!({"index": -1, "rows": 3, "columns": 3})),
        ("create_table_with_data", json!({"index": 900_000, "table_data": vec![["cell"; 5]; 13]})),
        ("delete_content", json!({"start_index": 1, "end_index": 800_000})),
    ]
}

/// Serves `document` for every read, whatever the mask, and returns the route to it.
fn plain_server(document: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let route = format!("docs.googleapis.com=http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let lines = stream.by_ref().lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
            stream.read_exact(&mut vec![0; length.map_or(0, |n| n.parse().unwrap())]).unwrap();
            let body = if head[0].starts_with("GET") { &document } else { "{}" };
            let head =
                format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}", body.len());
            stream.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        }
    });
    route
}

#[test]
#[ignore = "needs the built bundle"]
fn every_tool_fits_on_the_longest_document() {
    let google = Emulator::start();
    let id = google.load(Synthetic::prose(LIMIT).generate());
    assert!(google.text(&id).len() > 1_000_000);
    for (tool, params) in heavy_calls() {
        let (result, _) = run(&google.route(), tool, &id, params);
        assert_ne!(result["verified"], false, "{tool}");
    }
}

#[test]
#[ignore = "needs the built bundle"]
fn every_tool_fits_when_the_reply_is_indented_and_unmasked() {
    let google = Emulator::start();
    let document = google.flat_document(&google.load(Synthetic::prose(LIMIT).generate()));
    let document = serde_json::to_string_pretty(&document).unwrap();
    println!("{} bytes", document.len());
    assert!(document.len() > 4_400_000);
    let route = plain_server(document);
    for (tool, params) in heavy_calls() {
        run(&route, tool, "id", params);
    }
}

#[test]
#[ignore = "needs the built bundle"]
fn common_calls_keep_to_their_fuel_budgets() {
    let google = Emulator::start();
    let id = google.load(Synthetic::prose(1000).generate());
    assert!(run(&google.route(), "read_content", &id, json!({})).1 <= 21_000_000);
    assert!(run(&google.route(), "insert_text", &id, json!({"text": "Hello"})).1 <= 50_912);
}
