//! A number for each of several rows, held in SIMD registers.
//!
//! Every operation rounds as its scalar form does, so results are the same on every processor.

use std::ops::{Add, Mul, Sub};
use std::slice;

use pulp::Simd;
use pulp::bytemuck::{cast_slice, cast_slice_mut};

/// `V` vectors of `f64`. pulp aligns them only as an `f64`, and across cache lines they are slower.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<S: Simd, const V: usize> {
    simd: S,
    vectors: [S::f64s; V],
}

impl<S: Simd, const V: usize> Lanes<S, V> {
    pub const ROWS: usize = V * S::F64_LANES;

    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Lanes { simd, vectors: [simd.splat_f64s(value); V] }
    }

    /// `self * factor + term`, rounded once.
    #[inline(always)]
    pub fn mul_add(mut self, factor: Self, term: Self) -> Self {
        for i in 0..V {
            self.vectors[i] =
                self.simd.mul_add_f64s(self.vectors[i], factor.vectors[i], term.vectors[i]);
        }
        self
    }

    /// Zero in the rows whose byte is above `at_most`.
    #[inline(always)]
    pub fn keep_at_most(mut self, bytes: &[u8], at_most: u8) -> Self {
        let (simd, bytes) = (self.simd, &bytes[..Self::ROWS]);
        for i in 0..V {
            let mut wide = simd.splat_i64s(0);
            let lanes: &mut [i64] = cast_slice_mut(slice::from_mut(&mut wide));
            for lane in 0..S::F64_LANES {
                lanes[lane] = bytes[i * S::F64_LANES + lane].into();
            }
            let above = simd.greater_than_i64s(wide, simd.splat_i64s(at_most.into()));
            self.vectors[i] = simd.select_f64s(above, simd.splat_f64s(0.0), self.vectors[i]);
        }
        self
    }

    #[inline(always)]
    pub fn rows(&self) -> &[f64] {
        cast_slice(&self.vectors)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd, const V: usize> $name for Lanes<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for i in 0..V {
                    self.vectors[i] = self.simd.$instruction(self.vectors[i], other.vectors[i]);
                }
                self
            }
        }
    };
}

operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);
