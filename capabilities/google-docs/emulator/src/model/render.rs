//! From the model to a `documents.get` reply.

use std::iter::Peekable;
use std::sync::Arc;
use std::vec;

use serde_json::{Value, json};

use super::*;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// The first tab's content at the top level.
    Flat,
    Tabs,
}

impl Document {
    pub fn render(&self, shape: Shape, view: View) -> Result<Value> {
        let mut reply = match shape {
            Shape::Flat => self.tab_content(&self.tabs[0], shape, view)?,
            Shape::Tabs => entry("tabs", self.tab_tree(&mut 0, 0, view)?),
        };
        reply.extend(object(json!({
            "documentId": self.id,
            "title": self.title,
            "revisionId": self.revisions.latest(),
            "suggestionsViewMode": view.name(),
        })));
        Ok(reply.into())
    }

    pub fn tab_properties(&self, position: usize) -> Object {
        let (tab, earlier) = (&self.tabs[position], &self.tabs[..position]);
        let parent = earlier.iter().rposition(|other| other.level < tab.level);
        let family = &earlier[parent.unwrap_or(0)..];
        let index = family.iter().filter(|other| other.level == tab.level).count();
        let mut properties = tab.properties.clone();
        properties.extend(object(json!({"tabId": tab.id, "index": index})));
        if let Some(parent) = parent {
            let parent = &earlier[parent].id;
            properties.extend(object(json!({"parentTabId": parent, "nestingLevel": tab.level})));
        }
        properties
    }

    fn tab_tree(&self, next: &mut usize, level: usize, view: View) -> Result<Vec<Value>> {
        let mut siblings = Vec::new();
        while let Some(tab) = self.tabs.get(*next).filter(|tab| tab.level == level) {
            let mut shown = entry("tabProperties", self.tab_properties(*next));
            shown.extend(entry("documentTab", self.tab_content(tab, Shape::Tabs, view)?));
            *next += 1;
            let children = self.tab_tree(next, level + 1, view)?;
            if !children.is_empty() {
                shown.extend(entry("childTabs", children));
            }
            siblings.push(shown.into());
        }
        Ok(siblings)
    }

    fn tab_content(&self, tab: &Tab, shape: Shape, view: View) -> Result<Object> {
        let mut content = tab.parts.clone();
        content.retain(|_, part| part.as_object().is_none_or(|part| !part.is_empty()));
        for (id, Segment { role, rope }) in &tab.segments {
            let mut writer = Writer {
                pieces: view.pieces(rope)?.into_iter().peekable(),
                index: 0,
                footnotes: 0,
                view,
                tab_id: &tab.id,
                legacy_links: shape == Shape::Flat && self.tabs.len() == 1,
            };
            let mut segment = entry("content", writer.content());
            if *role == Role::Body {
                content.extend(entry("body", segment));
            } else {
                segment.insert(role.id_key(), id.as_str().into());
                child(&mut content, &role.map_key()).extend(entry(id, segment));
            }
        }
        for named in &tab.named_ranges {
            let group = child(child(&mut content, "namedRanges"), &named.name);
            group.extend(entry("name", named.name.as_str()));
            if let Value::Array(list) = group.entry("namedRanges").or_insert(json!([])) {
                let ranges: Value = named.spans.iter().map(span).collect();
                list.push(json!({"namedRangeId": named.id, "name": named.name, "ranges": ranges}));
            }
        }
        Ok(content)
    }
}

fn entry(key: &str, value: impl Into<Value>) -> Object {
    let mut object = Object::new();
    object.insert(key.to_owned(), value.into());
    object
}

fn indexed(mut object: Object, start: usize, end: usize) -> Value {
    if start > 0 {
        object.insert("startIndex".to_owned(), start.into());
    }
    object.insert("endIndex".to_owned(), end.into());
    object.into()
}

fn span(span: &Span) -> Value {
    let mut range = Object::new();
    if span.segment != BODY {
        range.extend(entry("segmentId", span.segment.as_str()));
    }
    range.extend(span.tab_id.iter().flat_map(|id| entry("tabId", id.as_str())));
    indexed(range, span.range.start, span.range.end)
}

struct Writer<'a> {
    pieces: Peekable<vec::IntoIter<&'a Piece>>,
    index: usize,
    footnotes: usize,
    view: View,
    tab_id: &'a str,
    legacy_links: bool,
}

impl<'a> Writer<'a> {
    fn next_if(&mut self, wanted: impl FnOnce(&Piece) -> bool) -> Option<&'a Piece> {
        self.pieces.next_if(|piece| wanted(piece)).inspect(|piece| self.index += piece.width)
    }

    fn content(&mut self) -> Vec<Value> {
        let closes =
            |piece: &Piece| matches!(piece.kind, Kind::RowStart | Kind::CellStart | Kind::End);
        let mut content = Vec::new();
        loop {
            let start = self.index;
            let Some(first) = self.next_if(|piece| !closes(piece)) else { return content };
            let element = match first.kind {
                Kind::SectionBreak => entry("sectionBreak", self.fields(&first.fields)),
                Kind::TableStart { .. } => {
                    let rows = self.rows();
                    entry("table", self.close(first, "tableRows", rows))
                }
                Kind::ContentsStart => {
                    let content = self.content();
                    entry("tableOfContents", self.close(first, "content", content))
                }
                _ => entry("paragraph", self.paragraph(first)),
            };
            content.push(indexed(element, start, self.index));
        }
    }

    fn close(&mut self, opening: &Piece, key: &str, inner: Vec<Value>) -> Object {
        self.next_if(|_| true);
        self.fields_with(&opening.fields, key, inner)
    }

    fn rows(&mut self) -> Vec<Value> {
        let mut rows = Vec::new();
        while let Some(row) = self.next_if(|piece| matches!(piece.kind, Kind::RowStart)) {
            let (row_start, mut cells) = (self.index - 1, Vec::new());
            while let Some(cell) = self.next_if(|piece| matches!(piece.kind, Kind::CellStart)) {
                let (start, content) = (self.index - 1, self.content());
                let cell = self.fields_with(&cell.fields, "content", content);
                cells.push(indexed(cell, start, self.index));
            }
            let row = self.fields_with(&row.fields, "tableCells", cells);
            rows.push(indexed(row, row_start, self.index));
        }
        rows
    }

    fn paragraph(&mut self, mut piece: &'a Piece) -> Object {
        let mut elements = Vec::new();
        loop {
            let start = self.index - piece.width;
            let element = match &piece.kind {
                Kind::Inline(kind) => self.inline(kind, piece),
                _ => self.run(&mut piece),
            };
            elements.push(indexed(element, start, self.index));
            if let Some(paragraph) = piece.paragraph() {
                return self.fields_with(paragraph, "elements", elements);
            }
            piece = self.next_if(|_| true).expect("a paragraph ends in a newline");
        }
    }

    fn inline(&mut self, kind: &str, piece: &Piece) -> Object {
        let mut fields = self.fields(&piece.fields);
        if kind == "footnoteReference" {
            self.footnotes += 1;
            fields.extend(entry("footnoteNumber", self.footnotes.to_string()));
        }
        entry(kind, fields)
    }

    /// Joins pieces that look alike into one run, and leaves `last` at the run's last piece.
    fn run(&mut self, last: &mut &'a Piece) -> Object {
        let fields = &last.fields;
        let alike = |piece: &Piece| Arc::ptr_eq(&piece.fields, fields) || piece.fields == *fields;
        let mut text = String::from(last.text().unwrap_or_default());
        while last.continues()
            && let Some(next) =
                self.next_if(|next| next.text().is_some() && !next.seam && alike(next))
        {
            text += next.text().unwrap_or_default();
            *last = next;
        }
        entry("textRun", self.fields_with(fields, "content", text))
    }

    fn fields_with(&self, fields: &Object, key: &str, value: impl Into<Value>) -> Object {
        let mut fields = self.fields(fields);
        fields.insert(key.to_owned(), value.into());
        fields
    }

    fn fields(&self, fields: &Object) -> Object {
        let mut fields = fields.clone();
        if self.view != View::Inline {
            fields.retain(|key, _| !key.starts_with("suggested"));
        }
        if let Some(link) = fields.get_mut("textStyle").and_then(|style| style.get_mut("link")) {
            self.reshape(link);
        }
        fields
    }

    /// A link within the document names its tab, but for the flat shape of a one-tab document.
    fn reshape(&self, link: &mut Value) {
        for (key, legacy_key) in [("heading", "headingId"), ("bookmark", "bookmarkId")] {
            if self.legacy_links && link[key]["tabId"] == self.tab_id {
                *link = json!({legacy_key: link[key]["id"]});
            } else if !self.legacy_links && link[legacy_key].is_string() {
                *link = json!({key: {"id": link[legacy_key], "tabId": self.tab_id}});
            }
        }
    }
}
