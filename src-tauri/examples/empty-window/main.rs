//! A Tauri window with no script and one colour: the floor that the benchmark measures the app against.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!(
        "examples/empty-window/tauri.conf.json"
    ))
}
