//! A segment's pieces in a persistent treap: an edit or a look-up takes logarithmic time, and the
//! copy that makes a batch atomic is free.

use std::ops::Range;
use std::sync::Arc;

use super::{Kind, Piece};

/// What a stretch of pieces adds up to.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub width: usize,
    /// Newlines and structural markers.
    pub boundaries: usize,
    /// Tables opened less tables closed. A table of contents counts as one.
    pub depth: isize,
    /// The least that `depth` reaches: negative once the stretch leaves the table it began in.
    pub lowest: isize,
    /// Row and cell starts at the lowest depth, which leaves out those of nested tables.
    pub slots: usize,
}

impl Summary {
    fn of(piece: &Piece) -> Self {
        let (depth, slots) = match piece.kind {
            Kind::TableStart { .. } | Kind::ContentsStart => (1, 0),
            Kind::RowStart | Kind::CellStart => (0, 1),
            Kind::End => (-1, 0),
            _ => (0, 0),
        };
        let boundaries = usize::from(!piece.continues());
        Self { width: piece.width, boundaries, depth, lowest: depth.min(0), slots }
    }

    fn then(self, next: Self) -> Self {
        let next_lowest = self.depth + next.lowest;
        let (lowest, slots) = if next_lowest < self.lowest {
            (next_lowest, next.slots)
        } else if next_lowest == self.lowest {
            (self.lowest, self.slots + next.slots)
        } else {
            (self.lowest, self.slots)
        };
        Self {
            width: self.width + next.width,
            boundaries: self.boundaries + next.boundaries,
            depth: self.depth + next.depth,
            lowest,
            slots,
        }
    }
}

type Tree = Option<Arc<Node>>;

#[derive(Clone)]
struct Node {
    left: Tree,
    piece: Piece,
    right: Tree,
    priority: u32,
    own: Summary,
    total: Summary,
}

impl Node {
    fn recount(&mut self) {
        self.total = total(&self.left).then(self.own).then(total(&self.right));
    }

    /// Where this node's piece lies, when its subtree starts at `base`.
    fn span(&self, base: usize) -> Range<usize> {
        let start = base + total(&self.left).width;
        start..start + self.piece.width
    }
}

#[derive(Clone)]
pub struct Rope(Tree);

impl Rope {
    pub fn new(pieces: Vec<Piece>) -> Self {
        Self(pieces.into_iter().fold(None, |tree, piece| {
            let own = Summary::of(&piece);
            let priority = fastrand::u32(..);
            let leaf = Node { left: None, piece, right: None, priority, own, total: own };
            join(tree, Some(Arc::new(leaf)))
        }))
    }

    pub fn end(&self) -> usize {
        total(&self.0).width
    }

    /// The piece that holds `index`, which must be before the end, and the sum of all before it.
    pub fn locate(&self, index: usize) -> (Summary, &Piece) {
        let (mut before, mut tree) = (Summary::default(), &self.0);
        loop {
            let node = tree.as_ref().expect("an index inside the segment");
            let span = node.span(before.width);
            if index < span.start {
                tree = &node.left;
                continue;
            }
            before = before.then(total(&node.left));
            if index < span.end {
                return (before, &node.piece);
            }
            (before, tree) = (before.then(node.own), &node.right);
        }
    }

    pub fn at(&self, index: usize) -> &Piece {
        self.locate(index).1
    }

    /// The whole extent of the piece that holds `index`.
    pub fn span_at(&self, index: usize) -> Range<usize> {
        let (before, piece) = self.locate(index);
        before.width..before.width + piece.width
    }

    /// The start of the first piece at or after `from` with which the running sum satisfies
    /// `reached`. Once true, `reached` must stay true.
    pub fn seek(&self, from: usize, reached: impl Fn(Summary) -> bool) -> Option<usize> {
        seek(&self.0, 0, from, &mut Summary::default(), &reached)
    }

    /// Every piece that overlaps `range`, whole, with its start.
    pub fn overlapping(&self, range: Range<usize>) -> Vec<(usize, &Piece)> {
        let mut found = Vec::new();
        if !range.is_empty() {
            collect(&self.0, 0, &range, &mut found);
        }
        found
    }

    pub fn pieces(&self) -> Vec<(usize, &Piece)> {
        self.overlapping(0..self.end())
    }

    /// A copy of exactly `range`.
    pub fn slice(&self, range: Range<usize>) -> Vec<Piece> {
        let clip = |(start, piece): (usize, &Piece)| {
            piece.cut(range.start.saturating_sub(start)..piece.width.min(range.end - start))
        };
        self.overlapping(range.clone()).into_iter().map(clip).collect()
    }

    pub fn splice(&mut self, range: Range<usize>, pieces: Vec<Piece>) {
        let start = self.span_at(range.start).start;
        let end = if range.end == 0 { 0 } else { self.span_at(range.end - 1).end };
        let mut middle = self.slice(start..range.start);
        middle.extend(pieces);
        middle.extend(self.slice(range.end..end));
        let (rest, after) = split(self.0.take(), end);
        let (before, _) = split(rest, start);
        self.0 = join(join(before, Self::new(middle).0), after);
    }

    /// The piece that holds `index`, for a change that keeps its kind and width.
    pub fn at_mut(&mut self, index: usize) -> &mut Piece {
        let (mut base, mut tree) = (0, &mut self.0);
        loop {
            let node = Arc::make_mut(tree.as_mut().expect("an index inside the segment"));
            let span = node.span(base);
            if index < span.start {
                tree = &mut node.left;
            } else if index < span.end {
                return &mut node.piece;
            } else {
                (base, tree) = (span.end, &mut node.right);
            }
        }
    }
}

fn total(tree: &Tree) -> Summary {
    match tree {
        Some(node) => node.total,
        None => Summary::default(),
    }
}

fn join(left: Tree, right: Tree) -> Tree {
    match (left, right) {
        (None, tree) | (tree, None) => tree,
        (Some(mut left), Some(right)) if left.priority > right.priority => {
            let node = Arc::make_mut(&mut left);
            node.right = join(node.right.take(), Some(right));
            node.recount();
            Some(left)
        }
        (left, Some(mut right)) => {
            let node = Arc::make_mut(&mut right);
            node.left = join(left, node.left.take());
            node.recount();
            Some(right)
        }
    }
}

/// `index` must lie between two pieces.
fn split(tree: Tree, index: usize) -> (Tree, Tree) {
    let Some(mut root) = tree else { return (None, None) };
    let node = Arc::make_mut(&mut root);
    let span = node.span(0);
    let other;
    if index <= span.start {
        (other, node.left) = split(node.left.take(), index);
        node.recount();
        (other, Some(root))
    } else {
        (node.right, other) = split(node.right.take(), index - span.end);
        node.recount();
        (Some(root), other)
    }
}

fn seek(
    tree: &Tree,
    base: usize,
    from: usize,
    sum: &mut Summary,
    reached: &impl Fn(Summary) -> bool,
) -> Option<usize> {
    let node = tree.as_ref().filter(|node| base + node.total.width > from)?;
    if base >= from && !reached(sum.then(node.total)) {
        *sum = sum.then(node.total);
        return None;
    }
    if let Some(found) = seek(&node.left, base, from, sum, reached) {
        return Some(found);
    }
    let span = node.span(base);
    if span.start >= from {
        *sum = sum.then(node.own);
        if reached(*sum) {
            return Some(span.start);
        }
    }
    seek(&node.right, span.end, from, sum, reached)
}

fn collect<'a>(
    tree: &'a Tree,
    base: usize,
    range: &Range<usize>,
    found: &mut Vec<(usize, &'a Piece)>,
) {
    let Some(node) = tree else { return };
    let span = node.span(base);
    if range.start < span.start {
        collect(&node.left, base, range, found);
    }
    if range.start < span.end && span.start < range.end {
        found.push((span.start, &node.piece));
    }
    if span.end < range.end {
        collect(&node.right, span.end, range, found);
    }
}
