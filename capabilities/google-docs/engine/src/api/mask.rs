//! The `fields` mask of each kind of read: most of an unmasked reply is styles that no tool reads.

/// How much a read asks for. Each includes the one before, except that only `Outline` has named
/// ranges.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Tabs, segments and their lengths.
    Outline,
    /// Text, chips, objects and suggested text, without indexes.
    Text,
    /// Indexes, links, named styles, bullets and merged cells.
    Indexed,
    /// Text styles, heading ids, indents, borders, shading and lists' glyphs.
    Styled,
}

const NOT_TEXT: &str = "person,dateElement,richLink,dropdown,inlineObjectElement,\
    footnoteReference,horizontalRule,pageBreak,columnBreak,equation,autoText";
const SUGGESTED: &str = "suggestedInsertionIds,suggestedDeletionIds";

impl Detail {
    /// Masks do not recurse. Past the levels spelled out, a table or a tab is asked for whole.
    pub(super) fn mask(self) -> String {
        let (content, resources) = match self {
            Self::Outline => ("endIndex".to_owned(), "namedRanges"),
            Self::Styled => (self.content(), "inlineObjects,positionedObjects,lists"),
            _ => (self.content(), "inlineObjects,positionedObjects"),
        };
        let tab = format!(
            "tabProperties(tabId,title),\
             documentTab(body(content({content})),headers,footers,footnotes,{resources})"
        );
        format!("title,revisionId,tabs({tab},childTabs({tab},childTabs({tab},childTabs)))")
    }

    fn content(self) -> String {
        let (indexes, spans) = match self {
            Self::Text => ("", ""),
            _ => ("startIndex,endIndex,", "tableCellStyle(rowSpan,columnSpan),"),
        };
        let (run, paragraph) = match self {
            Self::Outline | Self::Text => ("", ""),
            Self::Indexed => (
                ",suggestedTextStyleChanges,textStyle(link)",
                ",bullet(listId,nestingLevel),paragraphStyle(namedStyleType)",
            ),
            Self::Styled => (
                ",suggestedTextStyleChanges,\
                 textStyle(link,bold,italic,underline,strikethrough,weightedFontFamily(fontFamily))",
                ",bullet(listId,nestingLevel),paragraphStyle(namedStyleType,headingId,alignment,\
                 indentStart,spaceBelow,borderLeft(width),borderBottom(width),shading),\
                 suggestedParagraphStyleChanges,suggestedBulletChanges",
            ),
        };
        let block = format!(
            "{indexes}paragraph(elements({indexes}textRun(content,{SUGGESTED}{run}),{NOT_TEXT}),\
             positionedObjectIds{paragraph})"
        );
        format!(
            "{block},tableOfContents,\
             table({SUGGESTED},tableRows(tableCells({indexes}{spans}content({block},table))))"
        )
    }
}
