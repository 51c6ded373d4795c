use super::Scratch;
use crate::workspace::Workspace;

#[test]
fn check_lists_every_stale_file_and_writes_none() {
    let scratch = Scratch::with("notes.add");
    scratch.run("new mail.send").unwrap();
    scratch.run("generate --check").unwrap();
    scratch.edit("schemas/notes/add.input.v1.json", "Whom", "Who");
    fs_err::remove_file(scratch.path("capabilities/mail/TOOLS.md")).unwrap();

    let before = scratch.files();
    let refusal = scratch.refusal("generate --check").replace('\\', "/");
    let listed: Vec<_> = refusal.lines().skip(1).map(str::trim).collect();
    let stale = ["mail/TOOLS.md", "notes/TOOLS.md", "notes/src/generated.rs"];
    assert_eq!(listed, stale.map(|path| format!("capabilities/{path}")));
    assert_eq!(scratch.files(), before);

    scratch.run("generate").unwrap();
    scratch.run("generate --check").unwrap();
}

#[test]
fn a_checkout_with_windows_line_endings_is_current() {
    let scratch = Scratch::with("notes.add");
    for (path, bytes) in scratch.files() {
        fs_err::write(path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n")).unwrap();
    }
    let before = scratch.files();
    scratch.run("generate").unwrap();
    assert_eq!(scratch.files(), before);
}

#[test]
fn the_workspace_is_found_from_inside_and_missed_outside() {
    let scratch = Scratch::with("notes.add");
    let found = Workspace::around(&scratch.path("capabilities/notes/src")).unwrap();
    assert_eq!(found.root, scratch.0.path());
    assert!(Scratch::empty().refusal("generate").contains("cargo capsmith new"));
    assert_eq!(scratch.refusal("build nots"), "there is no package `nots`; there are: notes");
}
