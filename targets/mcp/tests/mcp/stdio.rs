//! Revisions, framing, and input that is not what it should be.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Session, call, failure_in, fixture, request};

fn echo(id: u64) -> Value {
    call(id, "echo", json!({ "times": id }))
}

fn assert_echoed(reply: &Value, id: u64) {
    assert_eq!(reply["id"], id);
    assert_eq!(reply["result"]["structuredContent"], json!({ "times": id }));
}

#[test]
fn each_handshake_revision_is_spoken() {
    for (asked, agreed) in [
        ("2024-11-05", "2024-11-05"),
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        ("2025-11-25", "2025-11-25"),
        ("2099-01-01", "2025-11-25"),
    ] {
        let mut session = Session::start(&mut fixture("kit"));
        let client = json!({ "name": "test", "version": "1" });
        let params = json!({ "protocolVersion": asked, "capabilities": {}, "clientInfo": client });
        let hello = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params });
        assert_eq!(session.ask(hello)["result"]["protocolVersion"], agreed);
        let mut plain = echo(1);
        plain["params"].as_object_mut().unwrap().remove("_meta");
        let reply = session.ask(plain);
        assert_echoed(&reply, 1);
        assert_eq!(reply["result"].get("resultType"), None);
    }
}

#[test]
fn the_stateless_revision_needs_no_handshake() {
    let mut session = Session::start(&mut fixture("kit"));
    let result = &session.ask(echo(1))["result"];
    assert_eq!(result["resultType"], "complete");
    assert_eq!(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "kit");
    assert_eq!(session.ask(request(2, "tools/list", json!({})))["result"]["ttlMs"], 300_000);
    let mut unknown = echo(3);
    unknown["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2099-01-01");
    assert_eq!(session.ask(unknown)["error"]["code"], -32022);
}

#[test]
fn a_request_needs_a_handshake_or_a_whole_meta() {
    let mut session = Session::start(&mut fixture("kit"));
    for key in ["protocolVersion", "clientCapabilities"] {
        let mut partial = echo(1);
        let meta = partial["params"]["_meta"].as_object_mut().unwrap();
        meta.remove(&format!("io.modelcontextprotocol/{key}"));
        assert_eq!(session.ask(partial)["error"]["code"], -32602, "{key}");
    }
    assert_eq!(session.ask(request(2, "nothing/much", json!({})))["error"]["code"], -32601);
    let bare = session.ask(request(3, "tools/call", json!({ "name": "wipe" })));
    assert_eq!(bare["result"]["structuredContent"], json!({}));
}

#[test]
fn a_bad_line_gets_an_error_and_the_server_carries_on() {
    let long = "x".repeat(17 << 20);
    let deep = "[".repeat(10_000) + &"]".repeat(10_000);
    let id_first = |value: &str| {
        format!(r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{{"id":{value}}}}}"#)
    };
    let id_last = |value: &str| {
        format!(r#"{{"method":"tools/call","params":{{"id":{value}}},"jsonrpc":"2.0","id":"z"}}"#)
    };
    let mut session = Session::start(&mut fixture("kit"));
    for (index, (line, code, id)) in (0..).zip([
        ("hello".to_owned(), -32700, Value::Null),
        ("[]".to_owned(), -32600, Value::Null),
        (r#"{"id":4}"#.to_owned(), -32600, json!(4)),
        (r#"{"method":"x","params":{"a":"\q","id":4}}"#.to_owned(), -32700, Value::Null),
        (id_first(&deep), -32700, json!(7)),
        (id_last(r#""\ud83d""#), -32700, json!("z")),
        (id_first(&format!("\"{long}\"")), -32600, json!(7)),
        (id_last(&format!("\"{long}\"")), -32600, json!("z")),
    ]) {
        let reply = session.ask(line);
        assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(code), &id), "line {index}");
        assert_echoed(&session.ask(echo(index)), index);
    }
}

#[test]
fn a_reply_that_nobody_asked_for_is_ignored() {
    let mut session = Session::start(&mut fixture("kit"));
    session.send(json!({ "jsonrpc": "2.0", "id": 1, "result": {} }));
    assert_echoed(&session.ask(echo(1)), 1);
}

#[test]
fn a_crash_fails_that_call_alone() {
    let mut session = Session::start(&mut fixture("kit"));
    assert_eq!(failure_in(&session.ask(call(1, "crash", json!({}))))["kind"], "executor");
    assert_echoed(&session.ask(echo(2)), 2);
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write!(file, "\u{feff}{}\r\n\r\n{}", echo(1), echo(2)).unwrap();
    let output = fixture("kit").stdin(File::open(&file).unwrap()).output().unwrap();
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut replies: Vec<_> = replies.map(Result::unwrap).collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(replies.len(), 2);
    assert_echoed(&replies[0], 1);
    assert_echoed(&replies[1], 2);
}

#[test]
fn no_input_at_all_is_a_clean_exit() {
    assert!(Session::start(&mut fixture("kit")).finish().is_empty());
}

#[cfg(unix)]
#[test]
fn what_a_handler_prints_stays_out_of_the_protocol() {
    let mut session = Session::start(&mut fixture("kit"));
    session.send(call(1, "chatter", json!({})));
    assert_eq!(session.finish().len(), 1);
}

#[cfg(unix)]
#[test]
fn sockets_serve_as_stdio() {
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let (mut ours, theirs) = UnixStream::pair().unwrap();
    let [input, output] = [theirs.try_clone().unwrap(), theirs].map(OwnedFd::from);
    let mut server = fixture("kit").stdin(input).stdout(output).spawn().unwrap();
    writeln!(ours, "{}", echo(1)).unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    assert_echoed(&serde_json::from_reader(ours).unwrap(), 1);
    assert!(server.wait().unwrap().success());
}
