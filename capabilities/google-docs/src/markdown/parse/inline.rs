//! Markdown's inline events, gathered into a [`Text`].

use std::borrow::Cow;
use std::mem;
use std::rc::Rc;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::api::storable;
use crate::markdown::notice::{Notice, Notices};
use crate::markdown::text::{LINE_BREAK, Marks, Object, Style, Text};

/// The HTML tags that stand for a mark. The first for each is the one that is written.
pub const TAGS: [(&str, Marks); 9] = [
    ("b", Marks::BOLD),
    ("i", Marks::ITALIC),
    ("s", Marks::STRIKE),
    ("code", Marks::CODE),
    ("ins", Marks::INSERTED),
    ("del", Marks::DELETED),
    ("strong", Marks::BOLD),
    ("em", Marks::ITALIC),
    ("strike", Marks::STRIKE),
];

#[derive(Default)]
pub struct Inline {
    text: Text,
    pub notices: Notices,
    open: Vec<Marks>,
    /// The open link, and where in the text it began.
    link: Option<(Rc<str>, usize)>,
    /// The image or chip whose label is being read, and how many links or images are open in it.
    object: Option<(Object, usize)>,
}

impl Inline {
    /// Marks nested deeper than this are ignored, which keeps each event's cost constant.
    const DEEPEST: usize = 64;

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) => self.push(&text, Marks::NONE),
            Event::Code(code) => self.push(&code, Marks::CODE),
            Event::SoftBreak => self.push(" ", Marks::NONE),
            Event::HardBreak => self.line_break(),
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::FootnoteReference(label) => {
                self.text.push_object(Object::Footnote { label: label.to_string() }, self.marks());
            }
            Event::Start(Tag::Strong) => self.open(Marks::BOLD),
            Event::Start(Tag::Emphasis) => self.open(Marks::ITALIC),
            Event::Start(Tag::Strikethrough) => self.open(Marks::STRIKE),
            Event::End(TagEnd::Strong) => _ = self.close(Marks::BOLD),
            Event::End(TagEnd::Emphasis) => _ = self.close(Marks::ITALIC),
            Event::End(TagEnd::Strikethrough) => _ = self.close(Marks::STRIKE),
            Event::Start(tag) => self.start_link(tag),
            Event::End(_) => self.end_link(),
            _ => {}
        }
    }

    pub fn line_break(&mut self) {
        self.push("\n", Marks::NONE);
    }

    /// Starts a new line, unless one has just begun.
    pub fn end_line(&mut self) {
        if !self.text.as_str().ends_with(LINE_BREAK) {
            self.line_break();
        }
    }

    pub fn push(&mut self, piece: &str, marks: Marks) {
        if let Some((Object::Image { alt: label, .. } | Object::Chip { label, .. }, _)) =
            &mut self.object
        {
            return label.push_str(piece);
        }
        let link = self.link.as_ref().map(|(url, _)| url.clone());
        let style = Style { marks: self.marks() | marks, link, object: None };
        let lines = match piece.contains('\n') {
            true => {
                piece.replace('\r', "").replace('\n', LINE_BREAK.encode_utf8(&mut [0; 4])).into()
            }
            false => Cow::Borrowed(piece),
        };
        let kept = storable(&lines);
        self.notices.add_if(kept.len() < lines.len(), Notice::DroppedCharacters);
        self.text.push(&kept, &style);
    }

    /// The text so far, not yet settled. Tags left open end here.
    pub fn take(&mut self) -> Text {
        self.open.clear();
        mem::take(&mut self.text)
    }

    fn marks(&self) -> Marks {
        self.open.iter().fold(Marks::NONE, |all, mark| all | *mark)
    }

    fn open(&mut self, mark: Marks) {
        if self.open.len() < Self::DEEPEST {
            self.open.push(mark);
        }
    }

    fn close(&mut self, mark: Marks) -> bool {
        let place = self.open.iter().rposition(|open| *open == mark);
        place.map(|place| self.open.remove(place)).is_some()
    }

    fn html(&mut self, html: &str) {
        let inside = html.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or("");
        let name = inside.trim_matches(['/', ' ']);
        let mark = TAGS.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name));
        match mark {
            _ if name.eq_ignore_ascii_case("br") => self.line_break(),
            Some(&(_, mark)) if !inside.starts_with('/') => self.open(mark),
            Some(&(_, mark)) if self.close(mark) => {}
            _ => {
                self.notices.add(Notice::Html);
                self.push(html, Marks::NONE);
            }
        }
    }

    fn start_link(&mut self, tag: Tag<'_>) {
        if let Some((_, nested)) = &mut self.object {
            *nested += 1;
            return;
        }
        match tag {
            Tag::Image { dest_url, title, .. } => {
                self.notices.add_if(!title.is_empty() || self.link.is_some(), Notice::ImageDetails);
                let image = Object::Image { url: dest_url.to_string(), alt: String::new() };
                self.object = Some((image, 0));
            }
            Tag::Link { dest_url, title, .. }
                if &*title == Object::CHIP_TITLE || dest_url.starts_with(Object::SCHEME) =>
            {
                let chip = Object::Chip { url: dest_url.to_string(), label: String::new() };
                self.object = Some((chip, 0));
            }
            Tag::Link { link_type, dest_url, title, .. } if !dest_url.is_empty() => {
                self.notices.add_if(!title.is_empty(), Notice::LinkTitle);
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let url = format!("{scheme}{dest_url}");
                self.link = Some((url.into(), self.text.as_str().len()));
            }
            _ => {}
        }
    }

    fn end_link(&mut self) {
        match self.object.take() {
            Some((object, 0)) => self.text.push_object(object, self.marks()),
            Some((object, nested)) => self.object = Some((object, nested - 1)),
            None => {
                // A link with no words would vanish.
                if let Some((url, start)) = self.link.clone()
                    && self.text.as_str()[start..].trim().is_empty()
                {
                    self.push(&url, Marks::NONE);
                }
                self.link = None;
            }
        }
    }
}
