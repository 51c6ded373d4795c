//! `--print-config`.

use std::path::Path;
use std::process::Command;

use capsmith_mcp::client::Client;
use serde_json::{Value, json};

use crate::support::{fixture, refusal};

fn printed(command: &mut Command) -> Value {
    serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
}

#[test]
fn the_printed_command_starts_the_same_server() {
    for (client, section) in [
        (" claude-desktop", "mcpServers"),
        (" claude-code", "mcpServers"),
        ("=cursor", "mcpServers"),
        (" vscode", "servers"),
    ] {
        let settings = printed(&mut fixture(&format!("kit --print-config{client} --tools echo")));
        let server = &settings[section]["kit"];
        let mut command = Command::new(server["command"].as_str().unwrap());
        command.args(server["args"].as_array().unwrap().iter().filter_map(Value::as_str));
        assert_eq!(Client::spawn(&mut command).unwrap().list().unwrap().len(), 1);
    }
}

#[test]
fn the_paths_of_bundles_are_absolute() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.zip"), "").unwrap();
    std::fs::create_dir(folder.path().join("b")).unwrap();
    std::fs::write(folder.path().join("b/manifest.toml"), "").unwrap();
    std::fs::create_dir(folder.path().join("kit")).unwrap();
    let settings = printed(fixture("a.zip b kit --print-config cursor").current_dir(&folder));
    let arguments = settings["mcpServers"]["capsmith"]["args"].as_array().unwrap().iter();
    let absolute = arguments.map(|argument| Path::new(argument.as_str().unwrap()).is_absolute());
    assert!(absolute.eq([true, true, false]));
}

#[test]
fn http_settings_name_the_token_without_holding_it() {
    let mut command = fixture("account --http 8080 --print-config vscode");
    let expected = json!({
        "type": "http",
        "url": "http://127.0.0.1:8080/mcp",
        "headers": { "Authorization": "Bearer ${env:CAPSMITH_MCP_TOKEN}" },
    });
    assert_eq!(
        printed(command.env("CAPSMITH_MCP_TOKEN", "secret"))["servers"]["account"],
        expected
    );
    assert!(refusal(&mut fixture("kit --http 1 --print-config claude-desktop")).contains("stdio"));
}
