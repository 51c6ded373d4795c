//! From the blocks that a target has and those that it should have, to one batch of requests.

mod batch;
mod body;
mod fresh;
mod lists;
mod loss;
mod matching;
mod report;
mod table;
mod typing;
mod words;

use std::borrow::Cow;

use capsmith::Failure;

use super::align::Key;
use super::block::{Block, Content};
use super::page::Base;
use super::parse::Parsed;
use super::text::{Style, Text};
use super::view::{Reading, Unit, View};
use crate::api::Request;
use batch::Batch;
use body::Body;
use matching::{Match, key};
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
        words::edit(
            &mut batch,
            &segment.blocks,
            0..segment.blocks.len(),
            Reading::Lines,
            &definition.text,
        )?;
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
    let places: Vec<_> =
        view.target.clone().filter(|&unit| view.units[unit].shape.is_some()).collect();
    let old: Vec<_> = view.shown().collect();
    let mut body = Body::new(view, view.target.clone());
    let (mut done, mut gap_start) = ((0, 0), view.target.start);
    for found in matching::matches(view, &old, old_keys, new).into_iter().map(Some).chain([None]) {
        let next = found.as_ref().map(|found| (found.olds.start, found.news.start));
        let (o, n) = next.unwrap_or((old.len(), new.len()));
        old[done.0..o].iter().for_each(|unit| report.remove(&view.block(unit)));
        new[done.1..n].iter().for_each(|block| report.add(block));
        let gap_end = places.get(o).copied().unwrap_or(view.target.end);
        body.replace(gap_start..gap_end, &new[done.1..n], new.get(n).copied());

        let Some(Match { olds, news, is_equal }) = found else { break };
        (done, gap_start) = ((olds.end, news.end), gap_end + olds.len());
        if is_equal {
            body.keep(old[o], new[n].number);
            continue;
        }
        let before = body.batch.size();
        let blocks = &view.tab.body.blocks[old[o].first..old[olds.end - 1].end()];
        body.change(&Unit { blocks, ..*old[o] }, &joined(&new[news.clone()]))?;
        if body.batch.size() > before || old[o].shape != Some(new[n].shape) {
            new[news].iter().for_each(|block| report.change(block));
        }
    }
    Ok(body.finish())
}

/// One block, or several paragraphs as one text with a newline between them.
fn joined<'b>(blocks: &[&'b Block]) -> Cow<'b, Block> {
    let mut joined = Cow::Borrowed(blocks[0]);
    for block in &blocks[1..] {
        let joined = joined.to_mut();
        joined.notices.extend(block.notices);
        if let Content::Text(text) = &mut joined.content {
            text.push("\n", &Style::default());
            block.texts().flat_map(Text::runs).for_each(|(run, style)| text.push(run, style));
        }
    }
    joined
}
