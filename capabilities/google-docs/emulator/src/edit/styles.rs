//! Text, paragraph and document styles.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::content::unlink;
use super::target::Target;
use super::update::Update;
use crate::error::{Result, require};
use crate::model::{
    Document, Object, Piece, child, count, defaults, named_style_of, object, string,
};

pub fn update_text(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, range) = document.range(request)?;
    let update = text_update(request)?;
    let range = target.rope().widen(range);
    if let Some(link) = update.values.get("link") {
        repoint_overlapped_links(&mut target, &range, link);
    }
    for paragraph in target.rope().paragraphs(range.clone()) {
        let covered = range.start <= paragraph.start && paragraph.end - 1 <= range.end;
        let part = match covered {
            true => paragraph.clone(),
            false => range.start.max(paragraph.start)..range.end.min(paragraph.end),
        };
        let fields = target.rope().paragraph(paragraph.start);
        let change = Restyle {
            update: &update,
            inherited: target.tab.inherited_style(named_style_of(fields)),
        };
        if covered && fields.contains_key("bullet") {
            let bullet = child(target.rope_mut().paragraph_mut(paragraph.start), "bullet");
            change.apply(child(bullet, "textStyle"), false);
        }
        let mut pieces = target.rope().slice(part.clone());
        // An equation has no text style.
        for piece in pieces.iter_mut().filter(|piece| piece.text().is_some() || piece.width == 1) {
            let linkable = piece.continues();
            change.apply(child(Arc::make_mut(&mut piece.fields), "textStyle"), linkable);
        }
        target.rope_mut().splice(part, pieces);
    }
    Ok(())
}

fn text_update(request: &Value) -> Result<Update> {
    let mut update = Update::read(request, "textStyle", "TextStyle", &[])?;
    if let Some(size) = update.values.get_mut("fontSize") {
        let points = size["magnitude"].as_f64().unwrap_or_default();
        if !(1.0..=512.0).contains(&points) {
            *size = defaults::points(if points < 1.0 { 1 } else { 512 });
        }
    }
    if let Some(font) = update.values.get_mut("weightedFontFamily") {
        require(!string(&font["fontFamily"]).is_empty(), "The font family must be specified.")?;
        if font["weight"].is_null() || font["weight"] == 0 {
            font["weight"] = 400.into();
        }
        let weight = count(&font["weight"]);
        let valid = (100..=900).contains(&weight) && weight.is_multiple_of(100);
        require(valid, "The font weight must be a multiple of 100 between 100 and 900.")?;
    }
    if let Some(Value::Object(link)) = update.values.get("link") {
        require(link.values().any(|to| to != ""), "Links must include at least one type.")?;
    }
    Ok(update)
}

struct Restyle<'a> {
    update: &'a Update,
    inherited: Object,
}

impl Restyle<'_> {
    fn apply(&self, style: &mut Object, linkable: bool) {
        if self.update.resets("link") {
            unlink(style);
        }
        self.update.apply(style);
        if !linkable {
            style.remove("link");
        } else if self.update.values.contains_key("link") {
            style.extend(
                defaults::link_look().into_iter().filter(|(name, _)| !self.update.names(name)),
            );
        }
        style.retain(|name, value| {
            !self.update.names(name) || self.inherited.get(name) != Some(value)
        });
    }
}

/// A link that reaches out of `range` is pointed at `link` along its whole length.
fn repoint_overlapped_links(target: &mut Target, range: &Range<usize>, link: &Value) {
    let rope = target.rope();
    let (first, last) = (rope.at(range.start).link(), rope.at(range.end - 1).link());
    let mut whole = range.clone();
    while first.is_some() && rope.preceding(whole.start).and_then(Piece::link) == first {
        whole.start = rope.span_at(whole.start - 1).start;
    }
    while last.is_some() && whole.end < rope.end() && rope.at(whole.end).link() == last {
        whole.end = rope.span_at(whole.end).end;
    }
    if whole != *range {
        let mut pieces = rope.slice(whole.clone());
        for piece in pieces.iter_mut().filter(|piece| piece.link().is_some()) {
            child(Arc::make_mut(&mut piece.fields), "textStyle")["link"] = link.clone();
        }
        target.rope_mut().splice(whole, pieces);
    }
}

pub fn update_paragraphs(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, range) = document.range(request)?;
    let update =
        Update::read(request, "paragraphStyle", "ParagraphStyle", &["headingId", "tabStops"])?
            .with_defaults(object(json!({"direction": "LEFT_TO_RIGHT"})));
    require(
        !update.resets("namedStyleType"),
        "Named style property is not inherited and cannot be cleared.",
    )?;
    for paragraph in target.rope().paragraphs(range) {
        require(
            update.value("pageBreakBefore") != true || target.in_page_flow(paragraph.start),
            "Cannot update page-break-before in a table, header, footer or footnote.",
        )?;
        let heading_id = target.ids.next("h.");
        let style = child(target.rope_mut().paragraph_mut(paragraph.start), "paragraphStyle");
        update.apply(style);
        match update.value("namedStyleType").as_str() {
            Some("NORMAL_TEXT") => drop(style.remove("headingId")),
            Some(_) => drop(style.entry("headingId").or_insert(heading_id.into())),
            None => {}
        }
    }
    Ok(())
}

pub fn update_document(document: &mut Document, request: &Value) -> Result<()> {
    let read_only = [
        "defaultHeaderId",
        "defaultFooterId",
        "firstPageHeaderId",
        "firstPageFooterId",
        "evenPageHeaderId",
        "evenPageFooterId",
        "useCustomHeaderFooterMargins",
    ];
    let target = document.target(request)?;
    let update = Update::read(request, "documentStyle", "DocumentStyle", &read_only)?;
    update.apply(child(&mut target.tab.parts, "documentStyle"));
    Ok(())
}
