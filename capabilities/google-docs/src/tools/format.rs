//! The tools that style a range. Each is one write, with no read.

use capsmith::{Failure, Http, capability};

use super::index_range;
use crate::api::{Client, Color, Font, ParagraphFormat, Points, Request, TextFormat};
use crate::edit::wording::quote;
use crate::model::Link;
use crate::{
    CreateListInput, CreateListOutput, FormatParagraphInput, FormatParagraphOutput,
    FormatTextInput, FormatTextOutput,
};

#[capability]
fn format_text(input: FormatTextInput, http: Http) -> Result<FormatTextOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let mut format = TextFormat {
        bold: input.bold.flatten(),
        italic: input.italic.flatten(),
        underline: input.underline.flatten(),
        strikethrough: input.strikethrough.flatten(),
        font_size: input.font_size.flatten().map(Points),
        font: input.font_family.flatten().map(|family| Font { family }),
        foreground: color("foreground_color", input.foreground_color.flatten())?,
        background: color("background_color", input.background_color.flatten())?,
        link: input.link_url.map(Link::Url),
    };
    let fields = format.fields();
    if fields.is_empty() {
        let message = "Give at least one of bold, italic, underline, strikethrough, font_size, \
                       font_family, foreground_color, background_color and link_url.";
        return Err(Failure::input("no_formatting_options", message));
    }
    // Named in `fields` but left unset, a link is removed.
    format.link.take_if(|link| matches!(link, Link::Url(url) if url.is_empty()));

    let indexes = index_range(input.start_index, input.end_index)?;
    let range = client.target.place(input.segment_id.as_deref()).range(indexes);
    let request =
        Request::UpdateTextStyle { range, text_style: format.into(), fields: fields.into() };
    let revision_id = client.write(vec![request])?;
    Ok(FormatTextOutput { document_id: client.target.document_id, revision_id })
}

fn color(name: &str, hex: Option<String>) -> Result<Option<Color>, Failure> {
    let Some(hex) = hex else { return Ok(None) };
    Color::from_hex(&hex).map(Some).ok_or_else(|| {
        let message = format!("{name} must be in hex, such as #1a73e8, not {}.", quote(&hex));
        Failure::input("invalid_color", message)
    })
}

#[capability]
fn format_paragraph(
    input: FormatParagraphInput,
    http: Http,
) -> Result<FormatParagraphOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let format = ParagraphFormat {
        named_style: input.named_style.flatten().as_deref().map(constant),
        alignment: input.alignment.flatten().as_deref().map(constant),
        line_spacing: input.line_spacing.flatten(),
        ..ParagraphFormat::default()
    };
    if format.fields().is_empty() {
        let message = "Give at least one of named_style, alignment and line_spacing.";
        return Err(Failure::input("no_paragraph_style_options", message));
    }
    let indexes = index_range(input.start_index, input.end_index)?;
    let place = client.target.place(input.segment_id.as_deref());
    let revision_id = client.write(vec![place.format_paragraphs(indexes, format)])?;
    Ok(FormatParagraphOutput { document_id: client.target.document_id, revision_id })
}

#[capability]
fn create_list(input: CreateListInput, http: Http) -> Result<CreateListOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let indexes = index_range(input.start_index, input.end_index)?;
    let range = client.target.place(input.segment_id.as_deref()).range(indexes);
    let bullet_preset = constant(&input.bullet_preset).into();
    let revision_id =
        client.write(vec![Request::CreateParagraphBullets { range, bullet_preset }])?;
    Ok(CreateListOutput { document_id: client.target.document_id, revision_id })
}

/// Spells `heading 1` as Google does: `HEADING_1`.
fn constant(name: &str) -> String {
    name.trim().to_ascii_uppercase().replace(' ', "_")
}
