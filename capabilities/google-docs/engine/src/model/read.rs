//! Which key of a `documents.get` reply fills which field of the model.

use std::collections::BTreeMap;

use serde::de::MapAccess;

use super::fields::{Fields, Outcome, append, fields, merge, owned, parse, read, skip};
use super::*;

impl<'a> Document<'a> {
    /// Reads a reply, with tabs or without.
    pub fn parse(json: &'a str) -> serde_json::Result<Self> {
        let mut root: Node = parse(json)?;
        let title = std::mem::take(&mut root.tab.title);
        let mut tabs = Vec::new();
        if root.children.is_empty() {
            tabs.push(root.tab);
        }
        flatten(root.children, 0, &mut tabs);
        Ok(Self { title, revision_id: root.revision_id, tabs })
    }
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

fields!(Node<'a>, |node, map| {
    "tabs" | "childTabs" => append(&mut node.children, map)?,
    "tabProperties" | "documentTab" => merge(node, map)?,
    "revisionId" => node.revision_id = map.next_value()?,
    "tabId" => node.tab.id = map.next_value()?,
    "title" => node.tab.title = map.next_value()?,
    "body" => merge(&mut node.tab.body, map)?,
    "headers" => merge(&mut ById::Segments(SegmentKind::Header, &mut node.tab.margins), map)?,
    "footers" => merge(&mut ById::Segments(SegmentKind::Footer, &mut node.tab.margins), map)?,
    "footnotes" => merge(&mut ById::Segments(SegmentKind::Footnote, &mut node.tab.margins), map)?,
    "lists" => merge(&mut ById::Resources(&mut node.tab.lists), map)?,
    "inlineObjects" | "positionedObjects" => merge(&mut ById::Resources(&mut node.tab.objects), map)?,
    "namedRanges" => merge(&mut ById::NamedRanges(&mut node.tab.named_ranges), map)?,
});

/// An object whose keys are ids or names.
enum ById<'t, 'a> {
    Segments(SegmentKind, &'t mut Vec<Segment<'a>>),
    Resources(&'t mut BTreeMap<Text<'a>, Box<Resource<'a>>>),
    NamedRanges(&'t mut Vec<NamedRange<'a>>),
}

impl<'a> Fields<'a> for ById<'_, 'a> {
    fn field<M: MapAccess<'a>>(&mut self, id: Text<'a>, map: &mut M) -> Outcome<'a, M> {
        match self {
            Self::Segments(kind, segments) => {
                // Google's order is arbitrary, and a cursor needs the same one each time.
                let place = segments
                    .partition_point(|other| (other.kind as u8, &other.id) < (*kind as u8, &id));
                segments.insert(place, Segment { kind: *kind, id, blocks: Vec::new() });
                merge(&mut segments[place], map)
            }
            Self::Resources(resources) => merge(&mut **resources.entry(id).or_default(), map),
            Self::NamedRanges(ranges) => merge(*ranges, map),
        }
    }
}

fields!(Vec<NamedRange<'a>>, |ranges, map| {
    "namedRanges" => append(ranges, map)?,
});

fields!(NamedRange<'a>, |range, map| {
    "namedRangeId" => range.id = map.next_value()?,
    "name" => range.name = map.next_value()?,
    "ranges" => append(&mut range.ranges, map)?,
});

fields!(Extent<'a>, |extent, map| {
    "startIndex" => extent.start = map.next_value()?,
    "endIndex" => extent.end = map.next_value()?,
    "segmentId" => extent.segment_id = map.next_value()?,
});

fields!(Resource<'a>, |resource, map| {
    "listProperties" | "inlineObjectProperties" | "positionedObjectProperties" | "embeddedObject" =>
        merge(resource, map)?,
    "nestingLevels" => append(&mut resource.levels, map)?,
    "imageProperties" => {
        resource.object.is_image = true;
        merge(resource, map)?;
    },
    "title" => resource.object.title = map.next_value()?,
    "description" => resource.object.description = map.next_value()?,
    "sourceUri" => resource.object.source_uri = map.next_value()?,
    "contentUri" => resource.object.content_uri = map.next_value()?,
});

fields!(Glyph<'a>, |glyph, map| {
    "glyphType" => glyph.numbering = map.next_value()?,
    "glyphSymbol" => glyph.symbol = map.next_value()?,
    "glyphFormat" => glyph.format = map.next_value()?,
    "startNumber" => glyph.start_number = map.next_value()?,
});

fields!(Segment<'a>, |segment, map| {
    "content" => append(&mut segment.blocks, map)?,
});

fields!(Block<'a>, |block, map| {
    "startIndex" => block.start = map.next_value()?,
    "endIndex" => block.end = map.next_value()?,
    "paragraph" => block.kind = BlockKind::Paragraph(read(map)?),
    "table" => block.kind = BlockKind::Table(read(map)?),
    "tableOfContents" => block.kind = BlockKind::Contents(read::<Segment, M>(map)?.blocks),
});

fields!(Table<'a>, |table, map| {
    "tableRows" => append(&mut table.rows, map)?,
    "suggestedInsertionIds" => table.suggested.insertion = has_ids(map)?,
    "suggestedDeletionIds" => table.suggested.deletion = has_ids(map)?,
});

fields!(Row<'a>, |row, map| {
    "tableCells" => append(&mut row.cells, map)?,
});

fields!(Cell<'a>, |cell, map| {
    "startIndex" => cell.start = map.next_value()?,
    "endIndex" => cell.end = map.next_value()?,
    "content" => append(&mut cell.blocks, map)?,
    "tableCellStyle" => merge(cell, map)?,
    "rowSpan" => cell.row_span = map.next_value()?,
    "columnSpan" => cell.column_span = map.next_value()?,
});

fields!(Paragraph<'a>, |paragraph, map| {
    "elements" => append(&mut paragraph.inlines, map)?,
    "paragraphStyle" | "shading" => merge(paragraph, map)?,
    "namedStyleType" => paragraph.named_style = map.next_value()?,
    "headingId" => paragraph.heading_id = map.next_value()?,
    "alignment" => paragraph.alignment = map.next_value()?,
    "indentStart" => paragraph.indent_start = read::<Length, M>(map)?.0,
    "spaceBelow" => paragraph.has_space_below = read::<Length, M>(map)?.0 > 0.0,
    "borderLeft" => paragraph.border_left = read::<Length, M>(map)?.0 > 0.0,
    "borderBottom" => paragraph.border_bottom = read::<Length, M>(map)?.0 > 0.0,
    "backgroundColor" => paragraph.shaded = read::<AnyKey, M>(map)?.0,
    "suggestedParagraphStyleChanges" | "suggestedBulletChanges" =>
        paragraph.has_suggested_style |= read::<AnyKey, M>(map)?.0,
    "bullet" => paragraph.bullet = Some(read(map)?),
    "positionedObjectIds" => paragraph.floating = map.next_value()?,
});

/// A dimension, or a border's width, in points.
#[derive(Default)]
struct Length(f32);

fields!(Length, |length, map| {
    "width" => merge(length, map)?,
    "magnitude" => length.0 = map.next_value()?,
});

fields!(Bullet<'a>, |bullet, map| {
    "listId" => bullet.list_id = map.next_value()?,
    "nestingLevel" => bullet.level = map.next_value()?,
});

fields!(Inline<'a>, |inline, map| {
    "textRun" => inline.of_kind(InlineKind::Text, map)?,
    "content" => inline.text = map.next_value()?,
    "startIndex" => inline.start = map.next_value()?,
    "endIndex" => inline.end = map.next_value()?,
    "textStyle" => merge(&mut inline.style, map)?,
    "person" => inline.of_kind(InlineKind::Person, map)?,
    "dateElement" => inline.of_kind(InlineKind::Date, map)?,
    "richLink" => inline.of_kind(InlineKind::RichLink, map)?,
    "dropdown" => inline.of_kind(InlineKind::Dropdown, map)?,
    "inlineObjectElement" => inline.of_kind(InlineKind::Object, map)?,
    "footnoteReference" => inline.of_kind(InlineKind::FootnoteReference, map)?,
    "horizontalRule" => inline.of_kind(InlineKind::Rule, map)?,
    "pageBreak" => inline.of_kind(InlineKind::PageBreak, map)?,
    "columnBreak" => inline.of_kind(InlineKind::ColumnBreak, map)?,
    "equation" => inline.of_kind(InlineKind::Equation, map)?,
    "autoText" => inline.of_kind(InlineKind::AutoText, map)?,
    "personProperties" | "dateElementProperties" | "richLinkProperties" | "dropdownProperties" =>
        merge(inline, map)?,
    "name" | "displayText" | "title" | "displayValue" | "footnoteNumber" =>
        inline.text = map.next_value()?,
    "email" | "uri" | "inlineObjectId" | "footnoteId" => inline.target = map.next_value()?,
    "suggestedInsertionIds" => inline.suggested.insertion = has_ids(map)?,
    "suggestedDeletionIds" => inline.suggested.deletion = has_ids(map)?,
    "suggestedTextStyleChanges" => inline.suggested.style = read::<AnyKey, M>(map)?.0,
});

impl<'a> Inline<'a> {
    fn of_kind<M: MapAccess<'a>>(&mut self, kind: InlineKind, map: &mut M) -> Outcome<'a, M> {
        self.kind = kind;
        merge(self, map)
    }
}

fields!(TextStyle<'a>, |style, map| {
    "bold" => style.bold = Some(map.next_value()?),
    "italic" => style.italic = Some(map.next_value()?),
    "underline" => style.underline = Some(map.next_value()?),
    "strikethrough" => style.strikethrough = Some(map.next_value()?),
    "weightedFontFamily" => merge(style, map)?,
    "fontFamily" => style.font_family = map.next_value()?,
    "link" => style.link = Some(read(map)?).filter(|link| *link != Link::Unknown).map(Box::new),
});

fields!(Link, |link, map| {
    "url" => *link = Link::Url(owned(map)?),
    "tabId" => *link = Link::TabId(owned(map)?),
    "heading" => *link = Link::Heading(read(map)?),
    "bookmark" => *link = Link::Bookmark(read(map)?),
    "headingId" => *link = Link::Heading(Mark { id: owned(map)?, tab_id: String::new() }),
    "bookmarkId" => *link = Link::Bookmark(Mark { id: owned(map)?, tab_id: String::new() }),
});

fields!(Mark, |mark, map| {
    "id" => mark.id = owned(map)?,
    "tabId" => mark.tab_id = owned(map)?,
});

/// Whether an object has any key.
#[derive(Default)]
struct AnyKey(bool);

impl<'a> Fields<'a> for AnyKey {
    fn field<M: MapAccess<'a>>(&mut self, _: Text<'a>, map: &mut M) -> Outcome<'a, M> {
        self.0 = true;
        skip(map)
    }
}

fn has_ids<'a, M: MapAccess<'a>>(map: &mut M) -> Result<bool, M::Error> {
    Ok(!map.next_value::<Vec<Text>>()?.is_empty())
}
