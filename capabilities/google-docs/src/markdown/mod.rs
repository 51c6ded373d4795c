//! Documents as Markdown, and back.
//!
//! Both sides are reduced to the same [`block`]s: Markdown by [`parse`], a document by [`view`].
//! Reading [`render`]s a view's blocks. Writing compares them with the parsed ones, and [`plan`]s
//! requests for only what differs.

mod align;
mod block;
mod look;
mod notice;
mod page;
mod parse;
mod plan;
mod read;
mod render;
mod text;
mod view;
mod write;
