//! Counts the live values in each channel as a block is scheduled.

use crate::program::Instruction;
use crate::registers::{NO_CHANNEL, PrivateArea};

pub struct Pressure<'a> {
    pub channels: &'a mut [u8],
    /// With the registers of private memory.
    pub live: [u32; 4],
    reserved: [u32; 4],
    /// For each variable, the reads that are still to come in the block, and one more if it lives on after.
    reads_left: Vec<u32>,
    is_counted: Vec<bool>,
    /// The variables that the block before left live.
    left_over: Vec<u32>,
}

impl<'a> Pressure<'a> {
    pub fn new(channels: &'a mut [u8], private: &PrivateArea) -> Pressure<'a> {
        let reserved =
            [0, 1, 2, 3].map(|channel| if private.channels.contains(&channel) { private.registers.end } else { 0 });
        let (reads_left, is_counted) = (vec![0; channels.len()], vec![false; channels.len()]);
        Pressure { channels, live: reserved, reserved, reads_left, is_counted, left_over: vec![] }
    }

    pub fn start_block(&mut self, instructions: &[Instruction], live_in: &[u32], live_out: &[u32]) {
        for variable in std::mem::replace(&mut self.left_over, live_out.to_vec()) {
            (self.reads_left[variable as usize], self.is_counted[variable as usize]) = (0, false);
        }
        self.live = self.reserved;
        let reads = instructions.iter().flat_map(Instruction::reads);
        reads.chain(live_out.iter().map(|&variable| variable as usize)).for_each(|each| self.reads_left[each] += 1);
        for variable in live_in.iter().map(|&variable| variable as usize) {
            if self.channels[variable] != NO_CHANNEL {
                self.write(variable, None);
            }
        }
    }

    /// The most live values in any channel, without private memory.
    pub fn fullest(&self) -> u32 {
        self.live.iter().zip(self.reserved).map(|(live, reserved)| live - reserved).max().unwrap_or(0)
    }

    /// Whether an instruction would leave more values live than it found.
    pub fn grows(&self, instruction: &Instruction) -> bool {
        instruction.opens()
            || instruction.writes().any(|variable| !self.is_counted[variable])
                && !instruction.reads().any(|variable| self.reads_left[variable] == 1)
    }

    /// Gives a channel to each source that is read before any write of it has been scheduled.
    pub fn settle_sources(&mut self, instruction: &Instruction) {
        for variable in instruction.reads() {
            if self.channels[variable] == NO_CHANNEL {
                self.write(variable, None);
            }
        }
    }

    pub fn read(&mut self, instruction: &Instruction) {
        for variable in instruction.reads() {
            self.reads_left[variable] -= 1;
            if self.reads_left[variable] == 0 && std::mem::take(&mut self.is_counted[variable]) {
                self.live[usize::from(self.channels[variable])] -= 1;
            }
        }
    }

    /// A variable with no channel yet takes `channel`, or else the emptiest.
    pub fn write(&mut self, variable: usize, channel: Option<u8>) {
        if self.channels[variable] == NO_CHANNEL {
            self.channels[variable] = channel.or((0..4).min_by_key(|&each| self.live[each as usize])).unwrap_or(0);
        }
        if self.reads_left[variable] > 0 && !std::mem::replace(&mut self.is_counted[variable], true) {
            self.live[usize::from(self.channels[variable])] += 1;
        }
    }
}
