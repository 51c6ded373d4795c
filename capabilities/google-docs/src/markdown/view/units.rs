//! Sorts a body's blocks into the units that Markdown shows, and the blanks that it does not.

use std::ops::Range;

use super::Reading;
use crate::api::storable;
use crate::markdown::block::{LIST_LEVELS, List, Nesting, Role, Shape};
use crate::markdown::look;
use crate::model::{Block, BlockKind, Inline, InlineKind, PLACEHOLDER, Paragraph, Tab};

/// One block of the body, or the several of a code block.
pub struct Unit<'d> {
    pub blocks: &'d [Block<'d>],
    /// Where the first of them is in the body.
    pub first: usize,
    /// `None` for a paragraph with nothing to show.
    pub shape: Option<Shape>,
    pub number: u32,
    pub bullet: Option<Membership>,
}

/// A paragraph's place in a list.
#[derive(Clone, Copy)]
pub struct Membership {
    /// The same for all in one list, and less than the number of blocks in the body.
    pub list: usize,
    pub level: usize,
    /// Whether bulleting it anew would leave it as it is.
    pub is_standard: bool,
}

impl<'d> Unit<'d> {
    pub fn indexes(&self) -> Range<u32> {
        self.blocks[0].start..self.blocks[self.blocks.len() - 1].end
    }

    /// Where the block after it is in the body.
    pub fn end(&self) -> usize {
        self.first + self.blocks.len()
    }

    pub fn reading(&self) -> Reading {
        let is_code = self.shape.is_some_and(|shape| shape.role == Role::Code);
        if is_code { Reading::Code } else { Reading::Paragraphs }
    }

    pub fn paragraph(&self) -> Option<&'d Paragraph<'d>> {
        self.blocks[0].paragraph()
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.shape?.role {
            Role::Heading(level) => Some(level),
            _ => None,
        }
    }

    /// The blocks that hold its text: all but the closing edge of a code block made in Docs.
    pub fn lines(&self) -> &'d [Block<'d>] {
        match self.blocks {
            [lines @ .., last] if self.reading() == Reading::Code && is_edge(last) => lines,
            all => all,
        }
    }
}

pub fn units<'d>(tab: &'d Tab<'d>) -> Vec<Unit<'d>> {
    let body = &tab.body.blocks[..];
    let mut units = Vec::with_capacity(body.len());
    let (mut nesting, mut lists) = (Nesting::default(), Lists::of(body));
    let mut first = usize::from(body.first().is_some_and(|block| block.paragraph().is_none()));
    let mut no_code_until = 0;
    while first < body.len() {
        let mut code = 0;
        if first >= no_code_until {
            let (length, is_code) = monospace_lines(&body[first..]);
            (code, no_code_until) = (if is_code { length } else { 0 }, first + length);
        }
        let blocks = &body[first..first + code.max(1)];
        let mut unit = Unit { blocks, first, shape: None, number: 0, bullet: None };
        unit.shape = match &blocks[0].kind {
            BlockKind::Paragraph(paragraph) => {
                let list = lists.count(tab, paragraph, &mut unit);
                let role = if code > 0 { Some(Role::Code) } else { role(paragraph, list) };
                role.map(|role| {
                    let depth = unit.bullet.map_or(look::depth(paragraph), |at| at.level as u8);
                    Shape { role, quoted: look::is_quote(paragraph), depth }
                })
            }
            BlockKind::Table(_) => Some(Role::Table.into()),
            BlockKind::Contents(_) | BlockKind::SectionBreak => Some(Role::Paragraph.into()),
        };
        unit.shape = unit.shape.map(|shape| nesting.fit(shape));
        if unit.shape.and_then(Shape::list) != Some(List::Numbers) {
            unit.number = 0;
        }
        first += blocks.len();
        units.push(unit);
    }
    units
}

fn role(paragraph: &Paragraph, list: Option<List>) -> Option<Role> {
    let level = paragraph.heading_level().or((*paragraph.named_style == *"TITLE").then_some(1));
    let mut shown = paragraph.inlines.iter().filter(|inline| !is_space(inline));
    let alone = paragraph.floating.is_empty();
    match (shown.next().map(|inline| inline.kind), list) {
        (None, Some(list)) if alone => Some(Role::Item(list)),
        (None, None) if alone => {
            (paragraph.border_bottom && !paragraph.border_left).then_some(Role::Rule)
        }
        (Some(InlineKind::Rule), None) if alone && shown.next().is_none() => Some(Role::Rule),
        _ => Some(level.map(Role::Heading).or(list.map(Role::Item)).unwrap_or_default()),
    }
}

fn is_space(inline: &Inline) -> bool {
    inline.kind == InlineKind::Text && inline.text.trim_start().is_empty()
}

/// Docs marks each end of its own code blocks with a placeholder.
fn is_edge(block: &Block) -> bool {
    block.end - block.start == 2 && starts_with(block, PLACEHOLDER)
}

pub fn starts_with(block: &Block, first: char) -> bool {
    let inline = block.paragraph().and_then(|paragraph| paragraph.inlines.first());
    inline.is_some_and(|inline| inline.kind == InlineKind::Text && inline.text.starts_with(first))
}

/// How many monospace lines `blocks` starts with, and whether they are a code block: shaded, as
/// ours are, or made by Docs, or several with indentation. Any others show as inline code.
fn monospace_lines(blocks: &[Block]) -> (usize, bool) {
    let Some(opening) = blocks[0].paragraph() else { return (0, false) };
    let has_edge = starts_with(&blocks[0], PLACEHOLDER);
    let mut length = 0;
    for (place, block) in blocks.iter().enumerate() {
        let is_line = |line: &&Paragraph| {
            line.shaded == opening.shaded && is_monospace_line(line, place == 0 && has_edge)
        };
        let Some(line) = block.paragraph().filter(is_line) else {
            let is_closed = has_edge && length > 0 && is_edge(block);
            length = if is_closed { place + 1 } else { length };
            break;
        };
        match line.inlines.iter().all(is_space) || is_edge(block) {
            true if place == 0 => break,
            true => {}
            false => length = place + 1,
        }
        if line.shaded && line.has_space_below {
            break;
        }
    }
    let is_indented = |block| starts_with(block, ' ') || starts_with(block, '\t');
    let is_listing = length > 1 && blocks[..length].iter().any(is_indented);
    (length, length > 0 && (opening.shaded || has_edge || is_listing))
}

fn is_monospace_line(paragraph: &Paragraph, has_edge: bool) -> bool {
    let is_monospace = |inline: &Inline| look::is_monospace(&inline.style.font_family);
    let is_code = |(place, inline): (usize, &Inline)| {
        let text = &inline.text[if place == 0 && has_edge { PLACEHOLDER.len_utf8() } else { 0 }..];
        inline.kind == InlineKind::Text
            && (is_monospace(inline) || text.trim_start().is_empty())
            && inline.style.link.is_none()
            && !inline.suggested.any()
            && storable(text).len() == text.len()
    };
    paragraph.inlines.iter().any(is_monospace)
        && paragraph.inlines.iter().enumerate().all(is_code)
        && paragraph.bullet.is_none()
        && paragraph.floating.is_empty()
        && matches!(role(paragraph, None), None | Some(Role::Paragraph))
}

/// The lists of a body, by id, with how many items each level has had so far.
struct Lists<'d>(Vec<(&'d str, [u32; LIST_LEVELS])>);

impl<'d> Lists<'d> {
    fn of(body: &'d [Block<'d>]) -> Self {
        let bullets = body.iter().filter_map(|block| block.paragraph()?.bullet.as_ref());
        let ids = super::sorted(bullets.map(|bullet| &*bullet.list_id));
        let mut lists: Vec<_> = ids.into_iter().map(|(id, _)| (id, [0; LIST_LEVELS])).collect();
        lists.dedup_by_key(|list| list.0);
        Self(lists)
    }

    /// Gives `unit` its number and its place in its list, if it is in one.
    fn count(&mut self, tab: &Tab, paragraph: &Paragraph, unit: &mut Unit) -> Option<List> {
        let bullet = paragraph.bullet.as_ref()?;
        let list = self.0.partition_point(|(id, _)| *id < &*bullet.list_id);
        let level = (bullet.level as usize).min(LIST_LEVELS - 1);
        let counts = &mut self.0[list].1;
        counts[level + 1..].fill(0);
        let glyph = tab.glyph(bullet);
        unit.number = glyph.map_or(1, |glyph| glyph.start_number.max(1)) + counts[level];
        counts[level] += 1;
        let is_standard = glyph.is_some_and(|glyph| look::is_standard(glyph, level));
        unit.bullet = Some(Membership { list, level, is_standard });
        Some(glyph.map_or(List::Bullets, look::list))
    }
}
