//! Images, chips and breaks.

use chrono::{DateTime, SecondsFormat};
use serde_json::{Value, json};

use super::target::Target;
use super::update::as_stored;
use crate::error::{ApiError, Result, require};
use crate::model::defaults::{self, points};
use crate::model::{Document, Kind, Piece, Role, child, object, string};

const MAX_URI_BYTES: usize = 2048;

impl Target<'_> {
    /// An element of this kind, in the text style found at `index`.
    pub fn element(&self, index: usize, kind: &str, fields: Value) -> Piece {
        let mut piece = Piece::new(Kind::Inline(kind.to_owned()), object(fields));
        piece.set("textStyle", self.style_at(index));
        piece
    }

    pub fn insert_element(&mut self, index: usize, kind: &str, fields: Value) -> Result<()> {
        self.insert(index, vec![self.element(index, kind, fields)])
    }
}

/// The image is never fetched, so it is taken to be square.
pub fn insert_image(document: &mut Document, request: &Value) -> Result<Value> {
    let (mut target, index) = document.insertion_point(request)?;
    require(target.role() != Role::Footnote, "Images cannot be inserted inside a footnote.")?;
    let uri = string(&request["uri"]);
    require(uri.len() <= MAX_URI_BYTES, "The URL must be at most 2 kB in length.")?;
    let on_the_web = uri.starts_with("https://") || uri.starts_with("http://");
    require(on_the_web, "The URL should start with http:// or https://.")?;
    let mut size = request["objectSize"].clone();
    as_stored(&mut size)?;
    let side = |key, other| size.get(key).or(size.get(other)).cloned().unwrap_or(points(100));
    let id = target.ids.next("kix.");
    let image = json!({"objectId": id, "inlineObjectProperties": {"embeddedObject": {
        "imageProperties": {"contentUri": uri, "sourceUri": uri, "cropProperties": {}},
        "size": {"width": side("width", "height"), "height": side("height", "width")},
        "marginTop": points(9), "marginBottom": points(9),
        "marginLeft": points(9), "marginRight": points(9),
    }}});
    child(&mut target.tab.parts, "inlineObjects").insert(id.clone(), image);
    target.insert_element(index, "inlineObjectElement", json!({"inlineObjectId": id}))?;
    Ok(json!({"objectId": id}))
}

pub fn insert_page_break(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, index) = break_point(document, request)?;
    let mut pieces = vec![target.element(index, "pageBreak", json!({}))];
    pieces.extend(target.newline(index));
    target.insert(index, pieces)
}

pub fn insert_section_break(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, index) = break_point(document, request)?;
    let section_type = string(&request["sectionType"]);
    require(!section_type.is_empty(), "A section type must be specified.")?;
    let mut pieces = target.newline(index);
    pieces.push(defaults::section_break(section_type));
    target.insert(index, pieces)
}

fn break_point<'a>(document: &'a mut Document, request: &Value) -> Result<(Target<'a>, usize)> {
    let (target, index) = document.insertion_point(request)?;
    require(
        target.in_page_flow(index),
        "Breaks cannot be inserted inside a table, header, footer or footnote.",
    )?;
    Ok((target, index))
}

pub fn insert_person(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, index) = document.insertion_point(request)?;
    let properties = &request["personProperties"];
    require(
        string(&properties["email"]).contains('@'),
        "A valid email address must be specified.",
    )?;
    let person = json!({"personId": target.ids.next("kix."), "personProperties": properties});
    target.insert_element(index, "person", person)
}

pub fn insert_date(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, index) = document.insertion_point(request)?;
    let mut properties = json!({
        "locale": "en",
        "dateFormat": "DATE_FORMAT_MONTH_DAY_YEAR_ABBREVIATED",
        "timeFormat": "TIME_FORMAT_DISABLED",
    });
    for (key, value) in object(request["dateElementProperties"].clone()) {
        properties[key] = value;
    }
    let moment = DateTime::parse_from_rfc3339(string(&properties["timestamp"]))
        .map_err(|_| ApiError::invalid("The timestamp must be in RFC 3339 format."))?
        .to_utc();
    let display_text = moment.format(&date_pattern(&properties)?).to_string();
    properties["displayText"] = display_text.into();
    properties["timestamp"] = moment.to_rfc3339_opts(SecondsFormat::AutoSi, true).into();
    let date = json!({"dateId": target.ids.next("kix."), "dateElementProperties": properties});
    target.insert_element(index, "dateElement", date)
}

fn date_pattern(properties: &Value) -> Result<String> {
    let zone = string(&properties["timeZoneId"]).to_ascii_lowercase();
    if properties["locale"] != "en" || !["", "utc", "etc/utc"].contains(&zone.as_str()) {
        return Err(ApiError::unmodelled(
            "dates in a locale other than en or a zone other than UTC",
        ));
    }
    let date = match string(&properties["dateFormat"]) {
        "DATE_FORMAT_MONTH_DAY_ABBREVIATED" => "%b %-d",
        "DATE_FORMAT_MONTH_DAY_FULL" => "%B %d",
        "DATE_FORMAT_MONTH_DAY_YEAR_ABBREVIATED" => "%b %-d, %Y",
        "DATE_FORMAT_ISO8601" => "%Y-%m-%d",
        other => return Err(ApiError::unmodelled(other)),
    };
    let time = match string(&properties["timeFormat"]) {
        "TIME_FORMAT_HOUR_MINUTE" => " %-I:%M %p",
        "TIME_FORMAT_HOUR_MINUTE_TIMEZONE" => " %-I:%M %p UTC",
        _ => "",
    };
    Ok(format!("{date}{time}"))
}
