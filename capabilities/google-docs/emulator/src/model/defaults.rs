//! What Google puts in a new document, paragraph or table.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{BODY, Kind, Object, Piece, Role, Rope, Segment, Tab, object};

pub fn points(magnitude: usize) -> Value {
    match magnitude {
        0 => json!({"unit": "PT"}),
        _ => json!({"magnitude": magnitude, "unit": "PT"}),
    }
}

/// A colour channel as Google prints it: the shortest form of a 32-bit float.
pub fn channel(level: u8) -> Value {
    (f32::from(level) / 255.0).to_string().parse().expect("a float is valid JSON")
}

fn color(levels: [u8; 3]) -> Value {
    let channels = ["red", "green", "blue"].into_iter().zip(levels);
    let rgb = channels.filter(|(_, level)| *level > 0).map(|(key, level)| (key, channel(level)));
    json!({"color": {"rgbColor": Value::from_iter(rgb)}})
}

/// What a link brings with it.
pub fn link_look() -> Object {
    object(json!({"underline": true, "foregroundColor": color([0x11, 0x55, 0xcc])}))
}

/// The fields of a run that has this text style and nothing else.
pub fn run(style: Object) -> Arc<Object> {
    Arc::new(Object::from_iter([("textStyle".to_owned(), style.into())]))
}

pub fn paragraph(mut style: Value) -> Arc<Object> {
    style["namedStyleType"] = "NORMAL_TEXT".into();
    style["direction"] = "LEFT_TO_RIGHT".into();
    Arc::new(object(json!({"paragraphStyle": style})))
}

pub fn section_break(section_type: &str) -> Piece {
    let style = json!({
        "columnSeparatorStyle": "NONE",
        "contentDirection": "LEFT_TO_RIGHT",
        "sectionType": section_type,
    });
    Piece::new(Kind::SectionBreak, object(json!({"sectionStyle": style})))
}

pub fn segment(role: Role) -> Segment {
    let (text, text_style, paragraph_style) = match role {
        Role::Footnote => (" \n", json!({"fontSize": points(10)}), json!({"lineSpacing": 100})),
        _ => ("\n", json!({}), json!({})),
    };
    let mut pieces = Piece::from_text(text, &run(object(text_style)), &paragraph(paragraph_style));
    if role == Role::Body {
        pieces.insert(0, section_break("CONTINUOUS"));
    }
    Segment { role, rope: Rope::new(pieces) }
}

pub fn cell_style() -> Object {
    object(json!({
        "rowSpan": 1, "columnSpan": 1, "backgroundColor": {}, "contentAlignment": "TOP",
        "paddingLeft": points(5), "paddingRight": points(5),
        "paddingTop": points(5), "paddingBottom": points(5),
    }))
}

pub fn tab(id: String, title: &str) -> Tab {
    let document_style = json!({
        "background": {"color": {}},
        "pageNumberStart": 1,
        "marginTop": points(72), "marginBottom": points(72),
        "marginLeft": points(72), "marginRight": points(72),
        "marginHeader": points(36), "marginFooter": points(36),
        "pageSize": {"height": points(792), "width": points(612)},
        "useCustomHeaderFooterMargins": true,
        "documentFormat": {"documentMode": "PAGES"},
    });
    Tab {
        id,
        level: 0,
        properties: object(json!({"title": title})),
        segments: BTreeMap::from([(BODY.to_owned(), segment(Role::Body))]),
        named_ranges: Vec::new(),
        parts: object(json!({"documentStyle": document_style, "namedStyles": named_styles()})),
    }
}

fn named_styles() -> Value {
    let (dark, grey) = (color([0x43; 3]), color([0x66; 3]));
    let headings = [
        ("HEADING_1", 20, 20, 6, json!({})),
        ("HEADING_2", 16, 18, 6, json!({"bold": false})),
        ("HEADING_3", 14, 16, 4, json!({"bold": false, "foregroundColor": dark})),
        ("HEADING_4", 12, 14, 4, json!({"foregroundColor": grey})),
        ("HEADING_5", 11, 12, 4, json!({"foregroundColor": grey})),
        ("HEADING_6", 11, 12, 4, json!({"italic": true, "foregroundColor": grey})),
        ("TITLE", 26, 0, 3, json!({})),
        (
            "SUBTITLE",
            15,
            0,
            16,
            json!({"italic": false, "foregroundColor": grey, "weightedFontFamily": arial()}),
        ),
    ];
    let headings = headings.map(|(name, size, above, below, mut text_style)| {
        text_style["fontSize"] = points(size);
        json!({"namedStyleType": name, "textStyle": text_style, "paragraphStyle": {
            "namedStyleType": "NORMAL_TEXT", "direction": "LEFT_TO_RIGHT",
            "spaceAbove": points(above), "spaceBelow": points(below),
            "keepLinesTogether": true, "keepWithNext": true, "pageBreakBefore": false,
        }})
    });
    json!({"styles": Value::from_iter(std::iter::once(normal_text()).chain(headings))})
}

fn arial() -> Value {
    json!({"fontFamily": "Arial", "weight": 400})
}

fn normal_text() -> Value {
    let zero = points(0);
    let border = json!({"color": {}, "width": zero, "padding": zero, "dashStyle": "SOLID"});
    let text_style = json!({
        "bold": false, "italic": false, "underline": false, "strikethrough": false,
        "smallCaps": false, "backgroundColor": {}, "foregroundColor": color([0; 3]),
        "fontSize": points(11), "weightedFontFamily": arial(), "baselineOffset": "NONE",
    });
    let paragraph_style = json!({
        "namedStyleType": "NORMAL_TEXT", "alignment": "START", "lineSpacing": 115,
        "direction": "LEFT_TO_RIGHT", "spacingMode": "COLLAPSE_LISTS",
        "spaceAbove": zero, "spaceBelow": zero,
        "borderBetween": border, "borderTop": border, "borderBottom": border,
        "borderLeft": border, "borderRight": border,
        "indentFirstLine": zero, "indentStart": zero, "indentEnd": zero,
        "keepLinesTogether": false, "keepWithNext": false, "avoidWidowAndOrphan": true,
        "shading": {"backgroundColor": {}}, "pageBreakBefore": false,
    });
    json!({"namedStyleType": "NORMAL_TEXT", "textStyle": text_style, "paragraphStyle": paragraph_style})
}
