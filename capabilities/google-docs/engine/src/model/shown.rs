//! How content reads as plain text. What is not text shows in square brackets.

use super::{Block, Inline, InlineKind, Paragraph, Tab, walk};

impl Tab<'_> {
    /// Appends `inline` as an anchor would quote it.
    pub fn show(&self, inline: &Inline, out: &mut String) {
        let (text, target) = (&*inline.text, &*inline.target);
        match inline.kind {
            InlineKind::Text => out.push_str(text),
            InlineKind::FootnoteReference => out.extend(["[^", text, "]"]),
            InlineKind::Object => self.show_object(target, out),
            InlineKind::Person => label("person", text, target, out),
            InlineKind::RichLink => label("link", text, target, out),
            InlineKind::Date => label("date", text, "", out),
            InlineKind::Dropdown => label("dropdown", text, "", out),
            InlineKind::Rule => out.push_str("[horizontal rule]"),
            InlineKind::PageBreak => out.push_str("[page break]"),
            InlineKind::ColumnBreak => out.push_str("[column break]"),
            InlineKind::Equation => out.push_str("[equation]"),
            InlineKind::AutoText => out.push_str("[page number]"),
            InlineKind::Unknown => out.push_str("[unknown element]"),
        }
    }

    pub fn show_object(&self, id: &str, out: &mut String) {
        let Some(object) = self.object(id) else { return out.push_str("[image]") };
        let name = if object.title.is_empty() { &object.description } else { &object.title };
        label(if object.is_image { "image" } else { "drawing" }, name, "", out);
    }

    /// Appends `paragraph` for a reader: with floating objects first, and with suggestions
    /// marked as `{++inserted++}` and `{--deleted--}`.
    pub fn show_paragraph(&self, paragraph: &Paragraph, out: &mut String) {
        for id in &paragraph.floating {
            self.show_object(id, out);
        }
        for inline in &paragraph.inlines {
            let mark = match inline.suggested {
                suggested if suggested.deletion => "--",
                suggested if suggested.insertion => "++",
                _ => {
                    self.show(inline, out);
                    continue;
                }
            };
            out.extend(["{", mark]);
            self.show(inline, out);
            out.extend([mark, "}"]);
        }
    }

    /// Appends every paragraph in `blocks`, those in tables included.
    pub fn show_blocks(&self, blocks: &[Block], out: &mut String) {
        walk(blocks, &mut |block| {
            if let Some(paragraph) = block.paragraph() {
                self.show_paragraph(paragraph, out);
            }
        });
    }
}

/// Appends `[kind: name <address>]`, less whatever is empty.
fn label(kind: &str, name: &str, address: &str, out: &mut String) {
    out.extend(["[", kind]);
    if !(name.is_empty() && address.is_empty()) {
        out.push(':');
    }
    for line in name.lines() {
        out.extend([" ", line]);
    }
    if !address.is_empty() {
        out.extend([" <", address, ">"]);
    }
    out.push(']');
}
