//! Made-up documents of any size, for tests and benchmarks.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::model::{Document, Shape, View, defaults};

const WORDS: &str = "a an and at by for from in of on the to we will with after before agreed draft \
    harbour ledger launch margin notes orchard owner pilot quarterly risk roadmap signal supplier \
    survey timeline travel vendor warehouse estimate migration maintenance conversation";

/// Accents both composed and combining, and clusters of one to eight UTF-16 units.
const HARD_WORDS: [&str; 8] = ["résumé", "cafe\u{301}", "Straße", "東京", "🚀", "👍🏽", "🇳🇿", "👩‍👩‍👧"];

/// A recipe for a document. The same recipe always gives the same document.
///
/// A paragraph has about 300 characters in three runs, so 3,400 of them reach Google's limit.
/// Paragraph `n`, counted from 0, opens with `[Pn]`, which occurs nowhere else.
///
/// ```
/// # use google_docs_emulator::{Service, Synthetic};
/// let google = Service::new();
/// let id = google.load(Synthetic::prose(100).seed(7).generate());
/// assert_eq!(google.text(&id).matches("[P42]").count(), 1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Synthetic {
    paragraphs: usize,
    seed: u64,
    rich: bool,
}

impl Synthetic {
    /// ASCII paragraphs with bold, italic, fonts and links.
    pub fn prose(paragraphs: usize) -> Self {
        Self { paragraphs, seed: 0, rich: false }
    }

    /// Prose, with headings, lists, tables, person chips, emoji and accents too.
    pub fn rich(paragraphs: usize) -> Self {
        Self { rich: true, ..Self::prose(paragraphs) }
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// A `documents.get` reply in the tabbed shape.
    pub fn generate(self) -> Value {
        let words = WORDS.split(' ').collect();
        let mut author = Author { rng: Rng::with_seed(self.seed), words, rich: self.rich };
        let mut content =
            vec![json!({"sectionBreak": *defaults::section_break("CONTINUOUS").fields})];
        for n in 0..self.paragraphs.max(1) {
            if self.rich && n % 20 == 10 {
                content.push(author.table());
            }
            content.push(author.block(n));
        }
        let mut saved = Value::from(defaults::tab(String::new(), "").parts);
        saved["title"] = format!("Synthetic document of {} paragraphs", self.paragraphs).into();
        saved["body"]["content"] = content.into();
        if self.rich {
            let level = |n| json!({"glyphSymbol": "●", "glyphFormat": format!("%{n}")});
            let levels: Value = (0..9).map(level).collect();
            saved["lists"] = json!({"kix.list": {"listProperties": {"nestingLevels": levels}}});
        }
        // Loading works out the indexes.
        Document::load(format!("synthetic-{}-{}", self.paragraphs, self.seed), saved)
            .and_then(|document| document.render(Shape::Tabs, View::Inline))
            .expect("a well-formed document")
    }
}

struct Author {
    rng: Rng,
    words: Vec<&'static str>,
    rich: bool,
}

impl Author {
    fn words(&mut self, count: usize) -> String {
        Vec::from_iter((0..count).map(|_| self.word())).join(" ")
    }

    fn word(&mut self) -> &'static str {
        if self.rich && self.rng.u8(..25) == 0 {
            return HARD_WORDS[self.pick(HARD_WORDS.len())];
        }
        let choice = self.pick(self.words.len());
        self.words[choice]
    }

    /// Draws 32 bits, so that every platform gets the same document.
    fn pick(&mut self, choices: usize) -> usize {
        self.rng.u32(..choices as u32) as usize
    }

    fn emphasis(&mut self) -> Value {
        match self.pick(8) {
            0..3 => json!({"bold": true}),
            3..5 => json!({"italic": true}),
            5..7 => json!({"weightedFontFamily": {"fontFamily": "Georgia", "weight": 400}}),
            _ => {
                let mut style = Value::from(defaults::link_look());
                style["link"] = json!({"url": "https://example.com/plan"});
                style
            }
        }
    }

    fn block(&mut self, n: usize) -> Value {
        let place = if self.rich { n % 20 } else { 1 };
        if place == 0 {
            let mut heading = paragraph(vec![plain(format!("[P{n}] {}\n", self.words(4)))]);
            let style = &mut heading["paragraph"]["paragraphStyle"];
            style["namedStyleType"] = format!("HEADING_{}", 1 + self.pick(3)).into();
            style["headingId"] = format!("h.p{n}").into();
            return heading;
        }
        let lead = 5 + self.pick(34);
        let mut elements = vec![
            plain(format!("[P{n}] {} ", self.words(lead))),
            run(self.words(3), self.emphasis()),
            plain(format!(" {}.\n", self.words(44 - lead))),
        ];
        if place == 3 {
            let person = json!({"name": "Sample Person", "email": "person@example.com"});
            let chip = json!({"personId": format!("kix.p{n}"), "personProperties": person, "textStyle": {}});
            elements.insert(1, json!({"person": chip}));
        }
        let mut block = paragraph(elements);
        match place {
            5 | 7 => block["paragraph"]["bullet"] = json!({"listId": "kix.list"}),
            6 => block["paragraph"]["bullet"] = json!({"listId": "kix.list", "nestingLevel": 1}),
            _ => {}
        }
        block
    }

    fn table(&mut self) -> Value {
        let (rows, columns) = (2 + self.pick(3), 2 + self.pick(3));
        let mut cell = |_| {
            let content = paragraph(vec![plain(self.words(2) + "\n")]);
            json!({"content": [content], "tableCellStyle": defaults::cell_style()})
        };
        let row = |_| json!({"tableCells": Value::from_iter((0..columns).map(&mut cell))});
        json!({"table": {"tableRows": Value::from_iter((0..rows).map(row))}})
    }
}

fn run(content: String, style: Value) -> Value {
    json!({"textRun": {"content": content, "textStyle": style}})
}

fn plain(content: String) -> Value {
    run(content, json!({}))
}

fn paragraph(elements: Vec<Value>) -> Value {
    let mut block = json!({"paragraph": *defaults::paragraph(json!({}))});
    block["paragraph"]["elements"] = elements.into();
    block
}
