//! What is offered, how it is described, and what a call returns.

use capsmith::FailureKind;
use capsmith_mcp::client::Client;
use serde_json::{Value, json};

use crate::support::{Service, Session, call, failure_in, fixture, read_http, refusal, send_http};

fn client(arguments: &str) -> Client {
    Client::spawn(&mut fixture(arguments)).unwrap()
}

fn names(arguments: &str) -> Vec<Value> {
    client(arguments).list().unwrap().iter().map(|tool| tool["name"].clone()).collect()
}

#[test]
fn a_tool_is_described_from_its_declaration() {
    let tools = client("kit").list().unwrap();
    let tool = |name: &str| tools.iter().find(|tool| tool["name"] == name).unwrap();
    assert_eq!(tool("echo")["description"], "# Echo\n\nRepeats.");
    assert_eq!(tool("notes_add")["description"], "The notes.add tool.");
    assert_eq!(tool("notes_add")["title"], "Notes add");
    assert_eq!(tool("echo")["inputSchema"]["description"], "Give `text`; or `times`.");
    assert_eq!(tool("words")["outputSchema"]["properties"]["result"]["type"], "array");
    let hints = |name| {
        ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"]
            .map(|hint| tool(name)["annotations"][hint].as_bool().unwrap())
    };
    assert_eq!(hints("echo"), [true, false, true, false]);
    assert_eq!(hints("fetch"), [true, false, true, true]);
    assert_eq!(hints("notes_add"), [false, false, false, false]);
    assert_eq!(hints("wipe"), [false, true, true, false]);
}

#[test]
fn what_is_not_listed_cannot_be_called() {
    for (arguments, absent) in [
        ("kit", "internal"),
        ("kit", "forbidden"),
        ("kit --read-only", "wipe"),
        ("kit --read-only --tools echo,wipe", "wipe"),
        ("kit --tools echo", "nap"),
    ] {
        assert!(!names(arguments).contains(&json!(absent)));
        assert_eq!(client(arguments).call(absent, &json!({})).unwrap_err().code(), "unknown_tool");
    }
    assert_eq!(names("kit --tools notes-add,echo"), ["echo", "notes_add"]);
}

#[test]
fn a_list_that_clients_could_not_use_stops_the_start() {
    assert!(refusal(&mut fixture("kit --tools forbidden")).contains("not one of: chatter, crash"));
    assert!(refusal(&mut fixture("kit --tools wipe --read-only")).contains("no tool to offer"));
    assert!(refusal(&mut fixture("clash")).contains("`clash.a.b` and `clash.a_b`"));
    assert!(refusal(&mut fixture(&format!("kit {}", "p".repeat(60)))).contains("64 characters"));
}

#[test]
fn several_packages_share_a_server() {
    assert_eq!(names("kit other --tools echo,other__ping"), ["kit__echo", "other__ping"]);
    let sent = json!({ "text": "hi" });
    assert_eq!(client("kit other").call("kit__echo", &sent), Ok(sent));
}

#[test]
fn the_original_schema_is_enforced_after_coercion() {
    let mut client = client("kit");
    assert_eq!(client.call("echo", &json!({ "times": "3" })), Ok(json!({ "times": 3 })));
    for wrong in [json!({}), json!({ "times": "x" }), json!([]), Value::Null] {
        let failure = client.call("echo", &wrong).unwrap_err();
        assert_eq!((failure.kind(), failure.code()), (FailureKind::Input, "invalid_parameters"));
    }
}

#[test]
fn the_client_has_already_asked_for_consent() {
    assert_eq!(client("kit").call("notes_add", &json!({})), Ok(json!({})));
}

#[test]
fn a_result_that_is_no_object_is_wrapped() {
    let reply = Session::start(&mut fixture("kit")).ask(call(1, "words", json!({ "text": "a b" })));
    assert_eq!(reply["result"]["structuredContent"], json!({ "result": ["a", "b"] }));
    assert_eq!(client("kit").call("words", &json!({ "text": "a b" })), Ok(json!(["a", "b"])));
}

#[test]
fn a_call_made_while_signed_out_starts_the_sign_in() {
    let home = tempfile::tempdir().unwrap();
    let mut command = fixture("account");
    command.env("CAPSMITH_HOME", home.path()).env("CAPSMITH_SECRET_EXAMPLE_CLIENT_ID", "app");
    let service = Service::behind(&mut command);
    let mut session = Session::start(&mut command);
    let mut signed_out =
        |id| failure_in(&session.ask(call(id, "whoami", json!({ "paths": ["me"] }))));
    let failure = signed_out(1);
    assert_eq!(failure["kind"], "auth_required");
    assert_eq!(signed_out(2), failure, "a sign-in under way is reused");

    let url: url::Url = failure["sign_in_url"].as_str().unwrap().parse().unwrap();
    let query = |name| url.query_pairs().find(|(key, _)| key == name).unwrap().1;
    assert_eq!(query("client_id"), "app");
    let back: url::Url = query("redirect_uri").parse().unwrap();
    let head = format!("GET {}?code=c&state={} HTTP/1.1", back.path(), query("state"));
    let browser = send_http(back.authority(), &format!("{head}\nhost: {}", back.authority()), "");
    let exchange = service.next();
    assert!(exchange.head.starts_with("POST /token"));
    exchange.answer(r#"{"access_token":"granted","token_type":"Bearer"}"#);
    assert_eq!(read_http(browser).0, 200);
}

#[test]
fn a_sign_in_that_cannot_start_says_why() {
    let mut command = fixture("account");
    let _service = Service::behind(&mut command);
    let reply = Session::start(&mut command).ask(call(1, "whoami", json!({ "paths": ["me"] })));
    let failure = failure_in(&reply);
    assert_eq!(failure["kind"], "auth_required");
    assert!(failure["sign_in_problem"].as_str().unwrap().contains("client"), "{failure}");
}
