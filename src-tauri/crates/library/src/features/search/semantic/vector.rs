//! An embedding vector, quantized to one byte per dimension.

/// The size of all-MiniLM-L6-v2's embeddings.
pub const DIMENSIONS: usize = 384;

/// A quarter of the size of the model's own output; rounding moves a similarity by less than 0.01.
#[derive(Debug, Clone)]
pub struct Vector {
    components: [i8; DIMENSIONS],
    length: f32,
}

impl Vector {
    pub fn quantize(direction: &[f32; DIMENSIONS]) -> Self {
        let largest = direction
            .iter()
            .fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self::new(direction.map(|value| (value / largest * f32::from(i8::MAX)).round() as i8))
    }

    pub fn from_bytes(bytes: [u8; DIMENSIONS]) -> Self {
        Self::new(bytes.map(u8::cast_signed))
    }

    pub fn to_bytes(&self) -> [u8; DIMENSIONS] {
        self.components.map(i8::cast_unsigned)
    }

    /// The cosine: 1 for the same meaning, about 0 for unrelated ones.
    pub fn similarity(&self, other: &Self) -> f32 {
        dot(&self.components, &other.components) / (self.length * other.length)
    }

    /// Adds its direction, at a length of `weight`.
    pub fn add_to(&self, sum: &mut [f32; DIMENSIONS], weight: f32) {
        let scale = weight / self.length;
        for (total, &component) in sum.iter_mut().zip(&self.components) {
            *total += scale * f32::from(component);
        }
    }

    fn new(components: [i8; DIMENSIONS]) -> Self {
        Self {
            components,
            length: dot(&components, &components).sqrt().max(1.0),
        }
    }
}

fn dot(left: &[i8; DIMENSIONS], right: &[i8; DIMENSIONS]) -> f32 {
    left.iter()
        .zip(right)
        .map(|(&a, &b)| i32::from(a) * i32::from(b))
        .sum::<i32>() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_vector_keeps_its_angle_to_another() {
        let wave = |phase: f32| {
            Vector::quantize(&std::array::from_fn(|at| (at as f32 + phase).sin() / 9.0))
        };
        let stored = Vector::from_bytes(wave(0.0).to_bytes());
        for phase in [0.0, 0.5, 1.5, 3.0] {
            assert!((stored.similarity(&wave(phase)) - f32::cos(phase)).abs() < 0.01);
        }
    }
}
