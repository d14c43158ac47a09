//! Vectors of bytes as words. Each lane has a register of its own, but costs nothing while only its word is used.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Op, Type};

use super::{Builder, gather};
use crate::Matching;

impl Builder<'_> {
    /// The words that a vector of bytes fills, if the target can take them apart and pack them.
    #[inline]
    pub(crate) fn words_of(&self, ty: Type) -> Option<Type> {
        let fills_words = ty.element() == Type::I8 && ty.is_vector() && ty.lanes().is_multiple_of(4);
        (fills_words && self.target.byte_permutation().is_some())
            .then(|| if ty.lanes() == 4 { Type::I32 } else { Type::I32.vector(ty.lanes() / 4) })
    }

    /// The word that a byte was cut from, and its position there.
    fn origin_of_byte(&self, byte: Value) -> Option<(Value, u64)> {
        let behind = |value: Value, op| if self.node(value).op == op { self.operand(value, 0) } else { value };
        let shifted = Some(behind(behind(byte, Op::Parts), Op::Trunc)).filter(|&value| self.ty(value) == Type::I32)?;
        match (self.node(shifted).op, self.graph().operands(shifted)) {
            (Op::Srl, &[word, count]) if let Some(bits @ (8 | 16 | 24)) = self.graph().constant(count) => {
                Some((word, bits / 8))
            }
            _ => Some((shifted, 0)),
        }
    }

    /// The word whose four bytes these are, in order.
    fn whole_word(&self, bytes: &[Value]) -> Option<Value> {
        let (word, _) = self.origin_of_byte(bytes[0])?;
        bytes
            .iter()
            .zip(0..)
            .all(|(&byte, position)| self.origin_of_byte(byte) == Some((word, position)))
            .then_some(word)
    }

    fn are_known(&self, bytes: &[Value]) -> bool {
        bytes.iter().all(|&byte| self.known(byte).is_some())
    }

    /// Joins `pieces`, if they are four bytes that the target can pick and that do not fold to a constant.
    #[inline]
    pub(super) fn word_of_bytes(&mut self, pieces: &[Value]) -> Option<Result<Value>> {
        let are_bytes = pieces.len() == 4 && pieces.iter().all(|&piece| self.ty(piece) == Type::I8);
        let permutation = are_bytes.then(|| self.target.byte_permutation())?.filter(|_| !self.are_known(pieces))?;
        Some(self.whole_word(pieces).map_or_else(|| self.pack(permutation, pieces), Ok))
    }

    fn pack(&mut self, permutation: usize, bytes: &[Value]) -> Result<Value> {
        let mut origins = [(Value::NONE, 0); 4];
        for (origin, &byte) in origins.iter_mut().zip(bytes) {
            *origin = match self.origin_of_byte(byte) {
                Some(known) => known,
                None => (self.resize(Op::AnyExt, byte, Type::I32)?, 0),
            };
        }
        self.pick(permutation, &origins)
    }

    /// A word whose lowest bytes have these origins.
    fn pick(&mut self, permutation: usize, origins: &[(Value, u64)]) -> Result<Value> {
        let first = origins[0].0;
        let second = origins.iter().map(|origin| origin.0).find(|&word| word != first).unwrap_or(first);
        if origins.iter().any(|origin| ![first, second].contains(&origin.0)) {
            let (low, high) = (self.pick(permutation, &origins[..2])?, self.pick(permutation, &origins[2..])?);
            return self.pick(permutation, &[(low, 0), (low, 1), (high, 0), (high, 1)]);
        }
        let digit = |&(word, position): &(Value, u64)| position as i64 + if word == first { 0 } else { 4 };
        let selector = self.int(Type::I32, origins.iter().rev().fold(0, |all, origin| all << 4 | digit(origin)))?;
        self.intrinsic(permutation, Type::I32, &[first, second, selector])
    }

    /// Whether the words of a vector of bytes take no instruction to make.
    fn is_packed(&self, vector: Value) -> bool {
        let is_free = |bytes: &[Value]| self.whole_word(bytes).is_some() || self.are_known(bytes);
        self.node(vector).op == Op::Parts && self.graph().operands(vector).chunks(4).all(is_free)
    }

    /// The words of a vector of bytes that were all cut from words. Any other value stays as it is.
    #[inline]
    pub(crate) fn in_words_if_cheap(&mut self, value: Value) -> Result<Value> {
        let is_at_hand = |&byte: &Value| self.origin_of_byte(byte).is_some() || self.known(byte).is_some();
        match self.words_of(self.ty(value)).filter(|_| self.graph().operands(value).iter().all(is_at_hand)) {
            Some(words) => self.bitcast(value, words),
            None => Ok(value),
        }
    }

    /// Bitwise logic, or a choice of one whole vector, on words, where its operands are at hand as those.
    #[inline]
    pub(super) fn on_words(&mut self, node: &Node, operands: &[Value]) -> Option<Result<Value>> {
        let words = matches!(node.op, Op::And | Op::Or | Op::Xor | Op::Select).then(|| self.words_of(node.ty))??;
        let is_at_hand =
            |&operand: &Value| self.ty(operand) == Type::I1 || self.ty(operand) == node.ty && self.is_packed(operand);
        operands.iter().all(is_at_hand).then(|| {
            let as_words = |&operand: &Value| {
                if self.ty(operand) == Type::I1 { Ok(operand) } else { self.bitcast(operand, words) }
            };
            let operands = gather(operands.iter().map(as_words))?;
            self.op(node.op, words, &operands).and_then(|result| self.bitcast(result, node.ty))
        })
    }
}
