//! What a write could not do as asked.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Notice {
    Html,
    Nesting,
    CodeLanguage,
    TickedTask,
    MovedTask,
    LinkTitle,
    RelativeLink,
    ImageDetails,
    ImageAsText,
    FloatingImage,
    FootnoteAsText,
    ChipAsText,
    Suggestion,
    Numbering,
    DroppedCharacters,
}

const MESSAGES: [(Notice, &str); 15] = [
    (Notice::Html, "HTML is kept as text."),
    (Notice::Nesting, "Nesting that Docs cannot hold is flattened; its text is kept."),
    (Notice::CodeLanguage, "A code block's language is not kept."),
    (Notice::TickedTask, "Google's API cannot tick a checkbox; \"[x]\" is kept as text."),
    (Notice::MovedTask, "A task that changes its level loses its tick, if it had one."),
    (Notice::LinkTitle, "A link's title is not kept."),
    (Notice::RelativeLink, "A relative link leads nowhere from a document."),
    (Notice::ImageDetails, "An image's alt text, title and link are not written."),
    (Notice::ImageAsText, "An image is kept as text: it needs an http(s) URL, outside footnotes."),
    (Notice::FloatingImage, "A floating image stays for as long as its paragraph does."),
    (Notice::FootnoteAsText, "A new footnote is kept as text: making one takes a second write."),
    (Notice::ChipAsText, "A chip or other object cannot be made or moved; its label is kept."),
    (Notice::Suggestion, "Suggestions cannot be made: <ins> is plain text, <del> struck through."),
    (Notice::Numbering, "A list may be numbered otherwise: Google's API cannot set a number."),
    (Notice::DroppedCharacters, "Control and private-use characters are left out."),
];

/// A set of notices.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Notices(u16);

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.add_if(true, notice);
    }

    pub fn add_if(&mut self, applies: bool, notice: Notice) {
        self.0 |= u16::from(applies) << notice as u16;
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn messages(self) -> Vec<String> {
        let present = MESSAGES.iter().filter(|(notice, _)| self.0 >> *notice as u16 & 1 == 1);
        present.map(|(_, message)| (*message).to_owned()).collect()
    }
}
