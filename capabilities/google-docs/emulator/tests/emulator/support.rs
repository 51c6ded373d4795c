use google_docs_emulator::{Request, Service};
use serde_json::{Value, json};

/// One document in a service of its own.
pub struct Doc {
    pub google: Service,
    pub id: String,
}

impl Doc {
    pub fn with(text: &str) -> Self {
        let google = Service::new();
        let doc = Self { id: google.create("Test"), google };
        if !text.is_empty() {
            doc.apply([insert(1, text)]);
        }
        doc
    }

    pub fn load(saved: Value) -> Self {
        let google = Service::new();
        Self { id: google.load(saved), google }
    }

    /// Returns the replies.
    #[track_caller]
    pub fn apply(&self, requests: impl IntoIterator<Item = Value>) -> Value {
        self.google.batch_update(&self.id, Value::from_iter(requests)).unwrap()["replies"].take()
    }

    /// Asserts that the request is refused, with a message that ends so, and changes nothing.
    #[track_caller]
    pub fn refuses(&self, request: Value, ending: &str) {
        let before = self.tabbed();
        let error = self.google.batch_update(&self.id, [request]).unwrap_err();
        assert!(error.message.ends_with(ending), "{error}");
        assert_eq!(self.tabbed(), before);
    }

    pub fn text(&self) -> String {
        self.google.text(&self.id)
    }

    pub fn tabbed(&self) -> Value {
        self.google.document(&self.id)
    }

    pub fn flat(&self) -> Value {
        self.google.flat_document(&self.id)
    }

    /// The body's `n`th element, counted from after the section break.
    pub fn block(&self, n: usize) -> Value {
        self.flat()["body"]["content"][n + 1].take()
    }

    pub fn paragraph_style(&self, n: usize) -> Value {
        self.block(n)["paragraph"]["paragraphStyle"].take()
    }

    /// `[[content, style], ...]` for a paragraph of the body.
    pub fn runs(&self, n: usize) -> Value {
        runs(&self.block(n))
    }

    pub fn get(&self, query: &str) -> (u16, Value) {
        self.send(Request::new("GET", format!("/v1/documents/{}?{query}", self.id))).unwrap()
    }

    pub fn post(&self, body: Value) -> Option<(u16, Value)> {
        let url = format!("/v1/documents/{}:batchUpdate", self.id);
        self.send(Request::new("POST", url).body(body.to_string()))
    }

    pub fn send(&self, request: Request) -> Option<(u16, Value)> {
        let response = self.google.handle(&request.bearer("token"))?;
        Some((response.status, serde_json::from_slice(&response.body).unwrap()))
    }
}

pub fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn runs(block: &Value) -> Value {
    let run =
        |element: &Value| json!([element["textRun"]["content"], element["textRun"]["textStyle"]]);
    each(&block["paragraph"]["elements"]).map(run).collect()
}

pub fn message(reply: &Value) -> &str {
    reply["error"]["message"].as_str().unwrap()
}

pub fn range(start: usize, end: usize) -> Value {
    json!({"startIndex": start, "endIndex": end})
}

/// A request of this kind at an index, with more fields.
pub fn at(kind: &str, index: usize, mut fields: Value) -> Value {
    fields["location"] = json!({"index": index});
    json!({kind: fields})
}

pub fn insert(index: usize, text: &str) -> Value {
    at("insertText", index, json!({"text": text}))
}

pub fn delete(start: usize, end: usize) -> Value {
    json!({"deleteContentRange": {"range": range(start, end)}})
}

pub fn table(index: usize, rows: usize, columns: usize) -> Value {
    at("insertTable", index, json!({"rows": rows, "columns": columns}))
}

pub fn cell_location(table: usize, row: usize, column: usize) -> Value {
    json!({"tableStartLocation": {"index": table}, "rowIndex": row, "columnIndex": column})
}

fn keys(style: &Value) -> String {
    Vec::from_iter(style.as_object().unwrap().keys().cloned()).join(",")
}

/// Sets each key of `style`; a null resets it.
pub fn text_style(start: usize, end: usize, style: Value) -> Value {
    json!({"updateTextStyle": {"range": range(start, end), "fields": keys(&style), "textStyle": style}})
}

pub fn paragraph_style(start: usize, end: usize, style: Value) -> Value {
    let request =
        json!({"range": range(start, end), "fields": keys(&style), "paragraphStyle": style});
    json!({"updateParagraphStyle": request})
}

pub fn heading(index: usize) -> Value {
    paragraph_style(index, index + 1, json!({"namedStyleType": "HEADING_1"}))
}

pub fn bullets(start: usize, end: usize, preset: &str) -> Value {
    json!({"createParagraphBullets": {"range": range(start, end), "bulletPreset": preset}})
}

pub fn replace_all(text: &str, replacement: &str, match_case: bool) -> Value {
    let criteria = json!({"text": text, "matchCase": match_case});
    json!({"replaceAllText": {"containsText": criteria, "replaceText": replacement}})
}

pub fn name_range(name: &str, start: usize, end: usize) -> Value {
    json!({"createNamedRange": {"name": name, "range": range(start, end)}})
}
