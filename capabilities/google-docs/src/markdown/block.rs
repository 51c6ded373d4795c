//! Blocks: a flat sequence, as in Docs, with Markdown's nesting kept as a depth.

use super::notice::Notices;
use super::text::Text;

/// Docs nests lists nine deep.
pub const LIST_LEVELS: usize = 9;

#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub shape: Shape,
    /// A numbered item's number, else 0.
    pub number: u32,
    pub content: Content,
    /// What to tell the caller if this block is written.
    pub notices: Notices,
}

impl Block {
    pub fn new(shape: Shape, content: Content) -> Self {
        Self { shape, number: 0, content, notices: Notices::default() }
    }

    /// All the text in this block: one, or one a cell.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let (text, rows) = match &self.content {
            Content::Text(text) => (Some(text), &[][..]),
            Content::Table(table) => (None, &table.rows[..]),
        };
        text.into_iter().chain(rows.iter().flatten())
    }
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub enum Content {
    Text(Text),
    Table(Table),
}

/// The first row is the header; every row has a cell for each column.
#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Table {
    pub columns: Vec<Alignment>,
    pub rows: Vec<Vec<Text>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum Alignment {
    Start,
    Center,
    End,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub struct Shape {
    pub role: Role,
    pub quoted: bool,
    /// How many list items this lies within.
    pub depth: u8,
}

impl From<Role> for Shape {
    fn from(role: Role) -> Self {
        Self { role, ..Self::default() }
    }
}

impl Shape {
    pub fn list(self) -> Option<List> {
        match self.role {
            Role::Item(list) => Some(list),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub enum Role {
    #[default]
    Paragraph,
    Heading(u8),
    Item(List),
    Code,
    Rule,
    Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum List {
    Bullets,
    Numbers,
    Tasks,
}

/// The list items that are open at some point in a sequence of blocks.
#[derive(Default)]
pub struct Nesting(Vec<Shape>);

impl Nesting {
    /// The nearest shape to the next block's that both Markdown and Docs can hold.
    pub fn fit(&mut self, shape: Shape) -> Shape {
        let wanted = match shape.role {
            Role::Item(_) => shape.depth.min(LIST_LEVELS as u8 - 1),
            Role::Paragraph | Role::Code => shape.depth,
            Role::Heading(_) | Role::Rule | Role::Table => 0,
        };
        self.0.retain(|open| open.depth < wanted);
        let quoted = match (shape.role, self.0.last()) {
            (Role::Rule | Role::Table, _) => false,
            (Role::Item(_), Some(parent)) => parent.quoted,
            (_, parent) => shape.quoted || parent.is_some_and(|parent| parent.quoted),
        };
        let fitted = Shape { role: shape.role, quoted, depth: self.0.len() as u8 };
        if shape.list().is_some() {
            self.0.push(Shape { depth: wanted, ..fitted });
        }
        fitted
    }
}
