//! Tabs and child tabs.

use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use super::target::natural;
use super::update::Update;
use crate::error::{ApiError, Result, require};
use crate::model::{Document, Tab, defaults, field, string};

const DEEPEST_LEVEL: usize = 2;

/// The position just after the tab at `position` and all of its descendants.
fn family_end(tabs: &[Tab], position: usize) -> usize {
    let descendants =
        tabs[position + 1..].iter().take_while(|tab| tab.level > tabs[position].level);
    position + 1 + descendants.count()
}

fn check_icon(icon: &Value) -> Result<()> {
    let icon = string(icon);
    let plausible = icon.is_empty() || (!icon.is_ascii() && icon.graphemes(true).count() == 1);
    require(plausible, "The icon must be a single emoji.")
}

pub fn add(document: &mut Document, request: &Value) -> Result<Value> {
    let given = &request["tabProperties"];
    let tabs = &document.tabs;
    let (level, family) = if string(&given["parentTabId"]).is_empty() {
        (0, 0..tabs.len())
    } else {
        let parent = document.tab_position(&given["parentTabId"])?;
        (tabs[parent].level + 1, parent + 1..family_end(tabs, parent))
    };
    if level > DEEPEST_LEVEL {
        return Err(ApiError::unmodelled("tabs nested more than three deep"));
    }
    let mut places = family.clone().filter(|tab| tabs[*tab].level == level).chain([family.end]);
    let position = match given.get("index") {
        Some(index) => places.nth(natural(index)?),
        None => Some(family.end),
    };
    let position = position.ok_or_else(|| ApiError::invalid("The tab index is out of bounds."))?;
    let title = match string(&given["title"]) {
        "" => format!("Tab {}", tabs.len() + 1),
        title => title.to_owned(),
    };
    let mut tab = Tab { level, ..defaults::tab(document.ids.next("t."), &title) };
    if let Some(icon) = given.get("iconEmoji") {
        check_icon(icon)?;
        tab.properties.insert("iconEmoji".to_owned(), icon.clone());
    }
    if let Some(size) = field(&tabs[0].parts, "documentStyle").get("pageSize") {
        tab.parts["documentStyle"]["pageSize"] = size.clone();
    }
    document.tabs.insert(position, tab);
    Ok(json!({"tabProperties": document.tab_properties(position)}))
}

pub fn update(document: &mut Document, request: &Value) -> Result<()> {
    let position = document.tab_position(&request["tabProperties"]["tabId"])?;
    let update =
        Update::read(request, "tabProperties", "TabProperties", &["tabId", "nestingLevel"])?;
    if update.names("index") || update.names("parentTabId") {
        return Err(ApiError::unmodelled("moving a tab"));
    }
    let titled = !update.names("title") || !string(update.value("title")).is_empty();
    require(titled, "A tab must have a title.")?;
    check_icon(update.value("iconEmoji"))?;
    update.apply(&mut document.tabs[position].properties);
    Ok(())
}

pub fn delete(document: &mut Document, request: &Value) -> Result<()> {
    require(!string(&request["tabId"]).is_empty(), "A tab ID must be specified.")?;
    let position = document.tab_position(&request["tabId"])?;
    document.tabs.drain(position..family_end(&document.tabs, position));
    require(!document.tabs.is_empty(), "Cannot delete the only tab of a document.")
}
