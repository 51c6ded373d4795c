//! Any Markdown can be appended, and replaced by any other as if that were written afresh. What is
//! read then needs no write.

use google_docs_emulator::Service;
use serde_json::{Value, json};

use crate::docs::Document;

/// The input is two texts: the first is appended, and the second replaces it.
pub fn check(input: &[u8]) {
    let [first, second] = crate::texts(input);
    let google = Service::new();
    let blank = || Document::emulated(&google, &google.create("Test"));

    let document = blank();
    write(&document, json!({"markdown": first}));
    let (_, base) = read_and_write_back(&document, &google);
    let result = write(&document, replacing(&second, &base));
    let (replaced, _) = read_and_write_back(&document, &google);

    if !result["warnings"].to_string().contains("numbered otherwise") {
        let fresh = blank();
        write(&fresh, json!({"markdown": second}));
        assert_eq!(replaced, fresh.markdown(500_000).unwrap().0, "replaced, and written afresh");
    }
}

fn write(document: &Document, params: Value) -> Value {
    document.call("write_markdown", params).unwrap()
}

fn replacing(markdown: &str, base: &Value) -> Value {
    json!({"markdown": markdown, "mode": "replace", "base": base, "allow_loss": true})
}

fn read_and_write_back(document: &Document, google: &Service) -> (String, Value) {
    let (read, base) = document.markdown(500_000).unwrap();
    google.clear_requests();
    write(document, replacing(&read, &base));
    assert_eq!(google.totals().writes, 0, "writing back what was read: {read:?}");
    (read, base)
}
