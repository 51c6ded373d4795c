//! From the blocks that a target has and those that it should have, to one batch of requests.

mod batch;
mod body;
mod fresh;
mod lists;
mod loss;
mod report;
mod table;
mod typing;
mod words;

use capsmith::Failure;

use super::align::{self, Key, Pair, Sketch};
use super::block::{Block, Content, Role};
use super::page::Base;
use super::parse::Parsed;
use super::text::Text;
use super::view::{Unit, View};
use crate::api::Request;
use crate::model::BlockKind;
use batch::Batch;
use body::Body;
use report::Report;

/// Adds `new` at the end of the target.
pub fn append(view: &View, new: &Parsed) -> (Vec<Request>, Report) {
    let mut report = Report::default();
    let mut body = Body::new(view, 0..0);
    let last = view.target.clone().rfind(|&unit| view.units[unit].shape.is_some());
    if let Some(last) = last {
        body.keep(&view.units[last], view.units[last].number);
    }
    new.blocks.iter().for_each(|block| report.add(block));
    let gap = last.map_or(view.target.start, |last| last + 1)..view.target.end;
    body.replace(gap, &new.blocks.iter().collect::<Vec<_>>(), None);
    (body.finish().into_requests(&mut report), report)
}

/// The key of each of the target's blocks, provided that `base` is the digest of how it reads.
pub fn keys_if_unchanged(view: &View, base: &str) -> Result<Vec<Key>, Failure> {
    let (mut keys, mut now) = (Vec::with_capacity(view.target.len()), Base::default());
    view.markdown(|block| keys.push(key(block))).for_each(|piece| now.add(&piece));
    if now.digest() == base.trim() {
        return Ok(keys);
    }
    Err(Failure::operation(
        "stale_base",
        "base does not match the whole target as it is now, so nothing was written. Either it was \
         edited since, or base is not from the last page of a read with the same tab_id and \
         heading. Read it again, and redo the change on what you get.",
    ))
}

/// Makes the target, whose blocks have `keys`, read as `new`.
pub fn replace(view: &View, keys: &[Key], new: &Parsed) -> Result<(Vec<Request>, Report), Failure> {
    // For each of the target's footnotes, the definition that goes on being its text.
    let mut definitions = vec![None; view.footnote_count()];
    for definition in new.footnotes.iter().rev() {
        if let Some(place) = view.footnote_place(&definition.label) {
            definitions[place] = Some(definition);
        }
    }
    let (mut requests, mut report) = loop {
        let mut is_body = vec![true; new.blocks.len()];
        definitions.iter().flatten().for_each(|definition| is_body[definition.block] = false);
        let blocks = new.blocks.iter().zip(is_body).filter_map(|(block, is)| is.then_some(block));
        let mut report = Report::default();
        let batch = replace_body(view, keys, &blocks.collect::<Vec<_>>(), &mut report)?;
        // A definition whose footnote goes is kept as text, which makes for another plan.
        let gone = batch.lost.iter().filter(|lost| lost.what == loss::FOOTNOTE);
        let freed = gone.filter_map(|lost| definitions.get_mut(view.place_of(lost.name))?.take());
        if freed.count() == 0 {
            break (batch.into_requests(&mut report), report);
        }
    };
    for (place, definition) in definitions.iter().enumerate() {
        let Some((definition, segment)) = definition.zip(view.footnote(place)) else { continue };
        let mut batch = Batch::new(view, segment);
        words::edit(&mut batch, &segment.blocks, 0..segment.blocks.len(), false, &definition.text)?;
        if batch.size() > 0 {
            report.change(&new.blocks[definition.block]);
            requests.extend(batch.into_requests(&mut report));
        }
    }
    Ok((requests, report))
}

fn replace_body<'v, 'd>(
    view: &'v View<'d>,
    old_keys: &[Key],
    new: &[&Block],
    report: &mut Report,
) -> Result<Batch<'v, 'd>, Failure> {
    let places: Vec<_> = view.target.clone().filter(|&at| view.units[at].shape.is_some()).collect();
    let old: Vec<_> = view.shown().collect();
    let new_keys: Vec<_> = new.iter().map(|block| key(block)).collect();
    let lengths = (old.len(), new.len());
    let pairs = align::refine(&align::equal(old_keys, &new_keys), lengths, &mut |olds, news| {
        alike(view, &old[olds], &new[news])
    });

    let mut body = Body::new(view, view.target.clone());
    let mut gap_start = view.target.start;
    for (olds, news, pair) in align::gaps(&pairs, lengths) {
        old[olds].iter().for_each(|unit| report.remove(&view.block(unit)));
        new[news.clone()].iter().for_each(|block| report.add(block));
        let gap_end = pair.map_or(view.target.end, |(o, _)| places[o]);
        body.replace(gap_start..gap_end, &new[news], pair.map(|(_, n)| new[n]));
        gap_start = gap_end + 1;
        match pair {
            Some((o, n)) if old_keys[o] == new_keys[n] => body.keep(old[o], new[n].number),
            Some((o, n)) => {
                let before = body.batch.size();
                body.change(old[o], new[n])?;
                if body.batch.size() > before || old[o].shape != Some(new[n].shape) {
                    report.change(new[n]);
                }
            }
            None => {}
        }
    }
    Ok(body.finish())
}

fn key(block: &Block) -> Key {
    Key::new((block.shape, &block.content), block.texts().any(Text::is_precious))
}

/// The old blocks that are better changed into new ones than removed.
fn alike(view: &View, old: &[&Unit], new: &[&Block]) -> Vec<Pair> {
    /// Blocks of different shapes are one block if they share this much of their words, in percent.
    const RESHAPED: u32 = 40;
    let sketch = |block: &Block| Sketch::of(block.texts().take(64));
    let old_sketches: Vec<_> = old.iter().map(|unit| sketch(&view.block(unit))).collect();
    let new_sketches: Vec<_> = new.iter().map(|block| sketch(block)).collect();
    let is_prose = |role| matches!(role, Role::Paragraph | Role::Heading(_) | Role::Item(_));
    let mut pairs = align::similar((old.len(), new.len()), &|o, n| {
        let (have, want) = (old[o].shape?, new[n].shape);
        let is_editable = have.role == Role::Table || old[o].paragraph().is_some();
        let likeness = is_editable.then(|| old_sketches[o].likeness(&new_sketches[n]))?;
        let can_reshape = is_prose(have.role) && is_prose(want.role)
            || have.role == Role::Code && want.role == Role::Code && old[o].blocks.len() == 1;
        (have == want && have.role != Role::Rule || can_reshape && likeness >= RESHAPED)
            .then_some(likeness)
    });
    pairs.retain(|&(o, n)| match (&old[o].blocks[0].kind, &new[n].content) {
        (BlockKind::Table(old), Content::Table(new)) => table::can_edit(old, &view.table(old), new),
        _ => true,
    });
    pairs
}
