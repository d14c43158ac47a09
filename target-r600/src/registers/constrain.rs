//! Ties variables to the channels and shared registers that fetches and RAT instructions ask for, with copies where
//! a variable is already tied otherwise.

use tinyvec::ArrayVec;

use crate::description::Unit;
use crate::make;
use crate::program::{ENTRY_VARIABLES, Instruction, Kind, NONE, Operand, Program, Variable};

pub const NO_CHANNEL: u8 = 4;
/// A value that is made further than this from its store is copied, so that long lives spread over all channels.
const NEAR: usize = 40;

#[derive(Clone)]
pub struct Constraints {
    pub channels: Vec<u8>,
    /// Variables that share a register, by channel.
    pub tuples: Vec<[u32; 4]>,
}

struct Constrainer<'a> {
    program: &'a mut Program,
    channels: Vec<u8>,
    tuples: Vec<[u32; 4]>,
    tuple_of: Vec<u32>,
    /// The block and the index of each variable's latest write.
    written_at: Vec<(usize, usize)>,
    block: usize,
    out: Vec<Instruction>,
    /// The latest constant that a fetch in this block took its address from, and its variable.
    address: Option<(Operand, Operand)>,
}

pub fn constrain(program: &mut Program) -> Constraints {
    let count = program.variables;
    let mut channels = vec![NO_CHANNEL; count];
    (0..ENTRY_VARIABLES as usize).for_each(|variable| channels[variable] = variable as u8 % 4);
    let (tuple_of, written_at) = (vec![NONE; count], vec![(usize::MAX, 0); count]);
    let mut constrainer =
        Constrainer { program, channels, tuples: vec![], tuple_of, written_at, block: 0, out: vec![], address: None };
    for block in 0..constrainer.program.blocks.len() {
        let mut instructions = std::mem::take(&mut constrainer.program.blocks[block].instructions);
        (constrainer.block, constrainer.address) = (block, None);
        instructions.drain(..).for_each(|instruction| constrainer.instruction(instruction));
        constrainer.program.blocks[block].instructions = std::mem::replace(&mut constrainer.out, instructions);
    }
    Constraints { channels: constrainer.channels, tuples: constrainer.tuples }
}

impl Constrainer<'_> {
    fn new_variable(&mut self, channel: u8) -> Variable {
        self.channels.push(channel);
        self.tuple_of.push(NONE);
        self.written_at.push((self.block, self.out.len()));
        self.program.new_variable()
    }

    fn copy_of(&mut self, source: Operand, channel: u8) -> Operand {
        let copy = self.new_variable(channel);
        self.out.push(make::copy(copy, source));
        copy.into()
    }

    fn instruction(&mut self, mut instruction: Instruction) {
        let mut after = vec![];
        match instruction.unit() {
            Unit::Fetcher => self.fetch(&mut instruction, &mut after),
            Unit::Rat => self.store(&mut instruction),
            _ => {
                // A group reads two halves of constants, and three operands may name three.
                let half = |source: &Operand| (source.kind == Kind::Input).then_some(source.value / 2);
                if let [a, b, c] = &mut instruction.sources[..]
                    && let (Some(x), Some(y), Some(z)) = (half(a), half(b), half(c))
                    && x != y
                    && y != z
                    && x != z
                {
                    *c = self.copy_of(*c, NO_CHANNEL);
                }
            }
        }
        instruction.writes().for_each(|variable| self.written_at[variable] = (self.block, self.out.len()));
        self.out.push(instruction);
        self.out.extend(after);
    }

    fn fetch(&mut self, instruction: &mut Instruction, after: &mut Vec<Instruction>) {
        let address = instruction.opcode.address().map(|position| &mut instruction.sources[position]);
        if let Some(address) = address.filter(|address| address.kind != Kind::Variable) {
            let known = self.address.filter(|known| known.0 == *address).map(|known| known.1);
            let variable = known.unwrap_or_else(|| self.copy_of(*address, NO_CHANNEL));
            self.address = Some((std::mem::replace(address, variable), variable));
        }
        if instruction.outs.len() == 1 {
            return;
        }
        let mut tuple = [NONE; 4];
        for (out, channel) in instruction.outs.iter_mut().zip(0..).filter(|(out, _)| out.kind == Kind::Variable) {
            if !self.can_tie(out.value as usize, channel, true) {
                let result = std::mem::replace(out, self.new_variable(channel).into());
                after.push(make::copy(Variable(result.value as usize), *out));
            }
            self.channels[out.value as usize] = channel;
            tuple[channel as usize] = out.value;
        }
        self.add_tuple(tuple);
    }

    fn store(&mut self, instruction: &mut Instruction) {
        let letters = instruction.opcode.channels().unwrap_or_default().bytes();
        let channels: ArrayVec<[u8; 4]> = letters.map(|letter| (letter - b'w' + 3) % 4).collect();
        let [index, data @ ..] = &mut instruction.sources[..] else { return };
        *index = self.tied(*index, 0, false);
        let shared = data[0].variable().and_then(|first| self.tuples.get(self.tuple_of[first] as usize));
        let holds = |tuple: &[u32; 4]| {
            data.iter().zip(channels).all(|(value, channel)| value.variable() == Some(tuple[channel as usize] as usize))
        };
        if shared.is_some_and(holds) {
            return;
        }
        let (mut tuple, is_shared) = ([NONE; 4], data.len() > 1);
        for (value, channel) in data.iter_mut().zip(channels) {
            *value = self.tied(*value, channel, is_shared);
            tuple[channel as usize] = value.value;
        }
        if is_shared {
            self.add_tuple(tuple);
        }
    }

    fn can_tie(&self, variable: usize, channel: u8, is_shared: bool) -> bool {
        [channel, NO_CHANNEL].contains(&self.channels[variable])
            && !(is_shared && (self.tuple_of[variable] != NONE || variable < ENTRY_VARIABLES as usize))
    }

    /// A variable in `channel` that holds `value`.
    fn tied(&mut self, value: Operand, channel: u8, is_shared: bool) -> Operand {
        let suits = |&variable: &usize| {
            let (block, index) = self.written_at[variable];
            let is_near = block == self.block && self.out.len() - index <= NEAR;
            self.can_tie(variable, channel, is_shared) && (is_near || self.channels[variable] == channel)
        };
        let Some(variable) = value.variable().filter(suits) else { return self.copy_of(value, channel) };
        self.channels[variable] = channel;
        value
    }

    fn add_tuple(&mut self, tuple: [u32; 4]) {
        let members = tuple.iter().filter(|&&member| member != NONE);
        members.for_each(|&member| self.tuple_of[member as usize] = self.tuples.len() as u32);
        self.tuples.push(tuple);
    }
}
