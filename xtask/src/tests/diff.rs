use std::process::Command;

use super::Scratch;
use crate::cargo::Run;
use crate::diff::changes;

fn committed(scratch: Scratch) -> Scratch {
    let settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
    for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting]));
        git.current_dir(scratch.0.path()).args(args).run().unwrap();
    }
    scratch
}

#[test]
fn additions_pass_and_a_narrowed_range_fails() {
    let scratch = committed(Scratch::with("notes.add"));
    assert_eq!(changes(&scratch.workspace(), "HEAD").unwrap(), []);
    scratch.run("new mail.send").unwrap();
    scratch.run("diff HEAD").unwrap();
    scratch.edit("schemas/notes/add.input.v1.json", r#""minLength": 1"#, r#""minLength": 2"#);
    assert!(scratch.refusal("diff HEAD").ends_with("may do: 1"));
}

#[test]
fn a_removed_package_is_breaking_in_a_workspace_below_the_repository_root() {
    let (repository, tools) = (Scratch::empty(), Scratch::with("notes.add"));
    tools.run("new mail.send").unwrap();
    fs_err::rename(tools.0.path(), repository.path("tools")).unwrap();
    let repository = committed(repository);
    fs_err::remove_dir_all(repository.path("tools/capabilities/mail")).unwrap();

    let workspace = crate::Workspace::around(&repository.path("tools")).unwrap();
    let [change] = changes(&workspace, "HEAD").unwrap().try_into().unwrap();
    assert_eq!((change.breaking, change.text.as_str()), (true, "mail: the package is gone"));
}

#[test]
fn an_unknown_revision_is_named() {
    let scratch = committed(Scratch::with("notes.add"));
    assert!(scratch.refusal("diff v9").starts_with("cannot find the revision `v9`"));
}
