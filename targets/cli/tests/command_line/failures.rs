use capsmith::Failure;

use crate::user::{Ran, User};

#[test]
fn each_kind_has_its_exit_code() {
    let kinds = [
        "operation_failed",
        "input",
        "auth_required",
        "network_denied",
        "client",
        "output_too_large",
        "executor",
    ];
    for (code, kind) in (1..).zip(kinds) {
        let ran = User::new().run(&["-v", "fail", "--kind", kind]);
        assert_eq!(ran.code, Some(code));
        assert_eq!(ran.failure().to_string(), format!("{kind}/on_request: as asked"));
    }
}

#[test]
fn a_panic_is_a_failure_and_its_text_is_harmless() {
    let ran = User::new().run(&["fail", "--kind", "\u{1b}[2J"]);
    assert_eq!((ran.code, ran.failure().code()), (Some(7), "panic"));
    assert!(ran.stderr.contains(r"\u{1b}[2J") && !ran.stderr.contains('\u{1b}'), "{ran:?}");
}

#[test]
fn a_wrong_value_is_refused_in_the_validators_words() {
    let refusal = |args| User::new().run(args).failure();
    let invalid = |message| Failure::input("invalid_parameters", message);
    assert_eq!(refusal(&["append"]), invalid("`text` is required"));
    assert_eq!(
        refusal(&["echo-params", "--start-index", "x"]),
        invalid("`start_index` must be of type integer")
    );
}

#[test]
fn mistakes_are_input_failures() {
    let user = User::new();
    user.write("utf16.txt", b"\xff\xfea\0");
    user.write("latin1.txt", b"caf\xe9");
    let mistakes: [(&[&str], _); 14] = [
        (&[], "requires a subcommand"),
        (&["apend"], "'append'"),
        (&["grant"], "unrecognized subcommand"),
        (&["append", "--txt", "a"], "'--text'"),
        (&["append", "--text"], "a value is required"),
        (&["append", "--text", "--dry-run"], "has no value"),
        (&["append", "--text", "a", "--text-file", "b"], "cannot be used with"),
        (&["append", "--text-file", "absent.txt"], "cannot read absent.txt"),
        (&["append", "--text-file", "utf16.txt"], "UTF-16"),
        (&["append", "--text-file", "latin1.txt"], "not UTF-8"),
        (&["append", "--text-file", "-", "--json", "-"], "only one flag can read stdin"),
        (&["echo-params", "--edits", "[{"], "`--edits` is not JSON"),
        (&["--dry-run", "logout"], "go with a tool"),
        (&["--dry-run", "append", "--record", "a.json"], "cannot be recorded"),
    ];
    for (args, part) in mistakes {
        user.run(args).refused(part);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let user = User::new();
    for args in [&["echo-params"][..], &["tools"], &["--help"], &["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(user.command("notes-cli", args).stdout(writer).output().unwrap());
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_not_a_success() {
    let user = User::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = user.command("notes-cli", &["echo-params"]).stdout(full).output().unwrap();
    assert_eq!(Ran::from(output).failure().code(), "output_lost");
}
