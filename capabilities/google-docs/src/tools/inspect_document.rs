use std::ops::Range;

use capsmith::{Failure, Http, capability};

use super::{other_tabs, segment_kind, unless_empty};
use crate::api::{Client, Detail, Scope};
use crate::model::{Block, BlockKind, Cell, InlineKind, OPAQUE, Piece, Segment, Tab, pieces, walk};
use crate::{Element, ElementKind, InspectDocumentInput, InspectDocumentOutput, Item, TableCell};

/// About how many bytes of JSON surround the text of an element, a cell or an item.
const OVERHEAD: usize = 100;

#[capability]
fn inspect_document(
    input: InspectDocumentInput,
    http: Http,
) -> Result<InspectDocumentOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    client.read(Detail::Indexed, |scope| {
        let mut page = Page { scope, elements: Vec::new(), room: input.max_bytes as usize };
        let next_cursor = page.fill(input.cursor.as_deref().filter(|cursor| !cursor.is_empty()))?;
        Ok(InspectDocumentOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            title: (&scope.document.title).into(),
            body_length: scope.tabs[0].body.end().into(),
            elements: page.elements,
            next_cursor,
            other_tabs: other_tabs(scope),
        })
    })
}

struct Page<'d> {
    scope: Scope<'d>,
    elements: Vec<Element>,
    room: usize,
}

impl Page<'_> {
    /// Adds what follows `cursor` until the page is full, and returns the next cursor.
    fn fill(&mut self, cursor: Option<&str>) -> Result<Option<String>, Failure> {
        let segments = self.scope.segments();
        let (first, mut from) = cursor.map_or(Ok((0, 0)), |cursor| resume(cursor, &segments))?;
        for (number, &(tab, segment)) in segments.iter().enumerate().skip(first) {
            // The section break that opens every body says nothing.
            let opening =
                |block: &Block| block.start == 0 && matches!(block.kind, BlockKind::SectionBreak);
            for block in segment.blocks.iter().filter(|block| block.end > from && !opening(block)) {
                if let Some(index) = self.add(tab, segment, block, from) {
                    return Ok(Some(cursor_at(number, tab, segment, index)));
                }
            }
            from = 0;
        }
        Ok(None)
    }

    /// Adds as much of `block` from the index `from` as fits, and returns where it had to stop.
    fn add(&mut self, tab: &Tab, segment: &Segment, block: &Block, from: u32) -> Option<u32> {
        let several_tabs = self.scope.document.tabs.len() > 1;
        let mut element = Element {
            kind: ElementKind::SectionBreak,
            start_index: block.start.into(),
            end_index: block.end.into(),
            text: None,
            named_style: None,
            list_level: None,
            items: None,
            rows: None,
            first_row: None,
            tab_id: several_tabs.then(|| (&tab.id).into()),
            segment: (!segment.id.is_empty()).then(|| segment_kind(segment)),
            segment_id: unless_empty(&segment.id),
        };
        let mut stop = None;
        if let BlockKind::Table(table) = &block.kind {
            let start = |cells: &[Cell]| cells.first().map_or(block.start, |cell| cell.start);
            let skipped = table.rows.partition_point(|row| start(&row.cells) < from);
            let mut rows = Vec::new();
            for row in &table.rows[skipped..] {
                let cells: Vec<_> = row.cells.iter().map(|cell| table_cell(tab, cell)).collect();
                let bytes = cells.iter().map(|cell| size(&cell.text, &cell.items)).sum();
                if !self.take(bytes, rows.is_empty()) {
                    stop = Some(start(&row.cells));
                    break;
                }
                rows.push(cells);
            }
            if rows.is_empty() {
                return stop;
            }
            element.kind = ElementKind::Table;
            element.first_row = (skipped > 0).then_some(skipped as i64);
            element.rows = Some(rows);
        } else {
            let (text, items) = aligned(tab, std::slice::from_ref(block), block.start..block.end);
            if !self.take(size(&text, &items), true) {
                return Some(block.start);
            }
            (element.text, element.items) = (Some(text), items);
            if let Some(paragraph) = block.paragraph() {
                element.kind = ElementKind::Paragraph;
                element.named_style = unless_empty(&paragraph.named_style);
                element.list_level = paragraph.bullet.as_ref().map(|bullet| bullet.level.into());
            } else if let BlockKind::Contents(_) = block.kind {
                element.kind = ElementKind::TableOfContents;
            }
        }
        self.elements.push(element);
        stop
    }

    /// Takes room for something. The first thing on a page always fits.
    fn take(&mut self, bytes: usize, starts_element: bool) -> bool {
        let fits = bytes <= self.room || starts_element && self.elements.is_empty();
        self.room = self.room.saturating_sub(bytes);
        fits
    }
}

fn size(text: &str, items: &Option<Vec<Item>>) -> usize {
    let items = items.iter().flatten().map(|item| OVERHEAD + item.text.len());
    OVERHEAD + text.len() + items.sum::<usize>()
}

fn table_cell(tab: &Tab, cell: &Cell) -> TableCell {
    let text_start = cell.blocks.first().map_or(cell.start, |block| block.start);
    let (text, items) = aligned(tab, &cell.blocks, text_start..cell.end);
    let span = |span: u32| (span > 1).then_some(span.into());
    TableCell {
        start_index: cell.start.into(),
        end_index: cell.end.into(),
        text_start_index: text_start.into(),
        text,
        items,
        row_span: span(cell.row_span),
        column_span: span(cell.column_span),
    }
}

/// The text of `range` with one UTF-16 unit for each index, and what in it is not plain text.
pub(super) fn aligned(
    tab: &Tab,
    blocks: &[Block],
    range: Range<u32>,
) -> (String, Option<Vec<Item>>) {
    let (mut text, mut items, mut reached) = (String::new(), Vec::new(), range.start);
    let pad = |text: &mut String, indexes: Range<u32>| indexes.for_each(|_| text.push(OPAQUE));
    let mut note = |kind: &str, indexes: Range<u32>, text: String| {
        let (start_index, end_index) = (indexes.start.into(), indexes.end.into());
        items.push(Item { kind: kind.to_owned(), start_index, end_index, text });
    };
    pieces(blocks, &range, &mut |piece| {
        if let Some(run) = piece.text {
            pad(&mut text, reached..piece.indexes.start);
            text.push_str(run);
            reached = piece.indexes.end;
        }
        if let Some(kind) = item_kind(&piece) {
            let mut shown = String::new();
            tab.show(piece.inline, &mut shown);
            note(kind, piece.indexes, shown);
        }
    });
    pad(&mut text, reached..range.end);
    walk(blocks, &mut |block| {
        for id in block.paragraph().map_or(&[][..], |paragraph| &paragraph.floating) {
            let mut shown = String::new();
            tab.show_object(id, &mut shown);
            note("floating_object", block.start..block.start, shown);
        }
    });
    (text, Some(items).filter(|items| !items.is_empty()))
}

fn item_kind(piece: &Piece) -> Option<&'static str> {
    Some(match piece.inline.kind {
        _ if piece.inline.suggested.deletion => "suggested_deletion",
        _ if piece.inline.suggested.insertion => "suggested_insertion",
        InlineKind::Text if piece.text.is_some() => return None,
        InlineKind::Text => "masked",
        InlineKind::Person => "person",
        InlineKind::Date => "date",
        InlineKind::RichLink => "link",
        InlineKind::Dropdown => "dropdown",
        InlineKind::Object => "object",
        InlineKind::FootnoteReference => "footnote",
        InlineKind::Rule => "rule",
        InlineKind::PageBreak => "page_break",
        InlineKind::ColumnBreak => "column_break",
        InlineKind::Equation => "equation",
        InlineKind::AutoText => "page_number",
        InlineKind::Unknown => "unknown",
    })
}

/// A segment's number, an index in it, and a digest of what comes before that index.
fn cursor_at(number: usize, tab: &Tab, segment: &Segment, index: u32) -> String {
    let mut digest = segment.digest_before(index);
    digest.add(tab.id.as_bytes());
    digest.add(segment.id.as_bytes());
    format!("{number}.{index}.{:x}", digest.0)
}

fn resume(cursor: &str, segments: &[(&Tab, &Segment)]) -> Result<(usize, u32), Failure> {
    let position = || {
        let mut parts = cursor.split('.').map(|part| part.parse::<u32>().ok());
        let (number, index) = (parts.next()?? as usize, parts.next()??);
        let (tab, segment) = segments.get(number)?;
        (cursor_at(number, tab, segment, index) == cursor).then_some((number, index))
    };
    position().ok_or_else(|| {
        let message = "That cursor is not from this document and tab_id, or the text before it has \
                       changed. Start again without one.";
        Failure::input("stale_cursor", message)
    })
}
