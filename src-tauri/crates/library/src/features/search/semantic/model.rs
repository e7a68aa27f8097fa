//! The model's two files: where they are, whether they are whole, and loading them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use ts_rs::TS;
use xxhash_rust::xxh3::Xxh3Default;

use super::State;
use super::encoder::{self, Encoder};
use super::vocabulary::Vocabulary;
use crate::store::disk::path_text;
use crate::store::threads::in_parallel;
use crate::{Error, ErrorCode, Library, Result};

const FOLDER_VARIABLE: &str = "ROLECALL_MODEL_DIR";
pub(super) const NAME: &str = "all-MiniLM-L6-v2";

pub(super) const WEIGHTS: ModelFile = ModelFile {
    name: "model_quantized.onnx",
    remote_path: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    checksum: 0x8e4a_37a2_f194_8698,
};
pub(super) const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    remote_path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    checksum: 0x9a86_f184_b224_2391,
};
pub(super) const FILES: [ModelFile; 2] = [TOKENIZER, WEIGHTS];

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelStatus {
    pub name: String,
    pub state: ModelState,
    /// The folder that holds it, or would.
    pub path: String,
    pub download_bytes: usize,
}

rolecall_formats::keywords! {
    pub enum ModelState {
        Missing = "missing",
        Installed = "installed",
        /// A file is absent, cut short or changed.
        Damaged = "damaged",
    }
}

pub(super) struct ModelFile {
    pub name: &'static str,
    pub remote_path: &'static str,
    pub bytes: usize,
    /// Proves that a download is the published file.
    pub sha256: &'static str,
    /// XXH3, which is quick enough to check at every load. Damaged weights would load, and rank wrongly.
    checksum: u64,
}

/// The outcome of loading the files, kept for as long as they stay the same.
pub(super) struct LoadedModel {
    stamps: Stamps,
    encoder: Result<Arc<Encoder>>,
    last_used: Instant,
}

type Stamps = [Option<(u64, SystemTime)>; FILES.len()];

/// The embedding model: its files, and the copy that is loaded.
#[derive(Clone, Copy)]
pub struct SearchModel<'a> {
    pub(super) library: &'a Library,
}

impl<'a> SearchModel<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library }
    }

    pub fn status(&self) -> ModelStatus {
        let folder = self.folder();
        let state = match stamps(&folder) {
            [None, None] => ModelState::Missing,
            _ if FILES.iter().all(|file| file.is_whole_in(&folder)) => ModelState::Installed,
            _ => ModelState::Damaged,
        };
        let download_bytes = FILES.iter().map(|file| file.bytes).sum();
        ModelStatus {
            name: NAME.to_owned(),
            state,
            path: path_text(&folder),
            download_bytes,
        }
    }

    /// `None` when the model is not installed, and an error when it is damaged.
    pub(in crate::features::search) fn encoder(&self) -> Result<Option<Arc<Encoder>>> {
        let folder = self.folder();
        let state = State::of(self.library);
        let mut slot = state.model.lock();
        let stamps = stamps(&folder);
        slot.take_if(|loaded| loaded.stamps != stamps);
        if stamps == [None, None] {
            return Ok(None);
        }
        let encoder = slot
            .take()
            .map_or_else(|| load(&folder), |loaded| loaded.encoder);
        slot.insert(LoadedModel {
            stamps,
            encoder,
            last_used: Instant::now(),
        })
        .encoder
        .clone()
        .map(Some)
    }

    /// Gives back the model's memory. The next search by meaning loads it again.
    pub fn unload_if_unused_for(&self, time: Duration) {
        State::of(self.library)
            .model
            .lock()
            .take_if(|loaded| loaded.last_used.elapsed() >= time);
    }

    pub(super) fn has_files(&self) -> bool {
        stamps(&self.folder()) != [None, None]
    }

    pub(super) fn folder(&self) -> PathBuf {
        let environment = self.library.environment();
        environment
            .path(FOLDER_VARIABLE)
            .unwrap_or_else(|| environment.cache_dir.join(NAME))
    }
}

impl ModelFile {
    pub fn is_whole_in(&self, folder: &Path) -> bool {
        self.has_its_size_in(folder)
            && checksum(&folder.join(self.name)).is_ok_and(|found| found == self.checksum)
    }

    fn has_its_size_in(&self, folder: &Path) -> bool {
        fs::metadata(folder.join(self.name)).is_ok_and(|found| found.len() == self.bytes as u64)
    }
}

fn load(folder: &Path) -> Result<Arc<Encoder>> {
    let damaged = || {
        let message = format!(
            "the search model in {} is damaged or incomplete; `rolecall model install` repairs it",
            folder.display()
        );
        Error::new(ErrorCode::Invalid, message)
    };
    let vocabulary = || -> encoder::Result<_> {
        Vocabulary::from_tokenizer_json(&fs::read(folder.join(TOKENIZER.name))?)
    };
    if !FILES.iter().all(|file| file.is_whole_in(folder)) {
        return Err(damaged());
    }
    match in_parallel(vocabulary, || {
        Encoder::load_model(&folder.join(WEIGHTS.name))
    }) {
        (Ok(vocabulary), Ok(model)) => Ok(Arc::new(Encoder::new(model, vocabulary))),
        (Err(cause), _) | (_, Err(cause)) => Err(super::model_failure(cause)),
    }
}

fn stamps(folder: &Path) -> Stamps {
    FILES.map(|file| {
        let metadata = fs::metadata(folder.join(file.name)).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    })
}

fn checksum(path: &Path) -> io::Result<u64> {
    /// Small enough to stay in the processor's cache.
    const BUFFER: usize = 128 * 1024;

    let mut reader = BufReader::with_capacity(BUFFER, File::open(path)?);
    let mut hasher = Xxh3Default::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.digest())
}

#[cfg(all(test, unix))]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::features::browse::Browser;
    use crate::features::search::SemanticSearch;
    use crate::testing::Scratch;

    #[test]
    #[ignore = "needs ROLECALL_MODEL_DIR"]
    fn the_model_is_in_memory_only_while_it_has_work() {
        let folder =
            std::env::var_os(FOLDER_VARIABLE).expect("ROLECALL_MODEL_DIR names the search model");
        let scratch = Scratch::new();
        let library = scratch.project.library();
        std::os::unix::fs::symlink(folder, SearchModel::new(library).folder()).unwrap();
        let embed = || {
            SemanticSearch::new(&scratch.project)
                .embed(&|_| ControlFlow::Continue(()))
                .unwrap()
        };
        let is_loaded = || State::of(library).model.lock().is_some();

        assert!(embed() > 0);
        SearchModel::new(library).unload_if_unused_for(Duration::from_secs(3600));
        assert!(is_loaded());
        SearchModel::new(library).unload_if_unused_for(Duration::ZERO);
        assert_eq!((embed(), is_loaded()), (0, false));
        assert!(
            !Browser::new(&scratch.project)
                .page(
                    &crate::features::browse::Listing {
                        words: "is my code safe".to_owned(),
                        ..Default::default()
                    },
                    0,
                    1
                )
                .unwrap()
                .lacks_model
                && is_loaded()
        );
    }
}
