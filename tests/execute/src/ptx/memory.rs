//! The state spaces. No two share an address, so an access to the wrong one faults.

use crate::{THREADS, require};

/// What memory and registers hold before they are written.
pub const JUNK: u8 = 0xcd;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Space {
    Global,
    Shared,
    Const,
    Param,
    Local,
}

impl Space {
    pub fn parse(name: &str) -> Option<Space> {
        Some(match name {
            "global" => Space::Global,
            "shared" | "shared::cluster" => Space::Shared,
            "const" => Space::Const,
            "param" => Space::Param,
            "local" => Space::Local,
            _ => return None,
        })
    }

    /// Global memory straddles a multiple of 2^32, which shows a lost carry.
    pub fn base(self) -> u64 {
        if self == Space::Global { 0x5_ffff_f000 } else { (self as u64) << 28 }
    }

    fn window(self) -> u64 {
        (self as u64) << 40
    }

    pub fn to_generic(self, address: u64) -> u64 {
        address.wrapping_add(self.window())
    }

    pub fn to_specific(self, generic: u64) -> u64 {
        generic.wrapping_sub(self.window())
    }

    pub fn of_generic(address: u64) -> Space {
        let all = [Space::Global, Space::Shared, Space::Const, Space::Param, Space::Local];
        all.get((address >> 40) as usize).copied().unwrap_or(Space::Global)
    }
}

/// The next offset that has this alignment and no greater one, so that a declaration that says too little shows.
pub fn barely_aligned(offset: usize, align: usize) -> usize {
    offset.next_multiple_of(align) | align
}

/// One area for each space, and for the local one, one for each thread.
#[derive(Default)]
pub struct Memory([Vec<u8>; 4 + THREADS]);

impl Memory {
    pub fn area(&mut self, space: Space, thread: usize) -> &mut Vec<u8> {
        &mut self.0[space as usize + if space == Space::Local { thread } else { 0 }]
    }

    pub fn allocate(&mut self, space: Space, size: usize, align: usize, fill: u8) -> u64 {
        let area = self.area(space, 0);
        let offset = barely_aligned(area.len(), align);
        area.resize(offset + size, fill);
        space.base() + offset as u64
    }

    pub fn bytes(&mut self, space: Space, address: u64, size: usize, thread: usize) -> Result<&mut [u8], String> {
        require!(!size.is_power_of_two() || address.is_multiple_of(size as u64), "{address:#x} is misaligned");
        self.unaligned(space, address, size, thread)
    }

    pub fn unaligned(&mut self, space: Space, address: u64, size: usize, thread: usize) -> Result<&mut [u8], String> {
        let rest = self.area(space, thread).get_mut(address.wrapping_sub(space.base()) as usize..);
        rest.and_then(|rest| rest.get_mut(..size)).ok_or_else(|| format!("{address:#x} is not in {space:?} memory"))
    }
}
