//! Codex drops a role whose file has a key that it does not know, or a value of the wrong type.

use std::collections::HashSet;

use serde_json::Value;

use super::INSTRUCTIONS_KEY;
use crate::foreign::lint::{Lint, UNLESS_DECLARED};
use crate::foreign::shape::Shape::{self, *};
use crate::foreign::{Field, Origin};

/// What an `[agents.NAME]` table can hold.
const ENTRY_KEYS: [&str; 3] = ["description", "config_file", "nickname_candidates"];

/// A role's file takes its own three keys, and any of `config.toml`'s.
const FILE_KEYS: &str = "name description nickname_candidates \
    agents allow_login_shell allow_symlinked_codex_home analytics approval_policy approvals_reviewer apps \
    apps_mcp_product_sku audio auto_review background_terminal_max_timeout browser_use chatgpt_base_url \
    check_for_update_on_startup cli_auth_credentials_store cloud code_mode compact_prompt computer_use \
    daybreak default_permissions desktop developer_instructions disable_paste_burst features feedback \
    file_opener forced_chatgpt_workspace_id forced_login_method ghost_snapshot goals hide_agent_reasoning \
    history hooks include_apps_instructions include_collaboration_mode_instructions \
    include_environment_context include_environment_context_time include_permissions_instructions \
    instructions js_repl_node_module_dirs js_repl_node_path log_dir marketplaces \
    mcp_enterprise_managed_auth mcp_oauth_callback_port mcp_oauth_callback_url mcp_oauth_credentials_store \
    mcp_optional_startup_grace_ms mcp_servers memories model model_auto_compact_token_limit \
    model_auto_compact_token_limit_scope model_catalog_json model_context_window model_instructions_file \
    model_post_turn_compact_threshold_percent model_provider model_providers model_reasoning_effort \
    model_reasoning_summary model_verbosity notice notify openai_base_url orchestrator oss_provider otel \
    permissions personality plan_mode_reasoning_effort plugins profile profiles \
    project_doc_fallback_filenames project_doc_max_bytes project_root_markers projects realtime responses \
    responses_api_metadata review_model rollout_trace sandbox_mode sandbox_workspace_write service_tier \
    shell_environment_policy show_raw_agent_reasoning skills sqlite_home suppress_unstable_features_warning \
    thread_unload_delay_secs tool_output_token_limit tool_suggest tools tui web_search windows";

const SHAPES: &[(&str, Shape)] = &[
    ("features", Map),
    ("hooks", Map),
    ("mcp_servers", Map),
    ("model", Text),
    ("model_context_window", Number),
    ("model_reasoning_effort", Text),
    (
        "model_reasoning_summary",
        OneOf(&["auto", "concise", "detailed", "none"]),
    ),
    ("model_verbosity", OneOf(&["low", "medium", "high"])),
    ("nickname_candidates", List),
    (
        "sandbox_mode",
        OneOf(&["read-only", "workspace-write", "danger-full-access"]),
    ),
    ("sandbox_workspace_write", Map),
    ("skills", Map),
    ("tools", Map),
    ("web_search", Text),
];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    let (key, at) = (field.key.as_str(), field.span.start);
    if matches!(lint.agent.origin, Origin::Entry(_)) {
        if !ENTRY_KEYS.contains(&key) && field.is_read {
            lint.ignored(
                at,
                &format!("`{key}` in this table"),
                "move it to the role's `config_file`",
            );
        }
        return;
    }
    if !is_file_key(key) {
        let hint = lint.suggestion(key, FILE_KEYS.split(' '));
        return lint.refuse(at, &format!("`{key}` is not one of its keys"), &hint);
    }
    if key == "tools" && !field.value.is_object() {
        return lint.refuse(
            at,
            "a role cannot list its tools",
            "remove `tools`, and limit the parent",
        );
    }
    if let Some(expected) = field.misfit(SHAPES) {
        return lint.refuse(
            at,
            &format!("`{key}` is not {expected}"),
            "correct the value",
        );
    }
    match (key, &field.value) {
        ("instructions", _) if !has_key(lint, INSTRUCTIONS_KEY) => {
            let cause = format!("it has no `{INSTRUCTIONS_KEY}`{UNLESS_DECLARED}");
            lint.refuse(
                at,
                &cause,
                &format!("rename this key to `{INSTRUCTIONS_KEY}`"),
            );
        }
        ("model", model) if model == "inherit" => {
            lint.fail_to_start(
                at,
                "it takes `inherit` for a model's name",
                "remove `model` to inherit it",
            );
        }
        ("nickname_candidates", Value::Array(names)) if !are_nicknames(names) => {
            let hint = "list different names, of letters, digits, spaces, `-` and `_`";
            lint.refuse(at, "a nickname is missing, repeated or invalid", hint);
        }
        ("mcp_servers", Value::Object(servers)) => {
            let lacks_address =
                |server: &Value| server["command"].is_null() && server["url"].is_null();
            if let Some((name, _)) = servers.iter().find(|(_, server)| lacks_address(server)) {
                let cause = format!("the server `{name}` has no `command` or `url`");
                lint.refuse(at, &cause, "repeat its address here, even to switch it off");
            }
        }
        _ => {}
    }
}

pub(super) fn is_file_key(key: &str) -> bool {
    key.starts_with("experimental_") || FILE_KEYS.split(' ').any(|known| known == key)
}

fn has_key(lint: &Lint<'_, '_>, key: &str) -> bool {
    lint.agent.fields.iter().any(|field| field.key == key)
}

fn are_nicknames(names: &[Value]) -> bool {
    let mut seen = HashSet::new();
    let is_valid = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || " -_".contains(c))
    };
    let is_new_and_valid = |name: &'_ Value| {
        name.as_str()
            .is_some_and(|it| is_valid(it.trim()) && seen.insert(it.trim().to_owned()))
    };
    !names.is_empty() && names.iter().all(is_new_and_valid)
}
