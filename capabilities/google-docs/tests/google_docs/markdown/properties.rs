//! Seeded; PROPTEST_CASES sets how many.

use google_docs_emulator::Synthetic;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use super::Doc;
use super::random::{WORDS, apply, change, markdown, part};

fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// What any reader of `markdown` sees, worked out apart from the tools: its blocks as they nest,
/// each item's number, and each character that is not a space with its styles.
fn structure(markdown: &str) -> Vec<String> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (mut seen, mut lists) = (Vec::new(), Vec::new());
    let (mut styles, mut link, mut quotes) = ([0; 4], String::new(), 0);
    for event in Parser::new_ext(markdown, options) {
        let mut text = |text: &str, code: bool| {
            let mut styles = styles.map(|depth| depth > 0);
            styles[3] |= code;
            let characters = text.chars().filter(|c| !c.is_whitespace());
            seen.extend(
                characters.map(|c| format!("{c} {styles:?} {link} {quotes} {}", lists.len())),
            );
        };
        match event {
            Event::Text(words) => text(&words, false),
            Event::Code(words) => text(&words, true),
            Event::InlineHtml(tag) => {
                let name = tag.trim_matches(['<', '/', '>']);
                match ["b", "i", "s", "code"].iter().position(|known| *known == name) {
                    Some(style) => styles[style] += if tag.starts_with("</") { -1 } else { 1 },
                    None => seen.push(tag.to_string()),
                }
            }
            Event::Start(Tag::Strong) => styles[0] += 1,
            Event::End(TagEnd::Strong) => styles[0] -= 1,
            Event::Start(Tag::Emphasis) => styles[1] += 1,
            Event::End(TagEnd::Emphasis) => styles[1] -= 1,
            Event::Start(Tag::Strikethrough) => styles[2] += 1,
            Event::End(TagEnd::Strikethrough) => styles[2] -= 1,
            Event::Start(Tag::Link { dest_url, .. }) => link = dest_url.to_string(),
            Event::End(TagEnd::Link) => link.clear(),
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => _ = lists.pop(),
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().unwrap();
                seen.push(format!("item {number:?}"));
                *number = number.map(|number| number + 1);
            }
            // An item's first paragraph has a tag of its own only in a loose list.
            Event::Start(Tag::Paragraph)
                if seen.last().is_some_and(|it| it.starts_with("item")) => {}
            Event::End(_) => {}
            other => seen.push(format!("{:?}", other.into_static()).replace("Borrowed", "Boxed")),
        }
    }
    seen
}

fn unnumbered(markdown: &str) -> Vec<String> {
    let seen = structure(markdown).into_iter();
    seen.map(|it| if it.starts_with("item Some") { "item".into() } else { it }).collect()
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn writing_then_reading_keeps_the_structure(parts in vec(part(), 0..10)) {
        let written = markdown(&parts);
        // That text is how a ticked task is kept.
        prop_assume!(!written.contains("[ ] \\[x\\] "));
        let doc = Doc::written(&written);
        let read = doc.markdown();
        prop_assert_eq!(structure(&read), structure(&written), "\n{}\n=====\n{}", written, read);
        prop_assert_eq!(&doc.replace(&read)["written"], false, "{}", read);
        prop_assert_eq!(&doc.replace(&written)["written"], false, "{}", written);
    }

    #[test]
    fn replacing_reads_as_writing_afresh(
        mut parts in vec(part(), 0..10),
        rounds in vec(vec(change(), 1..4), 1..4),
    ) {
        let doc = Doc::written(&markdown(&parts));
        for changes in rounds {
            changes.into_iter().for_each(|change| apply(&mut parts, change));
            let (before, wanted) = (doc.markdown(), markdown(&parts));
            let warnings = doc.replace(&wanted)["warnings"].to_string();
            let (got, fresh) = (doc.markdown(), Doc::written(&wanted).markdown());
            // A count is left as it is rather than risk a tick.
            if before.contains("- [") && warnings.contains("numbered otherwise") {
                prop_assert_eq!(unnumbered(&got), unnumbered(&fresh));
                break;
            }
            prop_assert!(got == fresh, "\n{}===== became\n{}===== not\n{}", before, got, fresh);
        }
    }

    #[test]
    fn a_section_is_replaced_by_anything_and_the_rest_stays(
        old in vec(part(), 0..5),
        new in vec(part(), 0..5),
        after in select(&["", "# Z\n\n1. z\n"][..]),
    ) {
        let whole = |parts| format!("1. a\n\n# A\n\n{}{after}", markdown(parts).replace("# ", "## "));
        let doc = Doc::written(&whole(&old));
        doc.replace_with(&markdown(&new).replace("# ", "## "), json!({"heading": "A"})).unwrap();
        prop_assert_eq!(unnumbered(&doc.markdown()), unnumbered(&Doc::written(&whole(&new)).markdown()));
    }

    #[test]
    fn any_text_in_any_style_is_written_back_as_it_is(
        runs in vec((vec(select([WORDS, &[" ", "\t", "\n", "\u{b}", "\u{a0}"]].concat()), 1..4), 0..32u8), 1..10),
        bulleted: bool,
    ) {
        let doc = Doc::blank();
        let mut requests = Vec::new();
        let mut end = 1;
        for (words, style) in &runs {
            let start = end;
            end += words.concat().encode_utf16().count();
            let [bold, italic, struck, code, link] = [1, 2, 4, 8, 16].map(|bit| style & bit != 0);
            requests.push(json!({"updateTextStyle": {
                "range": {"startIndex": start, "endIndex": end},
                "fields": "bold,italic,strikethrough,weightedFontFamily,link",
                "textStyle": {
                    "bold": bold, "italic": italic, "strikethrough": struck,
                    "weightedFontFamily": {"fontFamily": if code { "Consolas" } else { "Lato" }},
                    "link": link.then(|| json!({"url": "https://example.com/a b"})),
                },
            }}));
        }
        let text = runs.iter().map(|(words, _)| words.concat()).collect::<String>();
        requests.insert(0, json!({"insertText": {"location": {"index": 1}, "text": text}}));
        if bulleted {
            requests.push(json!({"createParagraphBullets": {
                "range": {"startIndex": 1, "endIndex": end}, "bulletPreset": "NUMBERED_DECIMAL_NESTED",
            }}));
        }
        doc.update(requests);
        let read = doc.markdown();
        prop_assert_eq!(&doc.replace(&read)["written"], false, "{}", read);
        let solid = |text: String| text.split_whitespace().collect::<String>();
        prop_assert_eq!(solid(Doc::written(&read).text()), solid(text), "{}", read);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn blocks_come_and_go_in_a_document_that_others_made(
        seed: u64,
        changes in vec((any::<prop::sample::Index>(), prop::option::of(part())), 1..4),
    ) {
        let doc = Doc::loaded(Synthetic::rich(25).seed(seed).generate());
        let read = doc.markdown();
        let mut blocks: Vec<_> = read.split("\n\n").map(str::to_owned).collect();
        for (at, part) in changes {
            match part {
                Some(part) => blocks.insert(at.index(blocks.len() + 1), markdown(&[part])),
                None => _ = blocks.remove(at.index(blocks.len())),
            }
        }
        let wanted = blocks.join("\n\n");
        let result = doc.replace_with(&wanted, json!({"allow_loss": true})).unwrap();
        prop_assert_eq!(unnumbered(&doc.markdown()), unnumbered(&wanted), "{}", result);
    }
}
