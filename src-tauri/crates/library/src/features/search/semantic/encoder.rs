//! Runs all-MiniLM-L6-v2, which turns a text into a [`Vector`].

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;

use super::vector::{DIMENSIONS, Vector};
use super::vocabulary::Vocabulary;

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

pub struct Encoder {
    model: Model,
    vocabulary: Vocabulary,
    /// A separate thread pool, so that a query never queues behind the descriptions being embedded.
    query_thread: Arc<ThreadPool>,
}

impl Encoder {
    pub fn new(model: Model, vocabulary: Vocabulary) -> Self {
        Self {
            model,
            vocabulary,
            query_thread: Arc::new(ThreadPool::with_num_threads(1)),
        }
    }

    pub fn load_model(path: &Path) -> Result<Model> {
        // Naming the operators keeps all the others out of the binary.
        let operators = rten::op_registry!(
            Add,
            Cast,
            Concat,
            DequantizeLinear,
            Div,
            DynamicQuantizeLinear,
            Erf,
            Gather,
            MatMul,
            MatMulInteger,
            Mul,
            Pow,
            ReduceMean,
            Reshape,
            Shape,
            Slice,
            Softmax,
            Sqrt,
            Sub,
            Transpose,
            Unsqueeze
        );
        Ok(ModelOptions::with_ops(operators)
            .prepack_weights(true)
            .load_file(path)?)
    }

    /// Whether `word` is one of the 30,000 common ones that the model knows whole.
    pub fn knows(&self, word: &str) -> bool {
        self.vocabulary.has_word(word)
    }

    /// The weighted mean of a query's variants. Each counts half as much as the one before.
    pub fn encode_query(&self, wordings: &[String]) -> Result<Vector> {
        let mut sum = [0.0; DIMENSIONS];
        for wording in wordings.iter().rev() {
            sum = sum.map(|value| value / 2.0);
            let options = RunOptions::default().with_thread_pool(Some(self.query_thread.clone()));
            add(&mut sum, &self.direction(wording, Some(options))?);
        }
        Ok(Vector::quantize(&sum))
    }

    /// Runs one text on each core. In a batch they would be padded, and would share their rounding,
    /// so that a text's vector would depend on its neighbours.
    pub fn encode_each(&self, texts: &[String]) -> Result<Vec<Vector>> {
        let encode = |text: &String| Ok(Vector::quantize(&self.direction(text, None)?));
        rten::thread_pool().run(|| texts.par_iter().with_max_len(1).map(encode).collect())
    }

    /// Mean pooling over the tokens, normalized to length 1.
    fn direction(&self, text: &str, options: Option<RunOptions>) -> Result<[f32; DIMENSIONS]> {
        let tokens = self.vocabulary.tokens(text)?;
        let shape = [1, tokens.len()];
        let inputs = vec![
            (
                self.model.node_id("input_ids")?,
                NdTensor::from_data(shape, tokens).into(),
            ),
            (
                self.model.node_id("attention_mask")?,
                NdTensor::full(shape, 1).into(),
            ),
            (
                self.model.node_id("token_type_ids")?,
                NdTensor::full(shape, 0).into(),
            ),
        ];
        let [states] =
            self.model
                .run_n(inputs, [self.model.node_id("last_hidden_state")?], options)?;
        let states: NdTensor<f32, 3> = states.try_into()?;

        let mut sum = [0.0; DIMENSIONS];
        states
            .into_data()
            .chunks_exact(DIMENSIONS)
            .for_each(|state| add(&mut sum, state));
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        Ok(sum.map(|value| value / length))
    }
}

fn add(sum: &mut [f32; DIMENSIONS], values: &[f32]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(total, value)| *total += value);
}
