//! Pages of Markdown, and the digests that tie a page or a write to what was read before.

use capsmith::Failure;

use crate::digest::Digest;

/// A running digest of Markdown.
#[derive(Default)]
pub struct Base(Digest);

impl Base {
    pub fn add(&mut self, markdown: &str) {
        self.0.add(markdown.as_bytes());
    }

    pub fn digest(&self) -> String {
        format!("{:016x}", self.0.0)
    }
}

pub struct Page {
    pub markdown: String,
    pub base: String,
    pub next_cursor: Option<String>,
}

/// The page at `cursor`, which is the length and the digest of the pages before it.
///
/// A page ends between two of `pieces`. One that is too long alone is cut after a line if it can be.
pub fn page(
    pieces: impl Iterator<Item = String>,
    cursor: Option<&str>,
    max_bytes: usize,
) -> Result<Page, Failure> {
    let mut base = Base::default();
    let (start, expected) = match cursor {
        None => (0, base.digest()),
        Some(cursor) => read_cursor(cursor).ok_or_else(|| {
            Failure::input("invalid_cursor", "cursor must be a next_cursor from read_markdown.")
        })?,
    };
    let (mut markdown, mut to_skip, mut is_last) = (String::new(), start, true);
    for piece in pieces {
        let (skipped, rest) = piece.split_at(piece.ceil_char_boundary(to_skip));
        base.add(skipped);
        to_skip = to_skip.saturating_sub(skipped.len());
        if markdown.len() + rest.len() > max_bytes {
            if markdown.is_empty() {
                let fits = &rest[..rest.floor_char_boundary(max_bytes)];
                let cut = fits.rfind('\n').or_else(|| fits.rfind(' '));
                markdown.push_str(cut.map_or(fits, |cut| &fits[..=cut]));
            }
            is_last = false;
            break;
        }
        markdown.push_str(rest);
    }
    if base.digest() != expected {
        return Err(Failure::operation(
            "stale_cursor",
            "The pages before this cursor have changed, or it came from a read of another tab_id \
             or heading. Read again without a cursor.",
        ));
    }
    base.add(&markdown);
    let base = base.digest();
    let next_cursor = (!is_last).then(|| format!("{}.{base}", start + markdown.len()));
    Ok(Page { markdown, base, next_cursor })
}

fn read_cursor(cursor: &str) -> Option<(usize, String)> {
    let (start, digest) = cursor.split_once('.')?;
    Some((start.parse().ok()?, digest.to_owned()))
}
