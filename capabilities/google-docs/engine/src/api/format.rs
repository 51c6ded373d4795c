//! The styles that a request can set.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::model::Link;

/// Declares a style whose fields are all optional, with the name that Google gives each.
macro_rules! format_of {
    ($name:ident { $($field:ident: $type:ty = $key:literal,)* }) => {
        #[derive(Debug, Default, Clone, serde::Serialize)]
        pub struct $name {
            $(
                #[serde(rename = $key, skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
        }

        impl $name {
            /// The mask that names each field that is set.
            pub fn fields(&self) -> String {
                let fields = [$(self.$field.as_ref().map(|_| $key),)*];
                fields.into_iter().flatten().collect::<Vec<_>>().join(",")
            }
        }
    };
}

format_of!(TextFormat {
    bold: bool = "bold",
    italic: bool = "italic",
    underline: bool = "underline",
    strikethrough: bool = "strikethrough",
    font_size: Points = "fontSize",
    font: Font = "weightedFontFamily",
    foreground: Color = "foregroundColor",
    background: Color = "backgroundColor",
    link: Link = "link",
});

impl TextFormat {
    pub const ALL_FIELDS: &str = "bold,italic,underline,strikethrough,smallCaps,baselineOffset,\
        fontSize,weightedFontFamily,foregroundColor,backgroundColor,link";
}

format_of!(ParagraphFormat {
    named_style: String = "namedStyleType",
    alignment: String = "alignment",
    line_spacing: f64 = "lineSpacing",
    indent_start: Points = "indentStart",
    indent_first_line: Points = "indentFirstLine",
    space_above: Points = "spaceAbove",
    space_below: Points = "spaceBelow",
    border_left: Border = "borderLeft",
    border_bottom: Border = "borderBottom",
    shading: Shading = "shading",
});

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Border {
    color: Color,
    width: Points,
    padding: Points,
    dash_style: &'static str,
}

impl Border {
    pub fn solid(color: Color, width: f64, padding: f64) -> Self {
        Self { color, width: Points(width), padding: Points(padding), dash_style: "SOLID" }
    }
}

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shading {
    pub background_color: Color,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct Font {
    #[serde(rename = "fontFamily")]
    pub family: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Points(pub f64);

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("magnitude", &self.0)?;
        map.serialize_entry("unit", "PT")?;
        map.end()
    }
}

#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Color {
    color: Opaque,
}

#[derive(Debug, Clone, Copy, serde::Serialize)]
#[serde(rename_all = "camelCase")]
enum Opaque {
    RgbColor { red: f64, green: f64, blue: f64 },
}

impl Color {
    /// From 0 for black to 1 for white.
    pub fn grey(level: f64) -> Self {
        Self { color: Opaque::RgbColor { red: level, green: level, blue: level } }
    }

    /// Reads `RRGGBB` or `RGB`, with a `#` or without.
    pub fn from_hex(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|c| c.to_digit(16));
        let channels = match digits.collect::<Option<Vec<_>>>()?[..] {
            [r, g, b] => [r * 17, g * 17, b * 17],
            [r, r2, g, g2, b, b2] => [r * 16 + r2, g * 16 + g2, b * 16 + b2],
            _ => return None,
        };
        let [red, green, blue] = channels.map(|channel| f64::from(channel) / 255.0);
        Some(Self { color: Opaque::RgbColor { red, green, blue } })
    }
}
