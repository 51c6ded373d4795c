//! The text that a caller probably meant, when an anchor is not there.

use crate::api::Scope;
use crate::model::walk;

/// The stretch of a paragraph that shares the most pairs of letters with `anchor`, if it shares
/// at least a third of them.
pub fn nearest(scope: Scope, anchor: &str) -> Option<String> {
    let line = anchor.lines().max_by_key(|line| line.len())?;
    let mut wanted = vec![false; 1 << 16];
    pairs(line).for_each(|(_, pair)| wanted[pair] = true);
    let width = line.chars().count();

    let (mut best, mut best_score) = (None, width / 3);
    let (mut text, mut window) = (String::new(), vec![(0, false); width]);
    for (tab, segment) in scope.segments().into_iter().filter(|_| width > 0) {
        walk(&segment.blocks, &mut |block| {
            let Some(paragraph) = block.paragraph() else { return };
            text.clear();
            paragraph.inlines.iter().for_each(|inline| tab.show(inline, &mut text));
            let (mut score, mut found) = (0, None);
            for (number, (offset, pair)) in pairs(&text).enumerate() {
                let slot = &mut window[number % width];
                score -= usize::from(number >= width && slot.1);
                *slot = (offset, wanted[pair]);
                score += usize::from(slot.1);
                if score > best_score {
                    let start = if number < width { 0 } else { window[(number + 1) % width].0 };
                    (best_score, found) = (score, Some(start));
                }
            }
            if let Some(start) = found {
                best = Some(whole_words(&text, start, width).to_owned());
            }
        });
    }
    best
}

/// Each character's offset, and a code for it and the one before.
fn pairs(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let mut pair = u16::from(b' ');
    text.char_indices().map(move |(offset, c)| {
        pair = pair << 8 | u16::from(c.to_ascii_lowercase() as u8);
        (offset, usize::from(pair))
    })
}

/// `width` characters from `start`, and the rest of the word at each end if it is short.
fn whole_words(text: &str, start: usize, width: usize) -> &str {
    const WORD: usize = 20;
    let end = text[start..].char_indices().nth(width).map_or(text.len(), |(end, _)| start + end);
    let before = text[..start].chars().rev().take(WORD).take_while(|c| !c.is_whitespace());
    let after = text[end..].chars().take(WORD).take_while(|c| !c.is_whitespace());
    let [before, after]: [usize; 2] =
        [before.map(char::len_utf8).sum(), after.map(char::len_utf8).sum()];
    text[start - before..end + after].trim()
}
