//! Real documents, from the folder that CAPSMITH_CORPUS names.

use serde_json::{Value, json};

use super::{Doc, characters};

/// Each tab of each capture, freshly loaded.
fn each_tab(check: impl Fn(&str, &Doc)) {
    for (name, capture) in crate::captures::captures() {
        let mut tabs = Doc::loaded(capture.clone()).json()["tabs"].as_array().unwrap().clone();
        while let Some(tab) = tabs.pop() {
            tabs.extend(tab["childTabs"].as_array().cloned().unwrap_or_default());
            let id = tab["tabProperties"]["tabId"].as_str().unwrap();
            check(&format!("{name} {id}"), &Doc::loaded(capture.clone()).in_tab(id));
        }
    }
}

fn letters(characters: &[(String, Value)]) -> String {
    characters.iter().map(|(character, _)| &**character).collect()
}

#[test]
fn writing_back_what_was_read_is_no_write() {
    each_tab(|name, doc| {
        doc.replace(&doc.markdown());
        assert_eq!(doc.writes(), Vec::<Value>::new(), "{name}");
    });
}

#[test]
fn changing_one_word_touches_only_that_word() {
    each_tab(|name, doc| {
        let read = doc.markdown();
        let text = letters(&characters(&doc.json()));
        let is_unique = |word: &&str| {
            word.len() > 2
                && word.bytes().all(|byte| byte.is_ascii_alphabetic())
                && read.matches(*word).count() == 1
                && text.contains(&format!(" {word}"))
        };
        let words: Vec<_> = read.split_whitespace().filter(is_unique).collect();
        for word in words.iter().step_by(words.len() / 4 + 1) {
            let (before, wanted) = (characters(&doc.json()), doc.markdown().replace(word, "007"));
            match doc.replace_with(&wanted, json!({})) {
                Ok(result) => assert_eq!(result["changed"], 1, "{name}: {word}"),
                // The word is in a chip or a suggestion.
                Err(failure) if failure.code() == "would_lose_content" => continue,
                Err(failure) => panic!("{name}: {word}: {failure}"),
            }
            assert_eq!(doc.markdown(), wanted, "{name}: {word}");
            let after = characters(&doc.json());
            let at = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
            assert_eq!(letters(&before[at..at + word.len()]), *word, "{name}");
            assert_eq!(letters(&after[at..at + 3]), "007", "{name}");
            assert!(after[at].1 == before[at].1, "{name}: {word} changed its style");
            assert!(
                before[at + word.len()..] == after[at + 3..],
                "{name}: more than {word} changed"
            );
        }
    });
}

#[test]
fn a_block_can_be_put_in_anywhere_and_taken_out_again() {
    each_tab(|name, doc| {
        let read = doc.markdown();
        let mut is_code = false;
        let mut wanted = String::from("NEW\n\n");
        for block in read.trim_end().split_terminator("\n\n") {
            is_code ^= block.lines().filter(|line| line.starts_with("```")).count() % 2 == 1;
            wanted.extend([block, if is_code { "\n\n" } else { "\n\nNEW\n\n" }]);
        }
        let result = doc.replace(&wanted);
        assert_eq!((&result["changed"], &result["removed"]), (&json!(0), &json!(0)), "{name}");
        assert_eq!(doc.markdown().matches("NEW\n").count(), wanted.matches("NEW\n").count());
        // A paragraph that was split off a suggested one has a copy of the suggestion.
        doc.replace_with(&read, json!({"allow_loss": true})).unwrap();
        assert_eq!(doc.markdown(), read, "{name}");
    });
}

#[test]
fn every_capture_can_be_emptied_when_loss_is_allowed() {
    each_tab(|name, doc| {
        doc.replace_with("Fresh start", json!({"allow_loss": true})).unwrap();
        assert_eq!(doc.markdown(), "Fresh start\n", "{name}");
    });
}
