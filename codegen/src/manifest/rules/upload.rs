//! Rules for the names that a package takes when it is uploaded to IronClaw.

use crate::Problems;
use crate::manifest::Manifest;

const RESERVED_PREFIXES: &[&str] = &["ironclaw.", "mcp-"];
const RESERVED_IDS: &[&str] = &[
    "github",
    "gmail",
    "google-calendar",
    "google-docs",
    "google-drive",
    "google-sheets",
    "google-slides",
    "nearai",
    "notion",
    "slack",
    "telegram",
    "web-access",
    "web-app",
];
/// IronClaw hands this vendor's accounts only to its own packages.
const RESERVED_VENDOR: &str = "google";

/// Whether IronClaw refuses an upload with this id.
pub fn is_reserved_id(id: &str) -> bool {
    RESERVED_IDS.contains(&id) || RESERVED_PREFIXES.iter().any(|prefix| id.starts_with(prefix))
}

pub(super) fn check(manifest: &Manifest, problems: &mut Problems) {
    let upload = manifest.settings().get("upload");
    let (id, vendor) = (upload.get("id"), upload.get("vendor"));
    let reserved = |id| format!("IronClaw refuses an upload with the id `{id}`");
    if is_reserved_id(id.text()) {
        problems.error(id.place(), reserved(id.text()), "choose another");
    } else if !id.exists() && is_reserved_id(manifest.id()) {
        let help = "name another for uploads: `id` under `[metadata.capsmith.upload]`";
        problems.warn(manifest.root().get("id").place(), reserved(manifest.id()), help);
    }

    let auth = manifest.root().get("auth");
    if vendor.exists() && auth.entries().len() != 1 {
        let help = "it stands in for the manifest's only `auth` table; remove it";
        problems.error(vendor.place(), "an upload's `vendor` needs one vendor to replace", help);
    }
    let uploaded = if vendor.exists() { vendor } else { auth.get(RESERVED_VENDOR) };
    if uploaded.text() == RESERVED_VENDOR || uploaded.key() == RESERVED_VENDOR && uploaded.exists()
    {
        let message = format!("IronClaw never gives an upload a `{RESERVED_VENDOR}` account");
        let help = "name another `vendor`, and its `auth`, under `[metadata.capsmith.upload]`";
        problems.warn(uploaded.key_place(), message, help);
    }
}
