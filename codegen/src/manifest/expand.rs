//! Writes out what convention supplies, giving the full form that IronClaw reads.

use capsmith::declaration::Effect;
use toml::{Table, Value, toml};

use super::{Manifest, Node, V2, V3, credentials_key, effects_of, tools_path};

pub(super) const PROVIDER_API: &str = "ironclaw.capability_provider/v1";
pub(super) const PROVIDER_SECTION: &str = "capability_provider.tools";

/// The paths, inside a bundle, of one tool's files.
#[derive(Debug, Clone)]
pub(crate) struct Assets {
    pub input_schema: String,
    pub output_schema: Option<String>,
    pub prompt: Option<String>,
}

/// A manifest with nothing left to convention.
#[derive(Debug, Clone)]
pub(crate) struct FullForm(Table);

impl FullForm {
    /// Expands a manifest that has passed its checks. `assets` has an entry for each tool.
    pub fn of(manifest: &Manifest, assets: &[Assets]) -> Self {
        let mut root = table_at(&manifest.root());
        for key in ["credentials", "mcp", "channel", "memory", "hooks"] {
            root.remove(key);
        }
        root.entry("schema_version").or_insert(V3.into());
        root.entry("trust").or_insert("third_party".into());
        if manifest.root().get("runtime").get("kind").text() != "wasm" {
            let module = format!("wasm/{}.wasm", manifest.id());
            root.insert("runtime".into(), toml! { kind = "wasm" module = module }.into());
        }
        if manifest.is_v2() {
            let api = toml! { id = PROVIDER_API section = PROVIDER_SECTION };
            root.entry("host_api").or_insert(vec![api].into());
        }
        let mut full = Self(root);
        *full.tools() = manifest
            .tools()
            .iter()
            .zip(assets)
            .map(|(tool, assets)| expand_tool(manifest, tool, assets).into())
            .collect();
        full
    }

    pub fn id(&self) -> &str {
        self.0["id"].as_str().unwrap_or_default()
    }

    pub fn module(&self) -> &str {
        self.0["runtime"]["module"].as_str().unwrap_or_default()
    }

    pub fn table(&self) -> &Table {
        &self.0
    }

    pub fn text(&self) -> String {
        toml::to_string(&self.0).expect("a TOML table can be written")
    }

    pub fn with_module(mut self, module: &str) -> Self {
        self.0["runtime"]["module"] = module.into();
        self
    }

    /// The form that IronClaw takes as an upload: a third party's, under the upload's own names.
    pub fn for_upload(mut self) -> Self {
        self.0.remove("admin_configuration");
        if self.0["trust"].as_str() != Some("untrusted") {
            self.0["trust"] = "third_party".into();
        }
        let settings = self.0.get_mut("metadata").and_then(|data| data.get_mut("capsmith"));
        let upload = settings.and_then(|settings| settings.as_table_mut()?.remove("upload"));
        let Some(upload) = upload else { return self };
        if let Some(id) = upload.get("id").and_then(Value::as_str) {
            self.rename(id);
        }
        if let Some(vendor) = upload.get("vendor").and_then(Value::as_str) {
            self.change_vendor(vendor, upload.get("auth"));
        }
        self
    }

    fn rename(&mut self, id: &str) {
        let old = self.id().to_owned();
        self.0["id"] = id.into();
        for tool in self.tools() {
            tool["id"] = tool["id"].as_str().unwrap_or_default().replacen(&old, id, 1).into();
        }
    }

    fn change_vendor(&mut self, vendor: &str, recipe: Option<&Value>) {
        let only_recipe = self.0["auth"].as_table().and_then(|auth| auth.values().next());
        let recipe = recipe.or(only_recipe).cloned().expect("checked: there is one vendor");
        let has_scopes = recipe.get("scopes").is_some();
        self.0["auth"] = Table::from_iter([(vendor.to_owned(), recipe)]).into();
        let lists =
            self.tools().iter_mut().filter_map(|t| t.get_mut("credentials")?.as_array_mut());
        for credential in lists.flatten().filter_map(Value::as_table_mut) {
            credential["vendor"] = vendor.into();
            // A pasted key has no scopes on record, so asking for any would never be satisfied.
            if !has_scopes {
                credential.remove("scopes");
            }
        }
    }

    fn tools(&mut self) -> &mut Vec<Value> {
        let v2 = self.0["schema_version"].as_str() == Some(V2);
        let (list, parents) = tools_path(v2).split_last().expect("the path is not empty");
        let parent = parents.iter().fold(&mut self.0, |table, key| {
            table[*key].as_table_mut().expect("checked: a v2 manifest has these tables")
        });
        let list = parent.entry(*list).or_insert(Value::Array(Vec::new()));
        list.as_array_mut().expect("checked: tools are a list")
    }
}

fn expand_tool(manifest: &Manifest, node: &Node, assets: &Assets) -> Table {
    let mut tool = table_at(node);
    tool.entry("visibility").or_insert("model".into());
    let gates = toml! {
        loop_run = "gated_unless_granted"
        product = "forbidden"
        automation = "forbidden"
    };
    tool.entry("origin_gate_matrix").or_insert(gates.into());
    let paths = [
        ("input_schema_ref", Some(&assets.input_schema)),
        ("output_schema_ref", assets.output_schema.as_ref()),
        ("prompt_doc_ref", assets.prompt.as_ref()),
    ];
    tool.extend(
        paths.into_iter().filter_map(|(key, path)| Some((key.into(), path?.clone().into()))),
    );

    let writes = effects_of(node).into_iter().any(Effect::writes);
    let expand_credential = |credential| {
        let mut credential = table_at(credential);
        if let Some(scopes) = credential.remove("read_only_scopes").filter(|_| !writes) {
            credential.insert("scopes".into(), scopes);
        }
        credential
    };
    let credentials = manifest.credentials_of(node);
    let credentials: Vec<_> = credentials.iter().map(expand_credential).collect();
    if !credentials.is_empty() {
        tool.insert(credentials_key(manifest.is_v2()).into(), credentials.into());
    }
    tool
}

fn table_at(node: &Node) -> Table {
    node.value().and_then(Value::as_table).cloned().unwrap_or_default()
}
