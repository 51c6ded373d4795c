//! From a saved `documents.get` reply, of either shape, to the model.
//!
//! Indexes may be left out. Those that are given must agree with the content.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::*;
use crate::error::{ApiError, Result, require};

impl Document {
    pub fn blank(id: String, title: &str) -> Self {
        Self::assemble(id, title, None, vec![defaults::tab("t.0".to_owned(), "Tab 1")])
    }

    fn assemble(id: String, title: &str, revision: Option<String>, tabs: Vec<Tab>) -> Self {
        let mut ids = Ids::seeded((&id, &revision));
        let revisions = Revisions::new(revision, ids.next("rev") + "-");
        Self { id, title: title.to_owned(), revisions, view: View::Inline, tabs, ids }
    }

    pub fn load(id: String, saved: Value) -> Result<Self> {
        let mut saved = object(saved);
        let [_, title, revision, view, saved_tabs] =
            ["documentId", "title", "revisionId", "suggestionsViewMode", "tabs"]
                .map(|key| take(&mut saved, key));
        let mut tabs = Vec::new();
        if items(&saved_tabs).is_empty() {
            let properties = serde_json::json!({"tabId": "t.0", "title": "Tab 1"});
            tabs.push(tab(object(properties), 0, saved)?);
        } else {
            tab_tree(saved_tabs, 0, &mut tabs)?;
        }
        let revision = revision.as_str().map(str::to_owned);
        let view = View::named(string(&view)).unwrap_or(View::Inline);
        Ok(Self { view, ..Self::assemble(id, string(&title), revision, tabs) })
    }
}

fn take(object: &mut Object, key: &str) -> Value {
    object.remove(key).unwrap_or_default()
}

fn objects(list: Value) -> impl Iterator<Item = Object> {
    let list = if let Value::Array(list) = list { list } else { Vec::new() };
    list.into_iter().map(object)
}

fn tab_tree(saved: Value, level: usize, tabs: &mut Vec<Tab>) -> Result<()> {
    for mut saved in objects(saved) {
        let properties = object(take(&mut saved, "tabProperties"));
        let tab = tab(properties, level, object(take(&mut saved, "documentTab")))?;
        let unique = !tab.id.is_empty() && tabs.iter().all(|other| other.id != tab.id);
        require(unique, "Each tab needs a tabId of its own.")?;
        tabs.push(tab);
        tab_tree(take(&mut saved, "childTabs"), level + 1, tabs)?;
    }
    Ok(())
}

fn tab(mut properties: Object, level: usize, mut parts: Object) -> Result<Tab> {
    let [id, ..] =
        ["tabId", "index", "nestingLevel", "parentTabId"].map(|key| take(&mut properties, key));
    require(parts.contains_key("body"), "This is not a documents.get reply: it has no body.")?;
    let mut segments = BTreeMap::new();
    segments.insert(BODY.to_owned(), segment(Role::Body, take(&mut parts, "body"))?);
    for role in Role::BESIDE_BODY {
        for (id, saved) in object(take(&mut parts, &role.map_key())) {
            let repeated = segments.insert(id, segment(role, saved)?).is_some();
            require(!repeated, "Each segment needs an id of its own.")?;
        }
    }
    let mut named_ranges = Vec::new();
    for group in object(take(&mut parts, "namedRanges")).values() {
        named_ranges.extend(items(&group["namedRanges"]).iter().map(named_range));
    }
    for Span { segment, range, .. } in named_ranges.iter().flat_map(|named| &named.spans) {
        let inside = segments.get(segment).is_some_and(|segment| range.end <= segment.rope.end());
        require(inside && !range.is_empty(), "A named range is empty or outside its segment.")?;
    }
    Ok(Tab { id: string(&id).to_owned(), level, properties, segments, named_ranges, parts })
}

fn named_range(saved: &Value) -> NamedRange {
    let span = |range: &Value| Span {
        segment: string(&range["segmentId"]).to_owned(),
        range: count(&range["startIndex"])..count(&range["endIndex"]),
        tab_id: range["tabId"].as_str().map(str::to_owned),
    };
    NamedRange {
        id: string(&saved["namedRangeId"]).to_owned(),
        name: string(&saved["name"]).to_owned(),
        spans: items(&saved["ranges"]).iter().map(span).collect(),
    }
}

fn segment(role: Role, saved: Value) -> Result<Segment> {
    let mut reader = Reader::default();
    reader.content(take(&mut object(saved), "content"))?;
    let opens_section = matches!(reader.pieces[0].kind, Kind::SectionBreak);
    require(role != Role::Body || opens_section, "A body must open with a section break.")?;
    Ok(Segment { role, rope: Rope::new(reader.pieces) })
}

#[derive(Default)]
struct Reader {
    pieces: Vec<Piece>,
    index: usize,
}

impl Reader {
    fn push(&mut self, piece: Piece) {
        self.index += piece.width;
        self.pieces.push(piece);
    }

    fn expect(&self, condition: bool, problem: &str) -> Result<()> {
        require(condition, format_args!("At index {}: {problem}.", self.index))
    }

    /// Reads each item of `list`, given its stated width, and checks its indexes.
    fn each(
        &mut self,
        list: Value,
        mut read: impl FnMut(&mut Self, Object, Option<usize>) -> Result<()>,
    ) -> Result<()> {
        for mut item in objects(list) {
            let (start, end) = (take(&mut item, "startIndex"), take(&mut item, "endIndex"));
            self.expect(start.is_null() || start == self.index, "startIndex says otherwise")?;
            let width = (!end.is_null()).then(|| count(&end).saturating_sub(self.index));
            read(self, item, width)?;
            self.expect(end.is_null() || end == self.index, "endIndex says otherwise")?;
        }
        Ok(())
    }

    fn only_entry(&self, element: Object) -> Result<(String, Object)> {
        self.expect(element.len() == 1, "an element must be of exactly one kind")?;
        let (kind, fields) = element.into_iter().next().expect("just counted");
        Ok((kind, object(fields)))
    }

    fn ends_paragraph(&self, since: usize) -> bool {
        self.pieces[since..].last().is_some_and(|piece| piece.paragraph().is_some())
    }

    fn content(&mut self, content: Value) -> Result<()> {
        let first = self.pieces.len();
        self.each(content, |reader, element, _| {
            let (kind, mut fields) = reader.only_entry(element)?;
            match kind.as_str() {
                "paragraph" => reader.paragraph(fields)?,
                "table" => reader.table(fields)?,
                "sectionBreak" => reader.push(Piece::new(Kind::SectionBreak, fields)),
                "tableOfContents" => {
                    let content = take(&mut fields, "content");
                    reader.push(Piece::new(Kind::ContentsStart, fields));
                    reader.content(content)?;
                    reader.push(Piece::new(Kind::End, Object::new()));
                }
                _ => return Err(ApiError::unmodelled(format_args!("the element {kind}"))),
            }
            Ok(())
        })?;
        self.expect(self.ends_paragraph(first), "content must end in a paragraph")
    }

    fn paragraph(&mut self, mut paragraph: Object) -> Result<()> {
        let elements = take(&mut paragraph, "elements");
        let (paragraph, first) = (Arc::new(paragraph), self.pieces.len());
        self.each(elements, |reader, element, width| {
            let (kind, mut fields) = reader.only_entry(element)?;
            if kind != "textRun" {
                let width = width.unwrap_or(1);
                reader.expect((1..=MAX_ELEMENT_WIDTH).contains(&width), "an impossible width")?;
                reader.push(Piece { width, ..Piece::new(Kind::Inline(kind), fields) });
                return Ok(());
            }
            let content = take(&mut fields, "content");
            let seam = reader.pieces[first..].last().is_some_and(|last| *last.fields == fields);
            let pieces = Piece::from_text(string(&content), &Arc::new(fields), &paragraph);
            for (n, piece) in pieces.into_iter().enumerate() {
                reader.push(Piece { seam: seam && n == 0, ..piece });
            }
            Ok(())
        })?;
        let newlines = self.pieces[first..].iter().filter_map(Piece::paragraph).count();
        let well_formed = newlines == 1 && self.ends_paragraph(first);
        self.expect(well_formed, "a paragraph must have one newline, at its end")
    }

    fn table(&mut self, mut table: Object) -> Result<()> {
        let rows = take(&mut table, "tableRows");
        let cells = || items(&rows).iter().map(|row| items(&row["tableCells"]));
        let columns = cells().next().map_or(0, <[Value]>::len);
        let even = columns > 0 && cells().all(|cells| cells.len() == columns);
        self.expect(even, "every row of a table must list all of its cells")?;
        let merged = cells().flatten().any(|cell| {
            ["rowSpan", "columnSpan"].iter().any(|span| count(&cell["tableCellStyle"][span]) > 1)
        });
        table.insert("rows".to_owned(), cells().len().into());
        table.insert("columns".to_owned(), columns.into());
        self.push(Piece::new(Kind::TableStart { merged }, table));
        self.each(rows, |reader, mut row, _| {
            let cells = take(&mut row, "tableCells");
            reader.push(Piece::new(Kind::RowStart, row));
            reader.each(cells, |reader, mut cell, _| {
                let content = take(&mut cell, "content");
                reader.push(Piece::new(Kind::CellStart, cell));
                reader.content(content)
            })
        })?;
        self.push(Piece::new(Kind::End, Object::new()));
        Ok(())
    }
}

/// An equation takes its width from the file alone.
const MAX_ELEMENT_WIDTH: usize = 100_000;
