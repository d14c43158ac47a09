//! One memory for all address spaces, which knows of each bit whether it is known.

use bnum::types::U512;
use fastrand::Rng;
use isel_ir::Types;
use isel_nodes::{Term, Type};

use super::scalar::{Certainty, Scalar, real};
use super::wide::Wide;
use crate::{BUFFER_BYTES, Launch, STRIDE, draw, number, require};

/// What bytes hold that no program reads.
const FILLER: u8 = 0xa5;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Bit {
    Known(bool),
    Unknown,
    /// Input that has not been drawn yet.
    Fresh,
}

pub fn bits_of(scalar: Scalar) -> impl Iterator<Item = Bit> {
    let is_exact = scalar.certainty == Certainty::Exact;
    (0..scalar.bits.width()).map(move |at| if is_exact { Bit::Known(scalar.bits.value.bit(at)) } else { Bit::Unknown })
}

pub fn scalar_of(bits: &[Bit]) -> Scalar {
    let mut value = U512::MIN;
    bits.iter().zip(0..).for_each(|(&bit, at)| value.set_bit(at, bit == Bit::Known(true)));
    let scalar = Scalar::exact(Wide::new(bits.len() as u32, value));
    if bits.contains(&Bit::Unknown) { scalar.unknown() } else { scalar }
}

/// The numbers and vectors that `ty` is made of, with their offsets.
pub fn pieces(types: &Types, ty: Type) -> Vec<(Type, usize)> {
    if !ty.is_composite() {
        return vec![(types.data_layout.numeric(ty), 0)];
    }
    let within = |(member, offset): (Type, u64)| {
        pieces(types, member).into_iter().map(move |(piece, at)| (piece, at + offset as usize))
    };
    types.members(ty).flat_map(within).collect()
}

#[derive(Clone, Debug, Default)]
pub struct Memory {
    bits: Vec<Bit>,
    /// The input, as far as it has been drawn.
    pub initial: Vec<u8>,
    /// The stored floats that are a NaN or an approximation, with their addresses.
    loose: Vec<(usize, Type, Scalar)>,
    /// The last input, to be drawn again now and then.
    drawn: Option<(Type, U512)>,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize, fill: Bit) -> usize {
        let address = self.initial.len().next_multiple_of(64);
        self.initial.resize(address + bytes, FILLER);
        self.bits.resize(8 * (address + bytes), fill);
        address
    }

    fn draw(&mut self, at: usize, ty: Type, random: &mut Rng) {
        let range = at..at + ty.bits() as usize;
        if !self.bits[range.clone()].contains(&Bit::Fresh) {
            return;
        }
        let earlier = self.drawn.filter(|last| last.0 == ty && random.u8(..8) == 0).map(|last| last.1);
        let value = earlier.unwrap_or_else(|| draw(ty, random));
        self.drawn = Some((ty, value));
        range.zip(0..).for_each(|(at, index)| self.settle(at, value.bit(index)));
    }

    fn settle(&mut self, at: usize, bit: bool) {
        if self.bits[at] == Bit::Fresh {
            self.bits[at] = Bit::Known(bit);
            self.initial[at / 8] = self.initial[at / 8] & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
        }
    }

    pub fn read(&mut self, address: usize, bytes: usize, random: &mut Rng) -> Vec<Bit> {
        (0..bytes).for_each(|byte| self.draw(8 * (address + byte), Type::I8, random));
        self.bits[8 * address..][..8 * bytes].to_vec()
    }

    pub fn write(&mut self, address: usize, bits: &[Bit]) {
        let end = address + bits.len().div_ceil(8);
        self.loose.retain(|&(at, ty, _)| at >= end || at + ty.bits() as usize / 8 <= address);
        self.bits[8 * address..8 * end].fill(Bit::Unknown);
        self.bits[8 * address..][..bits.len()].copy_from_slice(bits);
    }

    pub fn load(&mut self, types: &Types, address: usize, ty: Type, random: &mut Rng) -> Vec<Scalar> {
        let mut lanes = vec![];
        for (piece, offset) in pieces(types, ty) {
            let (start, width) = (8 * (address + offset), piece.element().bits() as usize);
            let end = start + piece.bits() as usize;
            (start..end).step_by(width).for_each(|at| self.draw(at, piece.element(), random));
            (end..end.next_multiple_of(8)).for_each(|at| self.settle(at, false));
            // A value that does not fill its bytes must have been stored as such.
            let is_foreign = self.bits[end..end.next_multiple_of(8)].contains(&Bit::Known(true));
            let loaded = self.bits[start..end].chunks(width).map(scalar_of);
            lanes.extend(loaded.map(|lane| if is_foreign { lane.unknown() } else { lane }));
        }
        lanes
    }

    pub fn store(&mut self, types: &Types, address: usize, ty: Type, mut lanes: &[Scalar]) {
        if ty.is_composite() {
            self.write(address, &vec![Bit::Unknown; 8 * types.layout(ty).size as usize]);
        }
        for (piece, offset) in pieces(types, ty) {
            let own = lanes.split_off(..piece.lanes().max(1) as usize).unwrap_or_default();
            self.write(address + offset, &own.iter().copied().flat_map(bits_of).collect::<Vec<_>>());
            let places = (address + offset..).step_by(piece.element().bits().div_ceil(8) as usize);
            let loose = places.zip(own).filter(|(_, lane)| matches!(lane.certainty, Certainty::Nan | Certainty::Near));
            self.loose.extend(loose.map(|(at, &lane)| (at, piece.element(), lane)));
        }
    }
}

/// A launch, and what is known of the buffer after it.
pub struct Expected {
    pub launch: Launch,
    pub(super) memory: Memory,
}

impl Expected {
    /// Gives the number of bytes that changed and were compared, or says where `buffer` differs.
    pub fn compare(&self, buffer: &[u8]) -> Result<usize, String> {
        let place = |at: usize| format!("thread {}, byte {}", at / STRIDE, at % STRIDE);
        let mut changed = 0;
        for (at, bits) in self.memory.bits[..8 * BUFFER_BYTES].chunks(8).enumerate() {
            let (before, found) = (self.launch.buffer[at], buffer[at]);
            if found == before && bits.iter().all(|bit| matches!(bit, Bit::Fresh)) {
                continue;
            }
            let wanted = bits.iter().zip(0..).fold(0, |byte, (bit, index)| match bit {
                Bit::Known(set) => byte | u8::from(*set) << index,
                Bit::Unknown => byte | found & 1 << index,
                Bit::Fresh => byte | before & 1 << index,
            });
            require!(found == wanted, "{}: the IR gives {wanted:#04x}, but the code gives {found:#04x}", place(at));
            changed += usize::from(found != before && bits[0] != Bit::Unknown);
        }
        for &(at, ty, wanted) in self.memory.loose.iter().filter(|loose| loose.0 < BUFFER_BYTES) {
            let found = Wide::new(ty.bits(), number(&buffer[at..][..ty.bits() as usize / 8]));
            let agrees = match wanted.certainty {
                Certainty::Nan => real(ty, found).is_nan(),
                _ => found.low().abs_diff(wanted.bits.low()) <= if ty.bits() == 16 { 1 } else { 32 },
            };
            require!(
                agrees,
                "{}: the IR gives {}, but the code gives {}",
                place(at),
                real(ty, wanted.bits),
                real(ty, found)
            );
            changed += ty.bits() as usize / 8;
        }
        Ok(changed)
    }
}
