//! Headers, footers and footnotes.

use std::sync::Arc;

use heck::ToUpperCamelCase;
use serde_json::{Value, json};

use super::target::Target;
use crate::error::{Result, require};
use crate::model::{BODY, Document, Kind, Object, Role, child, defaults, string};

impl Target<'_> {
    fn add_segment(&mut self, role: Role) -> String {
        let id = self.ids.next("kix.");
        self.tab.segments.insert(id.clone(), defaults::segment(role));
        id
    }

    /// The style that names the headers and footers of the section that starts at `index`.
    fn section_style(&mut self, index: usize) -> &mut Object {
        match index {
            0 => child(&mut self.tab.parts, "documentStyle"),
            _ => child(Arc::make_mut(&mut self.rope_mut().at_mut(index).fields), "sectionStyle"),
        }
    }
}

pub fn create(document: &mut Document, request: &Value, role: Role) -> Result<Value> {
    let name = role.name();
    require(request["type"] == "DEFAULT", format_args!("A {name} type must be specified."))?;
    let (mut target, index) = document.location(&request["sectionBreakLocation"])?;
    let at_break = matches!(target.rope().at(index).kind, Kind::SectionBreak);
    require(at_break, "The location must be that of a section break.")?;
    let key = format!("default{}", role.id_key().to_upper_camel_case());
    let taken = target.section_style(index).contains_key(&key);
    require(!taken, format_args!("Default {name} already exists."))?;
    let id = target.add_segment(role);
    target.section_style(index).insert(key, id.as_str().into());
    Ok(json!({role.id_key(): id}))
}

pub fn delete(document: &mut Document, request: &Value, role: Role) -> Result<()> {
    let mut target = document.open(document.tab_position(&request["tabId"])?, BODY);
    let id = string(&request[role.id_key()]);
    let known = target.tab.segments.get(id).is_some_and(|segment| segment.role == role);
    require(known, format_args!("The {} with ID {id} was not found.", role.name()))?;
    target.tab.remove_segment(id);
    let mut pieces = target.rope().pieces();
    pieces.retain(|(_, piece)| matches!(piece.kind, Kind::SectionBreak));
    for index in pieces.into_iter().map(|(index, _)| index).collect::<Vec<_>>() {
        target.section_style(index).retain(|_, value| value != id);
    }
    Ok(())
}

pub fn create_footnote(document: &mut Document, request: &Value) -> Result<Value> {
    let (mut target, index) = document.insertion_point(request)?;
    require(target.role() == Role::Body, "Footnote references can only be inserted in the body.")?;
    let reference = json!({"footnoteId": target.add_segment(Role::Footnote)});
    target.insert_element(index, "footnoteReference", reference.clone())?;
    Ok(reference)
}
