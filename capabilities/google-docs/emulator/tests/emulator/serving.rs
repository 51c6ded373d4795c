//! Real HTTP on loopback, from the library and from the program.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use google_docs_emulator::Emulator;
use serde_json::{Value, json};

use crate::support::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_google-docs-emulator");

fn address(route: &str) -> &str {
    route.split_once("docs.googleapis.com=http://").unwrap().1
}

/// None if the connection closes with no response.
fn http(address: &str, method_and_path: &str, body: Value) -> Option<(u16, Value)> {
    let (mut stream, body) = (TcpStream::connect(address).unwrap(), body.to_string());
    let headers =
        format!("Authorization: Bearer t\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream
        .write_all(format!("{method_and_path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())
        .unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).ok()?;
    let (head, body) = response.split_once("\r\n\r\n")?;
    Some((head[9..12].parse().unwrap(), body.parse().unwrap()))
}

#[test]
fn the_library_serves_until_it_is_dropped() {
    let google = Emulator::start();
    let (id, route) = (google.create("Served"), google.route());
    let reply = http(address(&route), &format!("GET /v1/documents/{id}"), Value::Null);
    assert_eq!(reply, Some((200, google.flat_document(&id))));
    let mut open = TcpStream::connect(address(&route)).unwrap();
    drop(google);
    assert_eq!(open.read(&mut [0]).unwrap_or_default(), 0);
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_program_serves_saved_files_and_takes_faults_over_http() {
    let (doc, mut file) = (Doc::with("saved"), tempfile::NamedTempFile::new().unwrap());
    write!(file, "\u{feff}{}", format!("{:#}", doc.tabbed()).replace('\n', "\r\n")).unwrap();
    let mut program =
        Running(Command::new(PROGRAM).arg(file.path()).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(program.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (route, id) = (lines.next().unwrap(), lines.next().unwrap());
    assert!(route.starts_with("CAPSMITH_ROUTE=docs.googleapis.com=http://127.0.0.1:"));
    assert_eq!(id, doc.id);

    let call = |method_and_path: &str, body| http(address(&route), method_and_path, body);
    assert_eq!(call("POST /emulator/faults", json!({"fault": "gremlins"})).unwrap().0, 400);
    call("POST /emulator/faults", json!({"fault": "drop_after_write"}));
    let write = json!({"requests": [insert(1, "not ")]});
    assert_eq!(call(&format!("POST /v1/documents/{id}:batchUpdate"), write), None);
    let (_, read) = call(&format!("GET /v1/documents/{id}"), Value::Null).unwrap();
    assert_eq!(runs(&read["body"]["content"][1]), json!([["not saved\n", {}]]));
    assert_eq!(call("GET /emulator/totals", Value::Null).unwrap().1["writes_applied"], 1);
    assert_eq!(call("GET /emulator/requests", Value::Null).unwrap().1[1]["status"], 200);

    let copy = call("POST /emulator/documents", read).unwrap().1["documentId"].take();
    let copy = copy.as_str().unwrap();
    call(&format!("PUT /emulator/documents/{copy}/access"), json!("not_shared"));
    assert_eq!(call(&format!("GET /v1/documents/{copy}"), Value::Null).unwrap().0, 403);
}

#[test]
fn the_program_names_a_file_that_it_cannot_load() {
    let output = Command::new(PROGRAM).arg("Cargo.toml").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot load Cargo.toml"));
}
