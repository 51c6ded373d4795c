//! Bullets and numbering.

use std::ops::Range;

use serde_json::{Value, json};

use super::target::Target;
use crate::error::{ApiError, Result};
use crate::model::defaults::points;
use crate::model::{Document, Object, child, count, field, items, string};

const DEEPEST_LEVEL: usize = 8;

pub fn create(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, range) = document.range(request)?;
    let levels = nesting_levels(string(&request["bulletPreset"]))?;
    let paragraphs = target.rope().paragraphs(range);
    let Some(first) = paragraphs.first() else { return Ok(()) };
    let list_id = preceding_list(&target, first.start, &levels).unwrap_or_else(|| {
        let id = target.ids.next("kix.");
        let list = json!({"listProperties": {"nestingLevels": levels}});
        child(&mut target.tab.parts, "lists").insert(id.clone(), list);
        id
    });
    let tabs: Vec<usize> = paragraphs.iter().map(|span| leading_tabs(&target, span)).collect();
    let least = tabs.iter().copied().min().unwrap_or_default();
    for (span, tabs) in paragraphs.iter().zip(tabs).rev() {
        let paragraph = target.rope_mut().paragraph_mut(span.start);
        let level = paragraph.get("bullet").map_or(tabs - least, |old| count(&old["nestingLevel"]));
        let level = level.min(DEEPEST_LEVEL);
        let mut bullet = json!({"listId": list_id, "textStyle": {"underline": false}});
        if level > 0 {
            bullet["nestingLevel"] = level.into();
        }
        paragraph.insert("bullet".to_owned(), bullet);
        child(paragraph, "paragraphStyle").extend(level_indents(level));
        if tabs > 0 {
            target.delete(span.start..span.start + tabs);
        }
    }
    Ok(())
}

pub fn delete(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, range) = document.range(request)?;
    for span in target.rope().paragraphs(range) {
        let paragraph = target.rope_mut().paragraph_mut(span.start);
        if paragraph.remove("bullet").is_some() {
            child(paragraph, "paragraphStyle").extend(indents(0, 0));
        }
    }
    Ok(())
}

/// In a table cell, tabs stay as text.
fn leading_tabs(target: &Target, paragraph: &Range<usize>) -> usize {
    if target.rope().depth(paragraph.start) > 0 {
        return 0;
    }
    let pieces = target.rope().overlapping(paragraph.clone());
    let bytes = pieces.iter().flat_map(|(_, piece)| piece.text().unwrap_or("\n").bytes());
    bytes.take_while(|byte| *byte == b'\t').count()
}

/// The list of the paragraph that ends at `index`, if its glyphs are those of `levels`.
fn preceding_list(target: &Target, index: usize, levels: &[Value]) -> Option<String> {
    let paragraph = target.rope().at(index.checked_sub(1)?).paragraph()?;
    let id = field(paragraph, "bullet")["listId"].as_str()?;
    let theirs = items(&field(&target.tab.parts, "lists")[id]["listProperties"]["nestingLevels"]);
    let glyph =
        |level: &Value| ["glyphType", "glyphSymbol", "glyphFormat"].map(|key| level[key].clone());
    theirs.iter().take(3).map(glyph).eq(levels.iter().take(3).map(glyph)).then(|| id.to_owned())
}

fn indents(first_line: usize, start: usize) -> Object {
    let indents = [("indentFirstLine", first_line), ("indentStart", start)];
    indents.into_iter().map(|(key, indent)| (key.to_owned(), points(indent))).collect()
}

fn level_indents(level: usize) -> Object {
    indents(18 + 36 * level, 36 + 36 * level)
}

fn nesting_levels(preset: &str) -> Result<Vec<Value>> {
    let glyphs = match preset {
        "BULLET_DISC_CIRCLE_SQUARE" => ["●", "○", "■"],
        "BULLET_DIAMONDX_ARROW3D_SQUARE" => ["❖", "➢", "■"],
        "BULLET_CHECKBOX" => ["GLYPH_TYPE_UNSPECIFIED"; 3],
        "BULLET_ARROW_DIAMOND_DISC" => ["➔", "◆", "●"],
        "BULLET_STAR_CIRCLE_SQUARE" => ["★", "○", "■"],
        "BULLET_ARROW3D_CIRCLE_SQUARE" => ["➢", "○", "■"],
        "BULLET_LEFTTRIANGLE_DIAMOND_DISC" => ["◄", "◆", "●"],
        "BULLET_DIAMONDX_HOLLOWDIAMOND_SQUARE" => ["❖", "◇", "■"],
        "BULLET_DIAMOND_CIRCLE_SQUARE" => ["◆", "○", "■"],
        "NUMBERED_DECIMAL_ALPHA_ROMAN" | "NUMBERED_DECIMAL_ALPHA_ROMAN_PARENS" => {
            ["DECIMAL", "ALPHA", "ROMAN"]
        }
        "NUMBERED_DECIMAL_NESTED" => ["DECIMAL"; 3],
        "NUMBERED_UPPERALPHA_ALPHA_ROMAN" => ["UPPER_ALPHA", "ALPHA", "ROMAN"],
        "NUMBERED_UPPERROMAN_UPPERALPHA_DECIMAL" => ["UPPER_ROMAN", "UPPER_ALPHA", "DECIMAL"],
        "NUMBERED_ZERODECIMAL_ALPHA_ROMAN" => ["ZERO_DECIMAL", "ALPHA", "ROMAN"],
        _ => return Err(ApiError::invalid("A bullet preset must be specified.")),
    };
    let nested = preset.ends_with("_NESTED");
    let level = |n: usize| {
        let glyph = glyphs[n % 3];
        let mut level = Value::from(level_indents(n));
        level[if glyph.is_ascii() { "glyphType" } else { "glyphSymbol" }] = glyph.into();
        level["glyphFormat"] = Value::String(match preset {
            _ if nested => (0..=n).map(|outer| format!("%{outer}.")).collect(),
            _ if preset.starts_with("BULLET") => format!("%{n}"),
            _ if preset.ends_with("_PARENS") => format!("%{n})"),
            _ => format!("%{n}."),
        });
        level["bulletAlignment"] =
            if nested || glyph.ends_with("ROMAN") { "END" } else { "START" }.into();
        level["startNumber"] = 1.into();
        level["textStyle"] = json!({"underline": false});
        level
    };
    Ok((0..=DEEPEST_LEVEL).map(level).collect())
}
