//! `empty-window [DIR]`: a Tauri window of one colour, which the benchmark measures the app against.
//! Its page is the one in DIR, or else one with no script.

use std::borrow::Cow;
use std::path::PathBuf;
use std::{env, fs, iter};

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Wry};

fn main() -> tauri::Result<()> {
    let mut context = tauri::generate_context!("examples/empty-window/tauri.conf.json");
    if let Some(folder) = env::args_os().nth(1) {
        context.set_assets(Box::new(Folder(folder.into())));
    }
    tauri::Builder::default().run(context)
}

struct Folder(PathBuf);

impl Assets<Wry> for Folder {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        fs::read(self.0.join(key.as_ref().trim_start_matches('/')))
            .ok()
            .map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(iter::empty())
    }

    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(iter::empty())
    }
}
