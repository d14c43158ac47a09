//! The reader of LLVM's text form. It works on bytes, with no list of tokens and no syntax tree.

mod attributes;
mod call;
mod constant;
mod debug;
mod function;
mod function_attributes;
mod instruction;
mod lexer;
mod locals;
mod scan;
mod skim;
mod types;

use std::ops::{Deref, DerefMut};

use isel_nodes::{Op, Type};
use rustc_hash::FxHashMap;

use crate::link::{Namespace, canonical};
use crate::{Error, Global, GlobalKind, Graph, MAX_NESTING, Module, Node, Result, Text, Types, Value};
pub(crate) use function::{Buffers, read_body};
use lexer::Lexer;

/// Reads what the top level and the bodies have in common: types, constants and attributes.
struct Parser<'a, 'p> {
    lexer: Lexer<'a>,
    types: &'p mut Types,
    graph: &'p mut Graph,
    globals: Globals<'a, 'p>,
    /// Operands that wait for their node.
    stack: Vec<Value>,
    depth: usize,
    /// During the skim, the keys of the metadata that has been named, with their places.
    metadata_uses: Vec<(u64, u32)>,
    namespace: Namespace,
    /// What `target datalayout` says, which gives some address spaces a name.
    layout: &'a [u8],
}

enum Globals<'a, 'p> {
    /// During the skim, a name may come before its definition.
    Growing(&'p mut Vec<Global<'a>>, &'p mut FxHashMap<Text<'a>, u32>),
    Known(&'p Module<'a>, &'p FxHashMap<Text<'a>, u32>),
}

impl<'a> Deref for Parser<'a, '_> {
    type Target = Lexer<'a>;

    #[inline]
    fn deref(&self) -> &Lexer<'a> {
        &self.lexer
    }
}

impl DerefMut for Parser<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.lexer
    }
}

impl<'a> Parser<'a, '_> {
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(Error::limit(self.place(), format!("this nests more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads items that commas separate, and then `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    /// Adds a node whose operands are on the stack from `base`.
    #[inline]
    fn pop_into(&mut self, node: Node, base: usize) -> Value {
        let value = self.graph.push(node, &self.stack[base..]);
        self.stack.truncate(base);
        value
    }

    #[inline]
    fn leaf(&mut self, op: Op, ty: Type, data: u64, place: u32) -> Value {
        self.graph.push_leaf(op, ty, data, place)
    }

    /// The global that a body means by `name`.
    fn declared(&self, name: &[u8]) -> Option<usize> {
        let Globals::Known(module, names) = self.globals else { return None };
        names.get(name).map(|&index| canonical(&module.globals, index as usize))
    }

    fn global_index(&mut self, name: Text<'a>, place: u32) -> Result<u32> {
        let Globals::Growing(globals, names) = &mut self.globals else {
            let undefined = || Error::invalid(place, format!("`@{}` is not defined", String::from_utf8_lossy(&name)));
            return self.declared(&name).map(|index| index as u32).ok_or_else(undefined);
        };
        Ok(*names.entry(name.clone()).or_insert_with(|| {
            globals.push(Global::new(name, place, GlobalKind::Undefined));
            globals.len() as u32 - 1
        }))
    }

    #[cold]
    fn mismatch(&self, place: u32, found: Type, wanted: Type) -> Error {
        let (found, wanted) = (self.types.show(found), self.types.show(wanted));
        Error::invalid(place, format!("this has type `{found}`, but `{wanted}` is expected"))
    }
}
