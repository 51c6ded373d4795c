//! A short piece of real work on the emulator, with no Google account: `cargo xtask demo`.

use std::error::Error;

use capsmith::Failure;
use capsmith_native::Host;
use google_docs_emulator::{Emulator, Fault};
use serde_json::{Value, json};

struct Demo {
    google: Emulator,
    host: Host,
    document_id: String,
}

impl Demo {
    fn start() -> Self {
        let google = Emulator::start();
        let host = Host::builder(google_docs::package())
            .isolated()
            .route(google.route())
            .secret("google_runtime_token", "made-up-token")
            .approver(|_tool, _params| true)
            .build();
        Self { document_id: google.create("Launch plan"), google, host }
    }

    /// Calls a tool on the document, and prints the call and what it cost.
    fn call(&self, tool: &str, mut params: Value) -> Result<Value, Failure> {
        println!("  {tool} {params}");
        params["document_id"] = self.document_id.as_str().into();
        self.google.clear_requests();
        let result = self.host.call_json(tool, &params.to_string());
        let totals = self.google.totals();
        println!("    reads: {}, writes applied: {}", totals.reads, totals.writes_applied);
        Ok(result?.parse().expect("a result is JSON"))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let demo = Demo::start();
    println!("A Docs emulator is serving a blank document at {}.", demo.google.url());

    println!("\nWrite some text, and a filled table in one write:");
    demo.call(
        "insert_text",
        json!({"text": "🚀 We ship on Friday.\nSupport starts on Friday too."}),
    )?;
    let rows = json!([["Task", "Status"], ["Release notes", "TBD"]]);
    demo.call(
        "create_table_with_data",
        json!({"index": -1, "table_data": rows, "bold_header": true}),
    )?;

    println!("\nAn edit that could mean two places is refused, and says where they are:");
    let vague =
        demo.call("apply_text_edits", json!({"edits": [{"find": "Friday", "replace": "Monday"}]}));
    println!("    {}", vague.err().ok_or("the ambiguous edit went through")?);

    println!("\nA colleague types between our read and our write. Both edits survive:");
    let requests =
        json!([{"insertText": {"location": {"index": 1}, "text": "Reviewed by legal.\n"}}]);
    demo.google.inject(Fault::ConcurrentEdit { requests });
    let edits = json!([{"find": "ship on Friday", "replace": "ship on Monday"}, {"find": "TBD", "replace": "Done"}]);
    println!(
        "    verified: {}",
        demo.call("apply_text_edits", json!({"edits": edits}))?["verified"]
    );

    println!("\nThe document now:");
    let read = demo.call("read_content", json!({}))?;
    println!();
    for line in read["content"].as_str().unwrap_or_default().trim_end().lines() {
        println!("    | {line}");
    }
    Ok(())
}
