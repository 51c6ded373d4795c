//! Calls the Docs tools from Rust with their generated types, blocking and async.
//!
//! It runs against the emulator. For Google itself, drop `isolated`, `route` and `secret`: the
//! host then uses the sign-in that `google-docs login` stored.

use capsmith::Failure;
use capsmith_native::Host;
use google_docs::{
    ApplyTextEdits, ApplyTextEditsInput, CreateDocument, CreateDocumentInput, InsertText,
    InsertTextInput, ReadContent, ReadContentInput, TextEdit,
};
use google_docs_emulator::Emulator;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let google = Emulator::start();
    let host = Host::builder(google_docs::package())
        .isolated()
        .route(google.route())
        .secret("google_runtime_token", "made-up-token")
        .approver(|_tool, _params| true)
        .build();

    let document_id = write(&host)?;
    let text = tokio::runtime::Runtime::new()?.block_on(edit_and_read(&host, document_id))?;
    assert_eq!(text, "🚀 We ship on Monday.\n");
    print!("{text}");
    Ok(())
}

fn write(host: &Host) -> Result<String, Failure> {
    let made = host.call::<CreateDocument>(CreateDocumentInput { title: "Launch".into() })?;
    let written = host.call::<InsertText>(InsertTextInput {
        document_id: made.document_id,
        text: "🚀 We ship on Friday.".into(),
        index: -1,
        segment_id: None,
        tab_id: None,
        required_revision_id: Some(made.revision_id),
    })?;
    Ok(written.document_id)
}

async fn edit_and_read(host: &Host, document_id: String) -> Result<String, Failure> {
    let edit = TextEdit {
        find: "Friday".into(),
        replace: "Monday".into(),
        replace_all: false,
        match_case: true,
    };
    let edits = ApplyTextEditsInput {
        document_id: document_id.clone(),
        edits: vec![edit],
        tab_id: None,
        allow_loss: false,
        required_revision_id: None,
    };
    host.call_async::<ApplyTextEdits>(edits).await?;
    let read =
        host.call_async::<ReadContent>(ReadContentInput { document_id, tab_id: None }).await?;
    Ok(read.content)
}
