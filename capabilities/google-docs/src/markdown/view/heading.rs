//! Finds the heading that a call names.

use std::fmt;

use capsmith::Failure;

use super::View;
use super::source::label;
use crate::edit::fold;
use crate::edit::wording::quote;
use crate::markdown::parse::parse;
use crate::markdown::text::Text;

pub struct Heading {
    pub unit: usize,
    pub level: u8,
    pub words: String,
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", "#".repeat(self.level.into()), self.words)
    }
}

/// The view and the unit of the one heading that `wanted` names: by its words, or its Markdown,
/// with `#`s to tell its level or without. Case counts only where it tells two apart.
pub fn find(views: &[View], wanted: &str) -> Result<(usize, usize), Failure> {
    let mut headings = Vec::new();
    for (place, view) in views.iter().enumerate() {
        headings.extend(view.headings().map(|heading| (place, heading)));
    }
    let wanted = label(wanted);
    let (hashes, words) = match wanted.split_once(' ') {
        Some((hashes, words)) if hashes.bytes().all(|byte| byte == b'#') => (hashes.len(), words),
        _ => (0, &*wanted),
    };
    let parsed = parse(&format!("# {words}"));
    let texts = parsed.blocks.iter().flat_map(|block| block.texts());
    let plain = label(&texts.map(Text::words).collect::<String>());
    let has_level = |heading: &Heading| hashes == 0 || hashes == usize::from(heading.level);
    let tests: [&dyn Fn(&Heading) -> bool; 3] = [
        &|heading| heading.words == wanted || has_level(heading) && heading.words == words,
        &|heading| has_level(heading) && heading.words == plain,
        &|heading| has_level(heading) && fold(&heading.words) == fold(&plain),
    ];
    for test in tests {
        let found: Vec<_> = headings.iter().filter(|(_, heading)| test(heading)).collect();
        match found[..] {
            [] => {}
            [(view, heading)] => return Ok((*view, heading.unit)),
            _ => return Err(ambiguous(views, &found)),
        }
    }
    let names: Vec<_> = headings.iter().take(20).map(|(_, it)| quote(&it.to_string())).collect();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let message = format!("No heading is {}. Headings: {names}.", quote(&wanted));
    Err(Failure::input("heading_not_found", message))
}

fn ambiguous(views: &[View], found: &[&(usize, Heading)]) -> Failure {
    let place = |(view, heading): &&(usize, Heading)| {
        let (view, name) = (&views[*view], quote(&heading.to_string()));
        let index = view.units[heading.unit].indexes().start;
        format!("{name} in tab {} at index {index}", &*view.tab.id)
    };
    let message = format!(
        "{} headings match. Tell them apart by #s or tab_id, or name a heading above: {}.",
        found.len(),
        found.iter().take(8).map(place).collect::<Vec<_>>().join(", ")
    );
    Failure::input("ambiguous_heading", message)
}
