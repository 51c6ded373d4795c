//! Turns one text of the document into another, touching only the words that differ.

use std::ops::Range;

use capsmith::Failure;
use unicode_segmentation::UnicodeSegmentation;

use super::batch::Batch;
use super::typing::Typing;
use crate::edit::{Passage, wording};
use crate::markdown::align::{self, Key};
use crate::markdown::look::Difference;
use crate::markdown::notice::Notice;
use crate::markdown::text::{LINE_BREAK, Marks, OBJECT, Object, Style, Text, joins_words};
use crate::markdown::view::{Measure, Reading, Source};
use crate::model::Block;

/// Makes the paragraphs `siblings[which]` read as `new`.
pub fn edit<'d>(
    batch: &mut Batch<'_, 'd>,
    siblings: &'d [Block<'d>],
    which: Range<usize>,
    reading: Reading,
    new: &Text,
) -> Result<(), Failure> {
    let blocks = &siblings[which.clone()];
    let old = batch.view.source(blocks, reading);
    if old.text == *new {
        return Ok(());
    }
    let mut inlines = blocks.iter().filter_map(Block::paragraph).flat_map(|it| &it.inlines);
    if inlines.any(|inline| inline.is_masked()) {
        return Err(wording::masked());
    }
    let mut cursor = Cursor { old: &old, at: old.start, objects: 0 };
    let mut replacements = Vec::new();
    let mut done = (0, 0);
    let end = (old.text.as_str().len(), new.as_str().len());
    for (olds, news) in changes(&old.text, new).into_iter().chain([(end.0..end.0, end.1..end.1)]) {
        cursor.restyle(batch, done.0..olds.start, new, done.1);
        done = (olds.end, news.end);
        let (bytes, mut characters) = cursor.replace(batch, olds, new.runs_in(news));
        if reading == Reading::Code && blocks.len() > 1 {
            characters = characters.replace(LINE_BREAK, "\n");
        }
        replacements.push((bytes, characters));
    }
    let replacements: Vec<_> =
        replacements.iter().map(|(bytes, characters)| (bytes.clone(), &**characters)).collect();
    let mut passage = Passage::new(batch.view.tab, batch.place.clone(), siblings, which);
    // Losses are gathered over the whole plan, and judged together.
    passage.replace(&replacements, true)?;
    if !passage.requests.is_empty() {
        batch.word_changes.push(passage.requests);
    }
    Ok(())
}

/// Moves through the old text from its start to its end.
struct Cursor<'s> {
    old: &'s Source,
    at: Measure,
    /// How many objects lie behind.
    objects: usize,
}

impl Cursor<'_> {
    fn pass(&mut self, run: &str, style: &Style) -> Measure {
        let size = if style.object.is_some() {
            self.objects += 1;
            self.old.objects[self.objects - 1]
        } else {
            Measure::of(run)
        };
        self.at.add(size);
        size
    }

    /// Passes `bytes`, whose words stay, giving them the styles that `new` has from `from` on.
    fn restyle(&mut self, batch: &mut Batch, bytes: Range<usize>, new: &Text, mut from: usize) {
        for (run, have) in self.old.text.runs_in(bytes) {
            for (part, want) in new.runs_in(from..from + run.len()) {
                let start = batch.now(self.at.indexes);
                let size = self.pass(part, have);
                batch.style_text(
                    start..start + size.indexes,
                    want,
                    Difference::between(have, want),
                );
                batch.notices.add_if(have.object != want.object, Notice::ImageDetails);
            }
            from += run.len();
        }
    }

    /// Passes `bytes`, and returns where they lie in the passage and what is to replace them.
    fn replace<'t>(
        &mut self,
        batch: &mut Batch,
        bytes: Range<usize>,
        runs: impl Iterator<Item = (&'t str, &'t Style)>,
    ) -> (Range<usize>, String) {
        let start = self.at;
        for (run, style) in self.old.text.runs_in(bytes.clone()) {
            let floats = self.pass(run, style).indexes == 0;
            batch.notices.add_if(floats, Notice::FloatingImage);
        }
        batch.lose(start.indexes..self.at.indexes);

        let mut typing = Typing::at(batch.now(start.indexes));
        runs.for_each(|(run, style)| typing.run(batch, run, style));
        typing.insert_images(batch);
        batch.moved(self.at.indexes, typing.end);
        let (first, mixed) = self.inherited(&bytes);
        for (indexes, want) in &typing.styles {
            let mut difference = mixed | Difference::between(&first, want);
            // A link never spreads to text that is put in beside it.
            difference.link |= bytes.is_empty() && want.link.is_some();
            batch.style_text(indexes.clone(), want, difference);
        }
        (start.bytes..self.at.bytes, typing.characters)
    }

    /// The style that text put in place of `bytes` comes out with, and which parts of it may not.
    fn inherited(&self, bytes: &Range<usize>) -> (Style, Difference) {
        // Beside these, new text takes its style from the other side.
        const NO_STYLE: [char; 3] = ['\n', LINE_BREAK, OBJECT];
        let actual = &self.old.actual;
        let (mut start, mut end) = (self.old.margin + bytes.start, self.old.margin + bytes.end);
        let before = &actual.as_str()[..start];
        if bytes.is_empty() || actual.as_str()[start..].starts_with(NO_STYLE) {
            start = before.floor_char_boundary(start.saturating_sub(1));
            if before.is_empty() || before.ends_with(NO_STYLE) {
                end = actual.as_str().ceil_char_boundary(end + 1);
            }
        }
        let donors = actual.runs_in(start..end).map(|(_, style)| style);
        let first = donors.clone().next().cloned().unwrap_or_default();
        let mixed = donors.fold(Difference::default(), |mixed, donor| {
            let marks = (Marks::BOLD | Marks::ITALIC | Marks::STRIKE).when(donor.object.is_some());
            // Either of the two may be the style that the text has.
            let either = Difference::between(&first, donor) | Difference::between(donor, &first);
            mixed | either | Difference { marks, ..Difference::default() }
        });
        (first, mixed)
    }
}

/// The stretches of `old` that differ from `new`, with what they become, in bytes.
fn changes(old: &Text, new: &Text) -> Vec<(Range<usize>, Range<usize>)> {
    let (head, tail) = plain_ends(old, new);
    let (old_starts, old_keys) = tokens(old, head..old.as_str().len() - tail);
    let (new_starts, new_keys) = tokens(new, head..new.as_str().len() - tail);
    let pairs = align::equal(&old_keys, &new_keys);
    let mut changes: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (olds, news, _) in align::gaps(&pairs, (old_keys.len(), new_keys.len())) {
        let olds = old_starts[olds.start]..old_starts[olds.end];
        let news = new_starts[news.start]..new_starts[news.end];
        match changes.last_mut() {
            _ if olds.is_empty() && news.is_empty() => {}
            Some(last) if &old.as_str()[last.0.end..olds.start] == " " => {
                (last.0.end, last.1.end) = (olds.end, news.end);
            }
            _ => changes.push((olds, news)),
        }
    }
    changes
}

/// How many bytes of whole words both texts start with and end with. Leaving them out keeps
/// a small change to a huge paragraph small.
fn plain_ends(old: &Text, new: &Text) -> (usize, usize) {
    if old.is_precious() || new.is_precious() {
        return (0, 0);
    }
    let (old, new) = (old.as_str().as_bytes(), new.as_str().as_bytes());
    let is_break = |byte: &u8| *byte == b' ' || char::from(*byte) == LINE_BREAK;
    let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let head = old[..same].iter().rposition(is_break).unwrap_or(0);
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let same = ends.take_while(|(a, b)| a == b).count();
    (head, old[old.len() - same..].iter().position(is_break).map_or(0, |cut| same - cut))
}

/// The words, spaces, signs and objects in `bytes`: where each starts, then the end; and their keys.
fn tokens(text: &Text, bytes: Range<usize>) -> (Vec<usize>, Vec<Key>) {
    let style_at = |at: usize| text.runs_in(at..text.as_str().len()).next().map(|(_, style)| style);
    let suggested = |at| style_at(at).map(|style| style.marks & Marks::SUGGESTED);
    let mut starts = Vec::new();
    let mut word = None;
    for (at, grapheme) in text.as_str()[bytes.clone()].grapheme_indices(true) {
        let letter = grapheme.starts_with(joins_words).then(|| suggested(bytes.start + at));
        if letter.is_none() || letter != word {
            starts.push(bytes.start + at);
        }
        word = letter;
    }
    starts.push(bytes.end);
    let key = |token: &[usize]| {
        let (at, characters) = (token[0], &text.as_str()[token[0]..token[1]]);
        match style_at(at).and_then(|style| style.object.as_deref()) {
            Some(Object::Image { url, .. }) => Key::new((characters, url, suggested(at)), true),
            Some(object) => Key::new((characters, object, suggested(at)), true),
            None => Key::new((characters, suggested(at)), suggested(at) != Some(Marks::NONE)),
        }
    };
    let keys = starts.windows(2).map(key).collect();
    (starts, keys)
}
