//! Removes secrets from text, in each form that a service is likely to echo them.

use std::fmt::Write as _;
use std::ops::Range;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};
use capsmith::Failure;
use memchr::memmem;

const MASK: &[u8] = b"[REDACTED]";

/// Anything shorter turns up in ordinary text, and masking that would corrupt users' data.
const SHORTEST: usize = 8;

#[derive(Default)]
pub struct Redactor {
    forms: Vec<String>,
}

impl Redactor {
    /// Learns `secret`. A short one is only recognised after its `lead`, such as `Bearer `.
    pub fn learn(&mut self, lead: &str, secret: &str) {
        let secret =
            if secret.len() < SHORTEST { format!("{lead}{secret}") } else { secret.to_owned() };
        if secret.len() < SHORTEST || self.forms.contains(&secret) {
            return;
        }
        let hex = hex(secret.as_bytes());
        self.forms.extend(base64_forms(secret.as_bytes()));
        self.forms.extend([hex.to_uppercase(), hex, secret]);
        self.forms.sort();
        self.forms.dedup();
    }

    pub fn bytes(&self, text: Vec<u8>) -> Vec<u8> {
        let found = self.forms.iter().flat_map(|form| find(&text, form)).collect();
        mask(text, found)
    }

    pub fn text(&self, text: String) -> String {
        if self.forms.is_empty() {
            return text;
        }
        String::from_utf8(self.bytes(text.into_bytes()))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    pub fn failure(&self, failure: &Failure) -> Failure {
        let [code, message] = [failure.code(), failure.message()].map(|it| self.text(it.into()));
        Failure::new(failure.kind(), code, message)
    }
}

/// Replaces the `found` parts of `text`, which may overlap.
pub fn mask(text: Vec<u8>, mut found: Vec<Range<usize>>) -> Vec<u8> {
    if found.is_empty() {
        return text;
    }
    found.sort_by_key(|range| range.start);
    let (mut clean, mut done) = (Vec::with_capacity(text.len()), 0);
    for Range { start, end } in found {
        if start >= done {
            clean.extend(&text[done..start]);
            clean.extend(MASK);
        }
        done = done.max(end);
    }
    clean.extend(&text[done..]);
    clean
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The secret's base64, alone and at each alignment within a longer encoded text. There, the
/// characters at either end also depend on its neighbours, and are left out.
fn base64_forms(secret: &[u8]) -> Vec<String> {
    let mut forms = Vec::new();
    for engine in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD] {
        forms.push(engine.encode(secret));
        for before in 0..3_usize {
            let encoded = engine.encode([&[0; 2][..before], secret].concat());
            let (first_bit, end_bit) = (before * 8, (before + secret.len()) * 8);
            forms.push(encoded[first_bit.div_ceil(6)..end_bit / 6].to_owned());
        }
    }
    forms
}

/// Each place where `text` spells `form`.
fn find(text: &[u8], form: &str) -> Vec<Range<usize>> {
    let spelled = |start: usize| Some(start..start + spelled_len(&text[start..], form)?);
    // No encoder escapes letters or digits, so runs of them can be searched for quickly.
    let runs = || form.split(|it: char| !it.is_ascii_alphanumeric());
    let longest = runs().max_by_key(|run| run.len()).unwrap_or_default();
    if memmem::find(text, longest.as_bytes()).is_none() {
        return Vec::new();
    }
    let (lead, mut from) = (memmem::Finder::new(runs().next().unwrap_or_default()), 0);
    let starts = std::iter::from_fn(|| {
        from += lead.find(text.get(from..)?)? + 1;
        Some(from - 1)
    });
    starts.filter_map(spelled).collect()
}

/// The length of the start of `text` that spells `form`, with any of its punctuation escaped.
fn spelled_len(text: &[u8], form: &str) -> Option<usize> {
    // A `%` or `\` can be itself or begin an escape, so every reading is followed.
    let (mut ends, mut next) = (vec![0], Vec::new());
    for wanted in form.chars() {
        for end in ends.drain(..) {
            let rest = &text[end..];
            if rest.starts_with(wanted.encode_utf8(&mut [0; 4]).as_bytes()) {
                next.push(end + wanted.len_utf8());
            }
            if !wanted.is_ascii_alphanumeric() && matches!(rest, [b'%' | b'\\' | b'&' | b'+', ..]) {
                let is_next = |escape: &String| {
                    rest.get(..escape.len())
                        .is_some_and(|it| it.eq_ignore_ascii_case(escape.as_bytes()))
                };
                next.extend(escapes(wanted).into_iter().filter(is_next).map(|it| end + it.len()));
            }
        }
        next.sort_unstable();
        next.dedup();
        next.first()?;
        std::mem::swap(&mut ends, &mut next);
    }
    ends.pop()
}

/// How URLs (once or twice over), JSON and HTML write `character`.
fn escapes(character: char) -> [String; 7] {
    let bytes = character.to_string().into_bytes();
    let percent = |sign| bytes.iter().map(|byte| format!("{sign}{byte:02x}")).collect();
    let units = character.encode_utf16(&mut [0; 2]).to_vec();
    let short = match character {
        ' ' => "+".to_owned(),
        '&' => "&amp;".to_owned(),
        _ => format!("\\{character}"),
    };
    [
        percent("%25"),
        percent("%"),
        units.iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        format!("&#{};", u32::from(character)),
        format!("&#x{:x};", u32::from(character)),
        format!("\\\\\\{character}"),
        short,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(secret: &str, text: &str) -> String {
        let mut redactor = Redactor::default();
        redactor.learn("Bearer ", secret);
        redactor.text(text.to_owned())
    }

    #[test]
    fn escaped_forms_are_masked_whole() {
        for echo in [
            "k9/x+y z=é1",
            "k9%2Fx%2By%20z%3D%C3%A91",
            "k9/x%2by+z%3d%c3%a91",
            "k9%252Fx%252By%2520z%253D%25C3%25A91",
            r"k9\/x\u002By z\u003d\u00e91",
            r"k9\\\/x+y z=é1",
            "k9&#x2F;x&#43;y z=é1",
            "6b392f782b79207a3dc3a931",
        ] {
            assert_eq!(redact("k9/x+y z=é1", &format!("<{echo}>")), "<[REDACTED]>", "{echo}");
        }
        assert_eq!(redact("/abc%25defg", "%2Fabc%2525defg /abc%25defg"), "[REDACTED] [REDACTED]");
        assert_eq!(redact(r"ab\\cd%ef", r"ab\\cd%ef ab\\\\cd%25ef"), "[REDACTED] [REDACTED]");
        assert_eq!(redact("aa.bcdefgh", "aaa.bcdefgh"), "a[REDACTED]");
    }

    #[test]
    fn base64_is_masked_at_every_alignment() {
        let secret = "top>>>secret???value";
        for engine in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD] {
            assert_eq!(redact(secret, &engine.encode(secret)), "[REDACTED]");
            for before in ["a", "ab", "abc"] {
                let clean = redact(secret, &engine.encode(format!("{before}{secret}!")));
                assert!(clean.replace("[REDACTED]", "").len() <= 8, "{clean}");
            }
        }
    }

    #[test]
    fn a_short_secret_spares_ordinary_words() {
        assert_eq!(redact("test", "a test of Bearer test"), "a test of [REDACTED]");
    }
}
