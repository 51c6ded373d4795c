//! New text as Docs takes it: characters, images among them, and styles.

use std::mem;
use std::ops::Range;

use super::batch::Batch;
use crate::api::Request;
use crate::markdown::look::Difference;
use crate::markdown::notice::Notice;
use crate::markdown::text::{Marks, Object, Style, is_on_the_web};
use crate::model::utf16_len;

/// Everything here is at the indexes that it will have once all of it is in.
pub struct Typing {
    pub characters: String,
    start: u32,
    pub end: u32,
    images: Vec<(u32, String)>,
    pub styles: Vec<(Range<u32>, Style)>,
}

impl Typing {
    pub fn at(start: u32) -> Self {
        Self {
            characters: String::new(),
            start,
            end: start,
            images: Vec::new(),
            styles: Vec::new(),
        }
    }

    pub fn push(&mut self, characters: &str, style: Style) {
        let start = self.end;
        self.characters.push_str(characters);
        self.end += utf16_len(characters);
        match self.styles.last_mut() {
            Some((last, same)) if last.end == start && *same == style => last.end = self.end,
            _ => self.styles.push((start..self.end, style)),
        }
    }

    /// Adds `run`, with whatever Docs cannot make spelled out as text.
    pub fn run(&mut self, batch: &mut Batch, run: &str, style: &Style) {
        let suggested = style.marks & Marks::SUGGESTED;
        batch.notices.add_if(suggested != Marks::NONE, Notice::Suggestion);
        let marks = (style.marks ^ suggested) | Marks::STRIKE.when(suggested.has(Marks::DELETED));
        let (notice, spelled, link) = match style.object.as_deref() {
            None => return self.push(run, Style { marks, ..style.clone() }),
            Some(Object::Image { url, alt }) if is_on_the_web(url) && batch.takes_images => {
                batch.notices.add_if(!alt.is_empty(), Notice::ImageDetails);
                self.images.push((self.end, url.clone()));
                self.end += 1;
                return;
            }
            Some(Object::Image { url, alt }) => {
                (Notice::ImageAsText, format!("![{alt}]({url})"), None)
            }
            Some(Object::Footnote { label }) => {
                (Notice::FootnoteAsText, format!("[^{label}]"), None)
            }
            Some(Object::Chip { url, label }) => {
                let link = (!url.starts_with(Object::SCHEME)).then(|| url.as_str().into());
                (Notice::ChipAsText, label.clone(), link)
            }
        };
        batch.notices.add(notice);
        let spelled = crate::api::storable(&spelled).replace('\n', " ");
        self.push(&spelled, Style { marks, link, object: None });
    }

    /// Inserts what has been pushed since the last time, and carries on at `next`.
    pub fn insert(&mut self, batch: &mut Batch, next: u32) {
        batch.insert(self.start, mem::take(&mut self.characters));
        self.insert_images(batch);
        (self.start, self.end) = (next, next);
    }

    pub fn insert_images(&mut self, batch: &mut Batch) {
        for (index, uri) in self.images.drain(..) {
            batch
                .requests
                .push(Request::InsertInlineImage { location: batch.place.at(index), uri });
            batch.shift += 1;
        }
    }

    /// Styles all that was inserted, which had no style until now.
    pub fn style(self, batch: &mut Batch) {
        for (indexes, style) in self.styles {
            batch.style_text(indexes, &style, Difference::between(&Style::default(), &style));
        }
    }
}
