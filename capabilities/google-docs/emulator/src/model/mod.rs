//! A document as the emulator holds it. Indexes are never stored: they follow from the content.

pub mod defaults;
mod load;
mod piece;
mod render;
mod revisions;
mod rope;
mod structure;
mod view;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use serde_json::Value;

pub use piece::{Kind, Piece, utf16_len};
pub use render::Shape;
pub use revisions::Revisions;
pub use rope::Rope;
pub use view::View;

pub type Object = serde_json::Map<String, Value>;

/// The segment id of a body.
pub const BODY: &str = "";

#[derive(Clone)]
pub struct Document {
    pub id: String,
    pub title: String,
    pub revisions: Revisions,
    /// What an editor gets by default. A file saved from a preview stays one.
    pub view: View,
    /// In reading order: each tab is followed by its descendants.
    pub tabs: Vec<Tab>,
    pub ids: Ids,
}

#[derive(Clone)]
pub struct Tab {
    pub id: String,
    /// 0 for a tab with no parent.
    pub level: usize,
    /// The title and icon.
    pub properties: Object,
    pub segments: BTreeMap<String, Segment>,
    pub named_ranges: Vec<NamedRange>,
    /// All that has no indexes: styles, lists, embedded objects.
    pub parts: Object,
}

#[derive(Clone)]
pub struct Segment {
    pub role: Role,
    pub rope: Rope,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Body,
    Header,
    Footer,
    Footnote,
}

#[derive(Clone)]
pub struct NamedRange {
    pub id: String,
    pub name: String,
    pub spans: Vec<Span>,
}

#[derive(Clone)]
pub struct Span {
    pub segment: String,
    pub range: Range<usize>,
    /// Only kept from a loaded file: Google has been seen to leave it out.
    pub tab_id: Option<String>,
}

impl Role {
    pub const BESIDE_BODY: [Self; 3] = [Self::Header, Self::Footer, Self::Footnote];

    pub fn name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Header => "header",
            Self::Footer => "footer",
            Self::Footnote => "footnote",
        }
    }

    pub fn map_key(self) -> String {
        format!("{}s", self.name())
    }

    pub fn id_key(self) -> String {
        format!("{}Id", self.name())
    }
}

impl Tab {
    pub fn body(&self) -> &Rope {
        &self.segments[BODY].rope
    }

    pub fn named_style(&self, name: &str) -> &Value {
        let styles = items(&field(&self.parts, "namedStyles")["styles"]);
        styles.iter().find(|style| style["namedStyleType"] == name).unwrap_or(&Value::Null)
    }

    /// The text style that text in a paragraph of this named style inherits.
    pub fn inherited_style(&self, name: &str) -> Object {
        let style = |name| object(self.named_style(name)["textStyle"].clone());
        style("NORMAL_TEXT").into_iter().chain(style(name)).collect()
    }

    pub fn remove_segment(&mut self, id: &str) {
        self.segments.remove(id);
        self.retain_spans(|span| span.segment != id);
    }

    /// Drops the spans that fail `keep`, and the named ranges left with none.
    pub fn retain_spans(&mut self, mut keep: impl FnMut(&mut Span) -> bool) {
        self.named_ranges.retain_mut(|named| {
            named.spans.retain_mut(&mut keep);
            !named.spans.is_empty()
        });
    }
}

/// Ids that look opaque, yet are the same on every run.
#[derive(Clone)]
pub struct Ids(fastrand::Rng);

impl Ids {
    pub fn seeded(seed: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        seed.hash(&mut hasher);
        Self(fastrand::Rng::with_seed(hasher.finish()))
    }

    pub fn next(&mut self, prefix: &str) -> String {
        prefix.chars().chain((0..12).map(|_| self.0.digit(36))).collect()
    }

    pub fn document(&mut self) -> String {
        std::iter::once('1').chain((0..43).map(|_| self.0.alphanumeric())).collect()
    }
}

// The API leaves out whatever is empty or zero, so these read an absent value as that.

pub fn object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn count(value: &Value) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

pub fn field<'a>(object: &'a Object, key: &str) -> &'a Value {
    object.get(key).unwrap_or(&Value::Null)
}

/// The object under `key`, made empty if there was none.
pub fn child<'a>(parent: &'a mut Object, key: &str) -> &'a mut Object {
    let value = parent.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = Object::new().into();
    }
    value.as_object_mut().expect("just made an object")
}

pub fn named_style_of(paragraph: &Object) -> &str {
    field(paragraph, "paragraphStyle")["namedStyleType"].as_str().unwrap_or("NORMAL_TEXT")
}
