//! IronClaw's leak filter, which reacts to anything shaped like a key, even in a document's text.

use std::ops::Range;

use memchr::memmem;

/// How a kind of key starts, how many characters follow at least, and which punctuation may be
/// among them beside letters and digits.
type Shape = (&'static [&'static str], usize, &'static str);

const KEYS: [Shape; 11] = [
    (&["sk-", "sk-proj-"], 20, ""),
    (&["sk-ant-api", "sk-ant-oat"], 53, "_-"),
    (&["sk-or-v1-"], 40, ""),
    (&["sk_live_", "sk_test_"], 24, ""),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 16, "_"),
    (&["github_pat_"], 82, "_"),
    (&["xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-"], 10, "-"),
    (&["AKIA"], 16, ""),
    (&["AIza"], 35, "_-"),
    (&["SG."], 66, "._-"),
    (&["gsk_", "sess_"], 32, ""),
];
const BEARER: Shape = (&["Bearer "], 20, "._~+/-=");
const JWT: Shape = (&["eyJ"], 20, "._-");

/// Whether IronClaw would block a request or reply that holds `text`.
pub fn holds_key(text: &[u8]) -> bool {
    let mut pem_labels = find(text, (&["-----BEGIN "], 0, " ")).map(|label| &text[label]);
    KEYS.iter().any(|&shape| find(text, shape).next().is_some())
        || pem_labels.any(|label| memmem::find(label, b"PRIVATE KEY").is_some())
}

/// The bearer strings and JSON web tokens that IronClaw masks in a reply.
pub fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let has_three_parts =
        |it: &Range<usize>| memchr::memchr_iter(b'.', &text[it.clone()]).count() > 1;
    find(text, BEARER).chain(find(text, JWT).filter(has_three_parts)).collect()
}

fn find(text: &[u8], (starts, least, punctuation): Shape) -> impl Iterator<Item = Range<usize>> {
    let belongs =
        |byte: &&u8| byte.is_ascii_alphanumeric() || punctuation.as_bytes().contains(byte);
    starts.iter().flat_map(move |start| {
        let mut scanned = 0;
        memmem::find_iter(text, start).filter_map(move |at| {
            // A start inside the last run would only measure the same run again.
            let rest = Some(at + start.len()).filter(|&rest| rest > scanned)?;
            scanned = rest + text[rest..].iter().take_while(belongs).count();
            (scanned - rest >= least).then_some(at..scanned)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_told_from_prose() {
        for key in [format!("AKIA{}", "A".repeat(16)), format!("ghp_{}", "x".repeat(36))] {
            assert!(holds_key(format!("see {key}.").as_bytes()), "{key}");
        }
        assert!(holds_key(format!("-----BEGIN RSA {} KEY-----", "PRIVATE").as_bytes()));
        assert!(!holds_key(b"a task-based, risk-free plan; AKIA; -----BEGIN CERTIFICATE-----"));
    }

    #[test]
    fn tokens_are_found() {
        let text =
            "Bearer of news; Bearer 12345678901234567890, eyJhbGciOiJ9.eyJzdWIiOjF9.c2lnbmVk!";
        let found: Vec<_> = tokens(text.as_bytes()).into_iter().map(|it| &text[it]).collect();
        assert_eq!(found, ["Bearer 12345678901234567890", "eyJhbGciOiJ9.eyJzdWIiOjF9.c2lnbmVk"]);
    }
}
