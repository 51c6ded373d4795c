//! Which old things are which new things: the equal ones first, then the similar ones.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::text::{Text, joins_words};
use crate::digest::Digest;

/// The place of one thing in the old sequence and in the new.
pub type Pair = (usize, usize);

/// What two things share exactly when they are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    hash: u64,
    /// It cannot be written again, so it is matched before anything that can.
    precious: bool,
}

impl Key {
    pub fn new(value: impl Hash, precious: bool) -> Self {
        let mut hasher = KeyHasher::default();
        value.hash(&mut hasher);
        Self { hash: hasher.finish(), precious }
    }
}

/// SipHash, the default, would take an eighth of a guest's fuel.
#[derive(Default)]
struct KeyHasher(Digest);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.add(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.0
    }
}

/// The equal things that stay in order.
pub fn equal(old: &[Key], new: &[Key]) -> Vec<Pair> {
    let precious = |keys: &[Key]| -> (Vec<usize>, Vec<Key>) {
        keys.iter().copied().enumerate().filter(|(_, key)| key.precious).unzip()
    };
    let ((old_places, old_keys), (new_places, new_keys)) = (precious(old), precious(new));
    let anchors = common(&old_keys, &new_keys).into_iter();
    let anchors: Vec<_> = anchors.map(|(o, n)| (old_places[o], new_places[n])).collect();
    refine(&anchors, (old.len(), new.len()), &mut |olds, news| common(&old[olds], &new[news]))
}

fn common(old: &[Key], new: &[Key]) -> Vec<Pair> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|key| key.hash));
    input.update_after(new.iter().map(|key| key.hash));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let olds = (0..old.len()).filter(|&place| !diff.is_removed(place as u32));
    olds.zip((0..new.len()).filter(|&place| !diff.is_added(place as u32))).collect()
}

/// The stretch of both sequences before each pair and, with no pair, after the last.
pub fn gaps(
    pairs: &[Pair],
    lengths: Pair,
) -> impl Iterator<Item = (Range<usize>, Range<usize>, Option<Pair>)> {
    pairs.iter().copied().map(Some).chain([None]).scan((0, 0), move |start, pair| {
        let end = pair.unwrap_or(lengths);
        let gap = (start.0..end.0, start.1..end.1, pair);
        *start = (end.0 + 1, end.1 + 1);
        Some(gap)
    })
}

/// `pairs`, and those that `find` finds in each gap, counted from the gap's start.
pub fn refine(
    pairs: &[Pair],
    lengths: Pair,
    find: &mut dyn FnMut(Range<usize>, Range<usize>) -> Vec<Pair>,
) -> Vec<Pair> {
    let mut refined = Vec::new();
    for (olds, news, pair) in gaps(pairs, lengths) {
        if !olds.is_empty() && !news.is_empty() {
            let start = (olds.start, news.start);
            refined.extend(find(olds, news).into_iter().map(|(o, n)| (start.0 + o, start.1 + n)));
        }
        refined.extend(pair);
    }
    refined
}

/// The set of a text's words and objects, in a fixed size.
#[derive(Clone, Copy, Default)]
pub struct Sketch([u64; 8]);

impl Sketch {
    /// More words than this would set nearly every bit.
    const WORDS: usize = 400;

    pub fn of(texts: &mut dyn Iterator<Item = &Text>) -> Self {
        let (mut sketch, mut room) = (Self::default(), Self::WORDS);
        for text in texts {
            for word in words(text.as_str()).take(room) {
                sketch.add(word);
                room -= 1;
            }
            for object in text.runs().filter_map(|(_, style)| style.object.as_ref()) {
                // An object counts as many words, to keep it with its paragraph.
                (0..16u8).for_each(|salt| sketch.add((salt, object)));
            }
        }
        sketch
    }

    fn add(&mut self, value: impl Hash) {
        let hash = Key::new(value, false).hash;
        let bit = (hash ^ hash >> 32) as usize % 512;
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// Takes in `more`, if that makes it clearly more like `other`.
    pub fn absorbs(&mut self, more: &Self, other: &Self) -> bool {
        let both = Self(std::array::from_fn(|at| self.0[at] | more.0[at]));
        let is_closer = both.likeness(other) > self.likeness(other) + 2;
        if is_closer {
            *self = both;
        }
        is_closer
    }

    /// The share of their words that both have, in percent.
    pub fn likeness(&self, other: &Self) -> u32 {
        let (both, either) = self.0.iter().zip(other.0).fold((0, 0), |(both, either), (a, b)| {
            (both + (a & b).count_ones(), either + (a | b).count_ones())
        });
        (100 * both).checked_div(either).unwrap_or(100)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_inclusive(|c| !joins_words(c));
    let words = pieces.map(|piece| piece.trim_end_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty())
}

/// The pairs, in order, whose `likeness` is greatest overall. `None` forbids a pair.
///
/// Long sequences are taken a window at a time, so that the work stays linear.
pub fn similar(lengths: Pair, likeness: &dyn Fn(usize, usize) -> Option<u32>) -> Vec<Pair> {
    const CELLS: usize = 128 * 128;
    let mut pairs = Vec::new();
    let mut start = (0, 0);
    while start.0 < lengths.0 && start.1 < lengths.1 {
        let left = (lengths.0 - start.0, lengths.1 - start.1);
        let side = CELLS / left.0.min(left.1).min(CELLS.isqrt());
        let window = (left.0.min(side), left.1.min(side));
        let found = best(window, |o, n| likeness(start.0 + o, start.1 + n));
        // Pairs near a cut edge were chosen without seeing what follows it.
        let trusted = |size: usize, left: usize| if size == left { size } else { size / 2 };
        let trusted = (trusted(window.0, left.0), trusted(window.1, left.1));
        let found = found.into_iter().take_while(|&(o, n)| o < trusted.0 && n < trusted.1);
        let before = pairs.len();
        pairs.extend(found.map(|(o, n)| (start.0 + o, start.1 + n)));
        start = match pairs[before..].last() {
            _ if window == left => lengths,
            Some(&(o, n)) if o + n + 2 >= start.0 + start.1 + side / 4 => (o + 1, n + 1),
            last => {
                let (o, n) = last.map_or(start, |&(o, n)| (o + 1, n + 1));
                if left.0 > left.1 { (o + side / 4, n) } else { (o, n + side / 4) }
            }
        };
    }
    pairs
}

fn best((olds, news): Pair, likeness: impl Fn(usize, usize) -> Option<u32>) -> Vec<Pair> {
    // Cubed, so that one close pair outweighs several loose ones.
    let score = |o, n| likeness(o, n).map(|percent| percent.pow(3) + 1);
    let at = |o: usize, n: usize| o * (news + 1) + n;
    let mut total = vec![0; (olds + 1) * (news + 1)];
    for o in (0..olds).rev() {
        for n in (0..news).rev() {
            let paired = score(o, n).map_or(0, |score| score + total[at(o + 1, n + 1)]);
            total[at(o, n)] = paired.max(total[at(o + 1, n)]).max(total[at(o, n + 1)]);
        }
    }
    let mut pairs = Vec::new();
    let (mut o, mut n) = (0, 0);
    while o < olds && n < news {
        if score(o, n).is_some_and(|score| score + total[at(o + 1, n + 1)] == total[at(o, n)]) {
            pairs.push((o, n));
            (o, n) = (o + 1, n + 1);
        } else if total[at(o + 1, n)] == total[at(o, n)] {
            o += 1;
        } else {
            n += 1;
        }
    }
    pairs
}
