//! Which key of a `documents.get` reply fills which field of the model.

use super::fields::{Fields, Next, fields, parse};
use super::*;

impl<'a> Document<'a> {
    /// Reads a reply, with tabs or without.
    pub fn parse(json: &'a str) -> serde_json::Result<Self> {
        let mut root = Node::default();
        parse(json, &mut root)?;
        let title = std::mem::take(&mut root.tab.title);
        let mut tabs = Vec::new();
        if root.children.is_empty() {
            tabs.push(root.tab);
        }
        flatten(root.children, 0, &mut tabs);
        if tabs.iter().any(runs_backwards) {
            return Err(serde::de::Error::custom("an element ends before it starts"));
        }
        Ok(Self { title, revision_id: root.revision_id, tabs })
    }
}

/// Ruled out here, so that a length is one subtraction everywhere else.
fn runs_backwards(tab: &Tab) -> bool {
    let mut found = false;
    for segment in tab.segments() {
        walk(&segment.blocks, &mut |block| {
            let inlines = block.paragraph().map_or(&[][..], |paragraph| &paragraph.inlines);
            found |= block.end < block.start || inlines.iter().any(|it| it.end < it.start);
        });
    }
    found
}

fn flatten<'a>(nodes: Vec<Node<'a>>, depth: u32, tabs: &mut Vec<Tab<'a>>) {
    for node in nodes {
        tabs.push(Tab { depth, ..node.tab });
        flatten(node.children, depth + 1, tabs);
    }
}

/// A tab, or the document itself, which without tabs has a tab's keys.
#[derive(Default)]
struct Node<'a> {
    tab: Tab<'a>,
    revision_id: Text<'a>,
    children: Vec<Node<'a>>,
}

fields!(Node<'a>, |node, value| {
    "tabs" | "childTabs" => value.append(&mut node.children),
    "tabProperties" | "documentTab" => value.merge(node),
    "revisionId" => node.revision_id = value.text(),
    "tabId" => node.tab.id = value.text(),
    "title" => node.tab.title = value.text(),
    "body" => value.merge(&mut node.tab.body),
    "headers" => value.merge(&mut ById::Segments(SegmentKind::Header, &mut node.tab.margins)),
    "footers" => value.merge(&mut ById::Segments(SegmentKind::Footer, &mut node.tab.margins)),
    "footnotes" => value.merge(&mut ById::Segments(SegmentKind::Footnote, &mut node.tab.margins)),
    "lists" => value.merge(&mut ById::Resources(&mut node.tab.lists)),
    "inlineObjects" | "positionedObjects" => value.merge(&mut ById::Resources(&mut node.tab.objects)),
    "namedRanges" => value.merge(&mut ById::NamedRanges(&mut node.tab.named_ranges)),
});

/// An object whose keys are ids or names.
enum ById<'t, 'a> {
    Segments(SegmentKind, &'t mut Vec<Segment<'a>>),
    Resources(&'t mut Resources<'a>),
    NamedRanges(&'t mut Vec<NamedRange<'a>>),
}

impl<'a> Fields<'a> for ById<'_, 'a> {
    fn field(&mut self, id: Text<'a>, value: &mut dyn Next<'a>) {
        match self {
            Self::Segments(kind, segments) => {
                // Google's order is arbitrary, and a cursor needs the same one each time.
                let place = segments
                    .partition_point(|other| (other.kind as u8, &other.id) < (*kind as u8, &id));
                segments.insert(place, Segment { kind: *kind, id, blocks: Vec::new() });
                value.merge(&mut segments[place]);
            }
            Self::Resources(resources) => value.merge(resources.add(id)),
            Self::NamedRanges(ranges) => value.merge(*ranges),
        }
    }
}

fields!(Vec<NamedRange<'a>>, |ranges, value| {
    "namedRanges" => value.append(ranges),
});

fields!(NamedRange<'a>, |range, value| {
    "namedRangeId" => range.id = value.text(),
    "name" => range.name = value.text(),
    "ranges" => value.append(&mut range.ranges),
});

fields!(Extent<'a>, |extent, value| {
    "startIndex" => extent.start = value.count(),
    "endIndex" => extent.end = value.count(),
    "segmentId" => extent.segment_id = value.text(),
});

fields!(Resource<'a>, |resource, value| {
    "listProperties" | "inlineObjectProperties" | "positionedObjectProperties" | "embeddedObject" =>
        value.merge(resource),
    "nestingLevels" => value.append(&mut resource.levels),
    "imageProperties" => {
        resource.object.is_image = true;
        value.merge(resource);
    },
    "title" => resource.object.title = value.text(),
    "description" => resource.object.description = value.text(),
    "sourceUri" => resource.object.source_uri = value.text(),
    "contentUri" => resource.object.content_uri = value.text(),
});

fields!(Glyph<'a>, |glyph, value| {
    "glyphType" => glyph.numbering = value.text(),
    "glyphSymbol" => glyph.symbol = value.text(),
    "glyphFormat" => glyph.format = value.text(),
    "startNumber" => glyph.start_number = value.count(),
});

fields!(Segment<'a>, |segment, value| {
    "content" => value.append(&mut segment.blocks),
});

fields!(Block<'a>, |block, value| {
    "startIndex" => block.start = value.count(),
    "endIndex" => block.end = value.count(),
    "paragraph" => block.kind = BlockKind::Paragraph(value.read()),
    "table" => block.kind = BlockKind::Table(value.read()),
    "tableOfContents" => block.kind = BlockKind::Contents(value.read::<Segment>().blocks),
});

fields!(Table<'a>, |table, value| {
    "tableRows" => value.append(&mut table.rows),
    "suggestedInsertionIds" => table.suggested.insertion = !value.texts().is_empty(),
    "suggestedDeletionIds" => table.suggested.deletion = !value.texts().is_empty(),
});

fields!(Row<'a>, |row, value| {
    "tableCells" => value.append(&mut row.cells),
});

fields!(Cell<'a>, |cell, value| {
    "startIndex" => cell.start = value.count(),
    "endIndex" => cell.end = value.count(),
    "content" => value.append(&mut cell.blocks),
    "tableCellStyle" => value.merge(cell),
    "rowSpan" => cell.row_span = value.count(),
    "columnSpan" => cell.column_span = value.count(),
});

fields!(Paragraph<'a>, |paragraph, value| {
    "elements" => value.append(&mut paragraph.inlines),
    "paragraphStyle" | "shading" => value.merge(paragraph),
    "namedStyleType" => paragraph.named_style = value.text(),
    "headingId" => paragraph.heading_id = value.text(),
    "alignment" => paragraph.alignment = value.text(),
    "indentStart" => paragraph.indent_start = value.read::<Length>().0,
    "spaceBelow" => paragraph.has_space_below = value.read::<Length>().0 > 0.0,
    "borderLeft" => paragraph.border_left = value.read::<Length>().0 > 0.0,
    "borderBottom" => paragraph.border_bottom = value.read::<Length>().0 > 0.0,
    "backgroundColor" => paragraph.shaded = value.read::<AnyKey>().0,
    "suggestedParagraphStyleChanges" | "suggestedBulletChanges" =>
        paragraph.has_suggested_style |= value.read::<AnyKey>().0,
    "bullet" => paragraph.bullet = Some(value.read()),
    "positionedObjectIds" => paragraph.floating = value.texts(),
});

/// A dimension, or a border's width, in points.
#[derive(Default)]
struct Length(f32);

fields!(Length, |length, value| {
    "width" => value.merge(length),
    "magnitude" => length.0 = value.number() as f32,
});

fields!(Bullet<'a>, |bullet, value| {
    "listId" => bullet.list_id = value.text(),
    "nestingLevel" => bullet.level = value.count(),
});

fields!(Inline<'a>, |inline, value| {
    "textRun" => inline.of_kind(InlineKind::Text, value),
    "content" => inline.text = value.text(),
    "startIndex" => inline.start = value.count(),
    "endIndex" => inline.end = value.count(),
    "textStyle" => value.merge(&mut inline.style),
    "person" => inline.of_kind(InlineKind::Person, value),
    "dateElement" => inline.of_kind(InlineKind::Date, value),
    "richLink" => inline.of_kind(InlineKind::RichLink, value),
    "dropdown" => inline.of_kind(InlineKind::Dropdown, value),
    "inlineObjectElement" => inline.of_kind(InlineKind::Object, value),
    "footnoteReference" => inline.of_kind(InlineKind::FootnoteReference, value),
    "horizontalRule" => inline.of_kind(InlineKind::Rule, value),
    "pageBreak" => inline.of_kind(InlineKind::PageBreak, value),
    "columnBreak" => inline.of_kind(InlineKind::ColumnBreak, value),
    "equation" => inline.of_kind(InlineKind::Equation, value),
    "autoText" => inline.of_kind(InlineKind::AutoText, value),
    "personProperties" | "dateElementProperties" | "richLinkProperties" | "dropdownProperties" =>
        value.merge(inline),
    "name" | "displayText" | "title" | "displayValue" | "footnoteNumber" =>
        inline.text = value.text(),
    "email" | "uri" | "inlineObjectId" | "footnoteId" => inline.target = value.text(),
    "suggestedInsertionIds" => inline.suggested.insertion = !value.texts().is_empty(),
    "suggestedDeletionIds" => inline.suggested.deletion = !value.texts().is_empty(),
    "suggestedTextStyleChanges" => inline.suggested.style = value.read::<AnyKey>().0,
});

impl<'a> Inline<'a> {
    fn of_kind(&mut self, kind: InlineKind, value: &mut dyn Next<'a>) {
        self.kind = kind;
        value.merge(self);
    }
}

fields!(TextStyle<'a>, |style, value| {
    "bold" => style.bold = Some(value.flag()),
    "italic" => style.italic = Some(value.flag()),
    "underline" => style.underline = Some(value.flag()),
    "strikethrough" => style.strikethrough = Some(value.flag()),
    "weightedFontFamily" => value.merge(style),
    "fontFamily" => style.font_family = value.text(),
    "link" => style.link = Some(value.read()).filter(|link| *link != Link::Unknown).map(Box::new),
});

fields!(Link, |link, value| {
    "url" => *link = Link::Url(value.string()),
    "tabId" => *link = Link::TabId(value.string()),
    "heading" => *link = Link::Heading(value.read()),
    "bookmark" => *link = Link::Bookmark(value.read()),
    "headingId" => *link = Link::Heading(Mark { id: value.string(), tab_id: String::new() }),
    "bookmarkId" => *link = Link::Bookmark(Mark { id: value.string(), tab_id: String::new() }),
});

fields!(Mark, |mark, value| {
    "id" => mark.id = value.string(),
    "tabId" => mark.tab_id = value.string(),
});

/// Whether an object has any key.
#[derive(Default)]
struct AnyKey(bool);

impl<'a> Fields<'a> for AnyKey {
    fn field(&mut self, _: Text<'a>, value: &mut dyn Next<'a>) {
        self.0 = true;
        value.skip();
    }
}
