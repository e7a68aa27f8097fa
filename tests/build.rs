//! Finds out what this machine has, so that a test that lacks something is reported as ignored.

use std::env;
use std::process::Command;

fn main() {
    declare("has_shared", is_set("ROLECALL_SHARED_DIR"));
    declare("has_model", is_set("ROLECALL_MODEL_DIR"));
    declare("has_namespaces", allows_user_namespaces());
}

fn declare(cfg: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({cfg})");
    if holds {
        println!("cargo::rustc-cfg={cfg}");
    }
}

fn is_set(variable: &str) -> bool {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).is_some()
}

fn allows_user_namespaces() -> bool {
    Command::new("unshare")
        .args(["--user", "--map-root-user", "--mount", "true"])
        .output()
        .is_ok_and(|output| output.status.success())
}
