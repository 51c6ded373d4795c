//! Text to look for, and where it matches.

use std::ops::Range;

use unicase::UniCase;

pub struct Anchor {
    /// As the caller gave it, with line ends as a document has them.
    pub text: String,
    /// The text with its case folded, if case does not matter.
    folded: Option<String>,
}

impl Anchor {
    pub fn new(text: &str, match_case: bool) -> Self {
        let text = text.replace("\r\n", "\n");
        Self { folded: (!match_case).then(|| fold(&text)), text }
    }

    pub(super) fn ignores_case(&self) -> bool {
        self.folded.is_some()
    }

    /// The matches in `text` that start and end where `is_boundary` allows. None overlap.
    pub fn matches(&self, text: &str, is_boundary: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
        let folded = self.ignores_case().then(|| fold(text));
        let haystack = folded.as_deref().unwrap_or(text);
        let needle = self.folded.as_deref().unwrap_or(&self.text);
        let same_offsets = folded.is_none() || text.is_ascii();

        let (mut found, mut from, mut cursor) = (Vec::new(), 0, Unfolding::default());
        while let Some(start) = haystack.get(from..).and_then(|rest| rest.find(needle)) {
            let (start, end) = (from + start, from + start + needle.len());
            let range = match same_offsets {
                true => Some((start, end)),
                false => cursor.seek(text, start).zip(cursor.clone().seek(text, end)),
            };
            match range
                .filter(|&(start, end)| start < end && is_boundary(start) && is_boundary(end))
            {
                Some(range) => {
                    found.push(range.0..range.1);
                    from = end;
                }
                None => from = start + haystack[start..].chars().next().map_or(1, char::len_utf8),
            }
        }
        found
    }
}

/// The same place in a text and in its folded form.
#[derive(Default, Clone)]
struct Unfolding {
    original: usize,
    folded: usize,
}

impl Unfolding {
    /// The offset in `text` of the folded offset `target`, unless it is inside one character.
    fn seek(&mut self, text: &str, target: usize) -> Option<usize> {
        let mut rest = text[self.original..].chars();
        while self.folded < target {
            let c = rest.next()?;
            self.original += c.len_utf8();
            self.folded += if c.is_ascii() { 1 } else { fold(c.encode_utf8(&mut [0; 4])).len() };
        }
        (self.folded == target).then_some(self.original)
    }
}

/// `text` under Unicode's full case folding, which leaves accents alone.
pub fn fold(text: &str) -> String {
    if !text.is_ascii() {
        return UniCase::unicode(text).to_folded_case();
    }
    // Eight bytes at a time: `to_ascii_lowercase` costs a guest several times the fuel.
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let mut bytes = text.as_bytes().to_vec();
    let (words, rest) = bytes.as_chunks_mut();
    for word in words {
        let value = u64::from_ne_bytes(*word);
        let from = |first: u8| value + EACH * u64::from(0x80 - first);
        let capitals = from(b'A') & !from(b'Z' + 1) & (EACH << 7);
        *word = (value | capitals >> 2).to_ne_bytes();
    }
    rest.make_ascii_lowercase();
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(find: &str, text: &'t str) -> Vec<&'t str> {
        let matches = Anchor::new(find, false).matches(text, &|_| true);
        matches.into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn case_is_folded_as_unicode_says() {
        assert_eq!(found("STRASSE", "İ Straße STRAẞE strasse"), ["Straße", "STRAẞE", "strasse"]);
        assert_eq!(found("οδοσ", "ΟΔΟΣ οδος"), ["ΟΔΟΣ", "οδος"]);
        assert_eq!(found("k", "\u{212a}"), ["\u{212a}"]);
    }

    #[test]
    fn only_the_capitals_of_ascii_change() {
        let ascii: String = ('\0'..='\x7f').chain('X'..='[').collect();
        assert_eq!(fold(&ascii), ascii.to_ascii_lowercase());
    }

    #[test]
    fn accents_and_halves_of_letters_do_not_match() {
        assert_eq!(found("resume", "RÉSUMÉ Resume"), ["Resume"]);
        assert_eq!(found("s", "ß S"), ["S"]);
        assert_eq!(found("i", "ı İ I"), ["I"]);
    }
}
