//! The manifest's keys and their forms, as the JSON Schema that editors get and that we enforce.
//!
//! Where a value breaks a rule here, the `description` beside the rule is shown as the help.

use serde_json::{Value, json};

use super::vocabulary::*;
use super::{V2, V3};

pub(crate) fn json_schema() -> Value {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A capsmith or IronClaw manifest",
        "if": { "properties": { "schema_version": { "const": V2 } }, "required": ["schema_version"] },
        "then": package(json!({
            "runtime": by("kind", runtimes(true)),
            "host_api": list(table(json!({ "id!": text(), "section!": text() }))),
            "capability_provider!": table(json!({
                "tools!": table(json!({ "capabilities!": with(list(tool(true)), "minItems", 1) })),
            })),
            "credentials": list(form("v2_credential")),
            "x": {},
            "hooks": {},
        })),
        "else": package(json!({
            "runtime": by("kind", runtimes(false)),
            "tools": list(tool(false)),
            "credentials": list(v3_credential(json!({ "read_only_scopes": form("scopes") }))),
            "auth": { "type": "object", "propertyNames": form("name"), "additionalProperties": form("recipe") },
            "admin_configuration": admin_configuration(),
            "mcp": {},
            "channel": {},
            "memory": {},
        })),
        "definitions": {
            "name": matching(
                r"^[a-z0-9][a-z0-9_-]*(\.[a-z0-9_-]+)*$", 128,
                "use a-z, 0-9, `_`, `-` and single dots, starting with a letter or digit; 128 bytes at most",
            ),
            "path": matching(
                r"^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*(/\.*[A-Za-z0-9_-][A-Za-z0-9._-]*)*$", 512,
                "use a relative path of ASCII letters, digits and `._-/`, with no empty, `.` or `..` part",
            ),
            "module": matching(
                r"^\.*[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*(/\.*[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*)*$", 4096,
                "use a relative path with `/`, and no empty, `.` or `..` part",
            ),
            "host": matching(
                r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$", 253,
                "use one host name, such as api.example.com: no scheme, port, path or wildcard",
            ),
            "host_pattern": matching(
                r"^(\*|[A-Za-z0-9_-]+)(\.[A-Za-z0-9_-]+)*$", 253,
                "use a host name, `*.name` for one more label, or `*`: no scheme, port or path",
            ),
            "url": matching(
                r"^https://[A-Za-z0-9.-]+(:[0-9]+)?([/?][^# \t\r\n]*)?$", 4096,
                "use an https URL with a literal host, and no user, fragment or whitespace",
            ),
            "pointer": matching(
                r"^(/[^/*]+){1,8}$", 4096,
                "use a JSON pointer of 1 to 8 parts without `*`, such as /access_token",
            ),
            "text": { "type": "string", "pattern": r"[^ \t\r\n]", "description": "write some text" },
            "scopes": set(matching(r"^[^ \t\r\n]+$", 4096, "write each scope by itself, without blanks")),
            "injection": by("type", injections(json!({}))),
            "recipe": recipe(),
            "v2_credential": v2_credential(),
        },
    })
}

fn package(of_this_version: Value) -> Value {
    let shared = json!({
        "schema_version": one_of(&[V3, V2]),
        "id!": form("name"),
        "name!": text(),
        "version!": text(),
        "description!": text(),
        "trust": one_of(&["untrusted", "third_party", "first_party_requested", "system_requested"]),
        "metadata": { "properties": { "capsmith": settings() } },
    });
    table(merged(shared, of_this_version))
}

fn settings() -> Value {
    table(json!({
        "lenient": flag(),
        "additive": set(text()),
        "idempotent": set(text()),
        "demo": list(text()),
        "author": text(),
        "privacy_policies": list(form("url")),
        "max_guest_bytes": count(),
        "bundled_module": form("module"),
        "bundled_files": set(form("path")),
        "upload": with(
            table(json!({ "id": form("name"), "vendor": form("name"), "auth": form("recipe") })),
            "dependencies",
            json!({ "auth": ["vendor"] }),
        ),
    }))
}

fn runtimes(v2: bool) -> Value {
    let service = json!({ "service!": text() });
    let both = json!({ "wasm": { "module!": form("module") }, "first_party": service });
    let only_v2 = json!({
        "system": service,
        "script": { "runner!": text(), "command!": text(), "image": text(), "args": list(string()) },
        "mcp": {
            "transport!": one_of(&["stdio", "http", "sse"]),
            "command": text(), "args": list(string()), "url": text(),
        },
    });
    if v2 { merged(both, only_v2) } else { both }
}

fn tool(v2: bool) -> Value {
    let gate = one_of(&[
        "forbidden",
        "ask_always",
        "gated_unless_granted",
        "consent_sufficient",
        "ungated",
    ]);
    let shared = json!({
        "id!": matching(
            r"^[a-z0-9][a-z0-9_-]*(\.[a-z0-9][a-z0-9_-]*)+$", 1024,
            "write the package's id, a dot, and a name of a-z, 0-9, `_` and `-`",
        ),
        "description!": string(),
        "effects": set(one_of(&[
            "dispatch_capability", "network", "use_secret", "external_write", "financial",
            "read_filesystem", "write_filesystem", "delete_filesystem", "execute_code",
            "spawn_process", "modify_extension", "modify_approval", "modify_budget",
        ])),
        "default_permission!": one_of(&["allow", "ask", "deny"]),
        "visibility": one_of(&["model", "host_internal", "api"]),
        "input_schema_ref": form("path"),
        "output_schema_ref": form("path"),
        "prompt_doc_ref": form("path"),
        "origin_gate_matrix": table(json!({ "loop_run": gate, "product": gate, "automation": gate })),
        "network_targets": set(table(json!({
            "host_pattern!": form("host_pattern"), "scheme": one_of(&["https", "http"]), "port": port(),
        }))),
        "max_egress_bytes": count(),
        "resource_profile": resource_profile(),
    });
    let of_this_version = if v2 {
        let ports = [
            "host.runtime.http_egress",
            "host.events.audit",
            "host.storage.sql_transaction.first_party",
        ];
        json!({ "runtime_credentials": list(form("v2_credential")), "required_host_ports": set(one_of(&ports)) })
    } else {
        json!({ "credentials": list(v3_credential(json!({}))), "standard_op": text() })
    };
    table(merged(shared, of_this_version))
}

fn resource_profile() -> Value {
    let counts = |keys: &[&str]| Value::from_iter(keys.iter().map(|key| (*key, count())));
    let money = json!({ "type": ["number", "string"] });
    let estimate = counts(&[
        "input_tokens",
        "output_tokens",
        "wall_clock_ms",
        "output_bytes",
        "network_egress_bytes",
        "process_count",
        "concurrency_slots",
    ]);
    let ceiling =
        counts(&["max_input_tokens", "max_output_tokens", "max_wall_clock_ms", "max_output_bytes"]);
    let sandbox = counts(&[
        "cpu_time_ms",
        "memory_bytes",
        "disk_bytes",
        "network_egress_bytes",
        "process_count",
    ]);
    table(json!({
        "default_estimate!": table(merged(estimate, json!({ "usd": money }))),
        "hard_ceiling": table(merged(ceiling, json!({ "max_usd": money, "sandbox": table(sandbox) }))),
    }))
}

fn v3_credential(more: Value) -> Value {
    let keys = json!({
        "handle!": form("name"),
        "vendor!": form("name"),
        "scopes": form("scopes"),
        "audience!": audience(json!({ "host!": form("host") })),
        "injection!": form("injection"),
        "required": flag(),
    });
    table(merged(keys, more))
}

fn v2_credential() -> Value {
    let setup = by("kind", json!({ "manual_token": {}, "oauth": { "scopes!": form("scopes") } }));
    table(json!({
        "handle!": form("name"),
        "source": by("type", json!({
            "secret_handle": {},
            "product_auth_account": { "provider!": form("name"), "setup": setup },
        })),
        "provider_scopes": form("scopes"),
        "audience!": audience(json!({ "host_pattern!": form("host_pattern") })),
        "target!": form("injection"),
        "required": flag(),
    }))
}

fn audience(host: Value) -> Value {
    table(merged(host, json!({ "scheme!": one_of(&["https"]), "port": port() })))
}

fn injections(more: Value) -> Value {
    let token =
        matching(r"^[!#$%&'*+.^_`|~0-9A-Za-z-]+$", 256, "use a header's name, such as x-api-key");
    let line = matching(r"^[^\x00-\x1f\x7f]*$", 256, "leave out control characters");
    let kinds = [
        ("header", json!({ "name!": token, "prefix": line })),
        ("query_param", json!({ "name!": text() })),
        (
            "path_placeholder",
            json!({
                "placeholder!": matching("^[A-Za-z0-9._~-]+$", 256, "use letters, digits and `-._~`"),
            }),
        ),
        (
            "basic",
            json!({ "username!": matching(r"^[^:\x00-\x1f]+$", 256, "use a name without a colon") }),
        ),
        (
            "body_json_pointer",
            json!({
                "pointer!": matching("^/", 4096, "use a JSON pointer, such as /api_key"),
                "post_injection_body_limit_bytes": count(),
            }),
        ),
        ("vapid_authorization", json!({})),
    ];
    kinds.into_iter().map(|(kind, keys)| (kind, merged(keys, more.clone()))).collect()
}

fn recipe() -> Value {
    let shared =
        json!({ "display_name!": text(), "instructions": text(), "setup_url": form("url") });
    let api_key = json!({
        "fields!": with(
            list(table(json!({ "handle!": form("name"), "label!": text(), "secret": flag() }))),
            "minItems", 1,
        ),
        "validation": table(json!({
            "url!": form("url"),
            "success_status!": with(list(count()), "minItems", 1),
            "method": one_of(&["GET"]),
            "inject!": by("type", injections(json!({ "handle!": form("name") }))),
        })),
    });
    by(
        "method",
        json!({
            "oauth2_code": merged(shared.clone(), oauth()),
            "api_key": merged(shared.clone(), api_key),
            "device_link": shared,
        }),
    )
}

fn oauth() -> Value {
    json!({
        "authorization_endpoint!": form("url"),
        "token_endpoint!": form("url"),
        "scopes!": form("scopes"),
        "scope_param": text(),
        "scope_join": one_of(&["space", "comma"]),
        "pkce": one_of(&["s256", "none"]),
        "extra_authorize_params": { "type": "object", "additionalProperties": string() },
        "client_credentials": table(json!({
            "client_id_handle!": form("name"), "client_secret_handle": form("name"),
        })),
        "exchange_auth": one_of(&["post_body", "basic"]),
        "token_response!": table(json!({
            "access_token!": form("pointer"),
            "refresh_token": form("pointer"),
            "expires_in": form("pointer"),
            "scope": table(json!({
                "path!": form("pointer"), "missing": one_of(&["reject", "fallback_to_requested"]),
            })),
        })),
        "identity": with(
            table(json!({ "account_id!": form("pointer"), "endpoint": table(json!({ "url!": form("url") })) })),
            "additionalProperties", form("pointer"),
        ),
        "refresh": table(json!({
            "rotates_refresh_token": flag(),
            "keepalive_idle_seconds": between(3_600, 31_536_000),
        })),
        "revoke": table(json!({ "endpoint!": form("url"), "token_param": text() })),
    })
}

fn admin_configuration() -> Value {
    let field = table(json!({
        "handle!": form("name"), "label!": text(), "description": string(),
        "secret": flag(), "required": flag(), "host_managed": flag(),
    }));
    table(json!({
        "group_id!": matching(
            r"^[a-z][a-z0-9_-]*(\.[a-z][a-z0-9_-]*)+$", 128,
            "use two or more dotted lower-case parts, such as vendor.example",
        ),
        "display_name!": text(),
        "description": string(),
        "fields!": merged(list(field), json!({ "minItems": 1, "maxItems": 64 })),
    }))
}
