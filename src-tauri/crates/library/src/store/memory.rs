//! What the layers above keep in memory between calls, such as rows or the search model.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

/// Holds one value of each type, so that its owner need not know those types.
#[derive(Default)]
pub(crate) struct Memory(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Memory {
    pub fn get_or_default<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        self.get_or_init(T::default)
    }

    pub fn get_or_init<T: Any + Send + Sync>(&self, init: impl FnOnce() -> T) -> Arc<T> {
        let mut values = self.0.lock();
        let value = values
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Arc::new(init()));
        value
            .clone()
            .downcast()
            .expect("a value is stored under its own type")
    }
}
