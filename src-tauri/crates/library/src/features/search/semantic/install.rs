//! Downloads the model and removes it.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rolecall_formats::digest;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::model::{FILES, ModelFile, NAME};
use super::{ModelStatus, Progress};
use crate::features::search::SearchModel;
use crate::{Error, ErrorCode, Result};

const HUB: &str = "https://huggingface.co";
/// Names a mirror, as it does for Hugging Face's own clients.
const HUB_VARIABLE: &str = "HF_ENDPOINT";
/// Who publishes the model as ONNX.
const PUBLISHER: &str = "Xenova";
/// The commit that the files' digests were taken from. A branch could move away from them.
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

/// Short, since the app is started only after this has failed on a machine that is offline.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For a download that has stalled. A slow one may take as long as it needs.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

impl SearchModel<'_> {
    /// Downloads each file that is missing or damaged. A file is saved only if its digest is right.
    pub fn install(&self, on_progress: &dyn Fn(Progress)) -> Result<ModelStatus> {
        let folder = self.folder();
        let hub = self
            .library
            .environment()
            .var(HUB_VARIABLE)
            .map_or(HUB.into(), |hub| hub.to_string_lossy());
        let needed: Vec<&ModelFile> = FILES
            .iter()
            .filter(|file| !file.is_whole_in(&folder))
            .collect();
        let mut progress = Progress {
            done: 0,
            total: needed.iter().map(|file| file.bytes).sum(),
        };
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;

        // A server that does not answer would otherwise show no sign of the attempt.
        on_progress(progress);
        let mut downloads = Vec::new();
        for file in needed {
            let url = format!(
                "{}/{PUBLISHER}/{NAME}/resolve/{REVISION}/{}",
                hub.trim_end_matches('/'),
                file.remote_path
            );
            let bytes = download(&url, file, &mut |received| {
                progress.done += received;
                on_progress(progress);
            })?;
            downloads.push((folder.join(file.name), bytes));
        }
        // Nothing is written until all has arrived, so an interrupted download leaves nothing behind.
        for (path, bytes) in downloads {
            save(&folder, &path, &bytes).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        Ok(self.status())
    }

    /// Deletes the model's own files and nothing else, since its folder may be one that the user chose.
    pub fn remove(&self) -> Result<ModelStatus> {
        for path in FILES.map(|file| self.folder().join(file.name)) {
            match fs::remove_file(&path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("delete", &path, &cause));
                }
                _ => {}
            }
        }
        Ok(self.status())
    }
}

fn download(url: &str, file: &ModelFile, on_received: &mut dyn FnMut(usize)) -> Result<Vec<u8>> {
    /// Progress is reported after each chunk.
    const CHUNK: u64 = 256 * 1024;

    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorCode::Network,
            format!("cannot download the search model's {}: {cause}", file.name),
        )
        .with_hint("check the connection and try again; searching by words works without the model")
    };
    let response = client().get(url).call().map_err(|cause| failed(&cause))?;
    let mut body = response.into_body().into_reader().take(file.bytes as u64);
    let mut bytes = Vec::with_capacity(file.bytes);
    while let received @ 1.. = body
        .by_ref()
        .take(CHUNK)
        .read_to_end(&mut bytes)
        .map_err(|cause| failed(&cause))?
    {
        on_received(received);
    }
    if digest::of_bytes(&bytes) != file.sha256 {
        return Err(failed(
            &"what arrived does not have the published SHA-256 digest",
        ));
    }
    Ok(bytes)
}

/// Trusts the system's certificates, so that it works behind a company's proxy.
fn client() -> Agent {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, which a public file does not need"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(READ_TIMEOUT));
    config.build().into()
}

fn save(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let builder = &mut tempfile::Builder::new();
    // The model is public, and a folder that the user chose may serve other accounts too.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    let mut partial = builder.tempfile_in(folder)?;
    partial.write_all(bytes)?;
    partial.persist(path).map(drop).map_err(Into::into)
}
