use capsmith::declaration::reserved;
use serde_json::{Value, json};

use crate::user::User;

fn echo(flags: &[&str]) -> Value {
    User::new().run(&[&["echo-params"], flags].concat()).result()
}

#[test]
fn a_flag_has_the_type_of_its_property() {
    let flags = ["--text", "12", "--start-index", "-3", "--scale", "-0.5", "--bold", "--side=left"];
    let expected =
        json!({"text": "12", "start_index": -3, "scale": -0.5, "bold": true, "side": "left"});
    assert_eq!(echo(&flags), expected);
    assert_eq!(
        echo(&["--bold", "false", "--scale", "null"]),
        json!({"bold": false, "scale": null})
    );
    assert_eq!(echo(&["--edits", r#"[{"a":1}]"#]), json!({"edits": [{"a": 1}]}));
    assert_eq!(echo(&["--label", "7"]), json!({"label": 7}));
    assert_eq!(echo(&["--label", "1.10"]), json!({"label": "1.10"}));
    assert_eq!(echo(&[]), json!({}), "defaults are the tool's to fill in");
}

#[test]
fn text_stays_text() {
    for text in
        ["-", "- item", "--json", "--help", "-v", "@file", "null", "\"a\"", "", "a\r\nb", "tools"]
    {
        assert_eq!(echo(&["--text", text]), json!({ "text": text }));
    }
    assert_eq!(echo(&["--text=--dry-run"]), json!({"text": "--dry-run"}));
}

#[test]
fn a_list_is_repeated_or_given_whole() {
    assert_eq!(echo(&["--tags", "a,b", "--tags", "-c"]), json!({"tags": ["a,b", "-c"]}));
    assert_eq!(echo(&["--tags", r#"["a","b"]"#]), json!({"tags": ["a", "b"]}));
    assert_eq!(echo(&["--tags", "[1]"]), json!({"tags": ["[1]"]}));
    assert_eq!(echo(&["--tags", "[]"]), json!({"tags": []}));
    assert_eq!(echo(&["--sizes", "1", "--sizes", "-2"]), json!({"sizes": [1, -2]}));
    assert_eq!(echo(&["--sizes", "[1,2]"]), json!({"sizes": [1, 2]}));
}

#[test]
fn declared_spellings_work_too() {
    let ran = User::new().run(&["echo_params", "--start_index", "2"]);
    assert_eq!(ran.result(), json!({"start_index": 2}));
}

#[test]
fn json_comes_from_text_a_file_or_stdin_and_flags_override_it() {
    let user = User::new();
    let json = r#"{"text": "a", "bold": true}"#;
    user.write("params.json", format!("\u{feff}{json}\r\n"));
    for (stdin, source) in [("", json), ("", "@params.json"), (json, "-")] {
        let ran = user.pipe(stdin, &["echo-params", "--json", source]);
        assert_eq!(ran.result(), json!({"text": "a", "bold": true}));
        let ran = user.pipe(stdin, &["echo-params", "--text", "b", "--json", source]);
        assert_eq!(ran.result(), json!({"text": "b", "bold": true}));
    }
}

#[test]
fn long_values_come_from_a_file_or_stdin() {
    let user = User::new();
    user.write("note.md", "\u{feff}# Title\r\n\r\nText\r\n");
    let ran = user.pipe("[{}]", &["echo-params", "--text-file", "note.md", "--edits-file", "-"]);
    assert_eq!(ran.result(), json!({"text": "# Title\n\nText\n", "edits": [{}]}));
}

#[test]
fn help_tells_what_the_schema_does() {
    let user = User::new();
    let help = user.run(&["echo-params", "--help"]).printed();
    for part in ["--start-index <NUMBER>", "[default: 1]", "Which margin. [one of: left, right]"] {
        assert!(help.contains(part), "{help}");
    }
    assert!(user.run(&["help", "append"]).printed().contains("Required:\n      --text <TEXT>"));
    assert!(help.find("Optional:") < help.find("General:"), "{help}");
    assert_eq!(user.run(&["--version"]).printed(), "notes-cli 1.2.3\n");
}

#[test]
fn the_reserved_names_are_the_built_in_ones() {
    let user = User::with_tools([("only", json!({}))]);
    let help = user.run(&["--help"]).printed();
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(2);
    let commands = commands.take_while(|line| !line.is_empty());
    let mut verbs: Vec<_> = commands.filter_map(|line| line.split_whitespace().next()).collect();
    verbs.sort();
    assert_eq!(verbs, reserved::VERBS);

    let help = user.run(&["only", "-h"]).printed();
    let mut flags: Vec<_> =
        help.split_whitespace().filter_map(|it| it.strip_prefix("--")).collect();
    flags.sort();
    assert_eq!(flags, reserved::FLAGS);
}

#[cfg(unix)]
#[test]
fn bash_completes_tools_flags_and_choices() {
    let script = User::new().run(&["completions", "bash"]).printed();
    let lines = [
        ("ec", "echo-params"),
        ("echo-params --sta", "--start-index"),
        ("echo-params --side r", "right"),
    ];
    for (line, completed) in lines {
        let complete = format!(
            r#"{script}
            COMP_WORDS=(notes-cli {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            function=$(complete -p notes-cli | sed 's/.*-F //; s/ .*//')
            $function notes-cli "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo -n "${{COMPREPLY[*]}}""#
        );
        let bash = std::process::Command::new("bash").args(["-c", &complete]).output().unwrap();
        assert_eq!(crate::user::Ran::from(bash).printed(), completed);
    }
}
